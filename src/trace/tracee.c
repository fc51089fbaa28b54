/* Reads the memory and the descriptors of the thread whose call is stopped. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    MIN_PAGE_SIZE = 4096,
    STRING_CHUNK_SIZE = 256,
};

bool vf_tracee_read(VfTrace *trace, guint64 address, void *buffer, size_t size)
{
    struct iovec ours = {.iov_base = buffer, .iov_len = size};
    struct iovec theirs = {.iov_base = (void *)(uintptr_t)address, .iov_len = size};
    if (process_vm_readv(trace->caller, &ours, 1, &theirs, 1, 0) >= 0)
        return true;

    /* A bad pointer fails the call itself, and a dead caller reads nothing. */
    if (errno != EFAULT && errno != ESRCH)
        vf_trace_set_unobserved(trace, "a process's memory can't be read: %s", g_strerror(errno));
    return false;
}

bool vf_tracee_write(VfTrace *trace, guint64 address, const void *buffer, size_t size)
{
    struct iovec ours = {.iov_base = (void *)buffer, .iov_len = size};
    struct iovec theirs = {.iov_base = (void *)(uintptr_t)address, .iov_len = size};
    return process_vm_writev(trace->caller, &ours, 1, &theirs, 1, 0) == (ssize_t)size;
}

char *vf_tracee_string(VfTrace *trace, guint64 address)
{
    char text[PATH_MAX];
    size_t done = 0;
    while (done < sizeof text) {
        /* The next page may not be mapped. */
        size_t left_in_page = MIN_PAGE_SIZE - (address + done) % MIN_PAGE_SIZE;
        size_t size = MIN(left_in_page, STRING_CHUNK_SIZE);
        size = MIN(size, sizeof text - done);
        if (!vf_tracee_read(trace, address + done, text + done, size))
            return NULL;

        if (memchr(text + done, '\0', size))
            return g_strdup(text);
        done += size;
    }
    return NULL;
}

char *vf_tracee_link(VfTrace *trace, const char *name)
{
    g_autofree char *link = g_strdup_printf("/proc/%d/%s", trace->caller, name);
    char target[PATH_MAX];
    ssize_t length = readlink(link, target, sizeof target);
    if (length < 0 && errno != ENOENT && errno != ESRCH)
        vf_trace_set_unobserved(trace, "a process's folder can't be read: %s", g_strerror(errno));

    /* A pipe or a socket has a name such as "pipe:[7]". */
    if (length <= 0 || *target != '/')
        return NULL;
    return g_strndup(target, length);
}

char *vf_tracee_path(VfTrace *trace, int dirfd, const char *name)
{
    if (*name == '/' || (dirfd == AT_FDCWD && !trace->has_changed_folder))
        return g_strdup(name);

    g_autofree char *link = dirfd == AT_FDCWD ? g_strdup("cwd") : g_strdup_printf("fd/%d", dirfd);
    g_autofree char *folder = vf_tracee_link(trace, link);
    return folder ? vf_path_join(folder, name) : NULL;
}
