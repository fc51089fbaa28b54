#include "verdictfs/base.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MIN_READ_SIZE = 4096
};

void vf_close_fd(const int *fd)
{
    int saved = errno;
    if (*fd >= 0)
        close(*fd);
    errno = saved;
}

bool vf_read_all(int fd, GString *out, size_t limit)
{
    for (;;) {
        /* Read straight into the string's spare room, and double it when it is used up. */
        size_t start = out->len;
        size_t room = out->allocated_len - start - 1;
        if (room == 0)
            room = MAX(start, MIN_READ_SIZE);

        g_string_set_size(out, start + room);
        ssize_t count = TEMP_FAILURE_RETRY(read(fd, out->str + start, room));
        g_string_truncate(out, start + MAX(count, 0));

        if (count < 0)
            return false;
        if (count == 0)
            return true;
        if (out->len > limit) {
            errno = EFBIG;
            return false;
        }
    }
}

GString *vf_read_file(const char *path, size_t limit, GError **error)
{
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    VF_AUTO_FD int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat info;
    if (fd < 0 || fstat(fd, &info) != 0) {
        vf_fail_errno(error, "%s", path);
        return NULL;
    }
    if (!S_ISREG(info.st_mode)) {
        errno = EINVAL;
        vf_fail(error, "%s: not a regular file", path);
        return NULL;
    }
    if ((size_t)info.st_size > limit) {
        errno = EFBIG;
        vf_fail(error, "%s: larger than the limit of %zu bytes", path, limit);
        return NULL;
    }

    /* One spare byte lets the read that finds the end do without a larger string. */
    g_autoptr(GString) contents = g_string_sized_new(info.st_size + 1);
    if (!vf_read_all(fd, contents, limit)) {
        vf_fail_errno(error, "%s", path);
        return NULL;
    }
    return g_steal_pointer(&contents);
}

bool vf_write_all(int fd, const void *data, size_t length)
{
    size_t done = 0;
    while (done < length) {
        ssize_t count = TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, length - done));
        if (count < 0)
            return false;
        done += count;
    }
    return true;
}

bool vf_replace_file(const char *path, const void *data, size_t length, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return vf_fail_errno(error, "%s", folder);

    g_autofree char *draft = g_build_filename(folder, ".verdictfs-draft-XXXXXX", NULL);
    VF_AUTO_FD int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0)
        return vf_fail_errno(error, "%s", path);

    struct stat old;
    if (stat(path, &old) == 0)
        fchmod(fd, old.st_mode & 0777);

    if (!vf_write_all(fd, data, length) || rename(draft, path) != 0) {
        vf_fail_errno(error, "%s", path);
        unlink(draft);
        return false;
    }
    return true;
}

static void remove_folder(int parent, const char *name);

static void empty_folder(int parent, const char *name)
{
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    DIR *folder = fdopendir(fd);
    if (!folder) {
        close(fd);
        return;
    }

    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (g_str_equal(entry->d_name, ".") || g_str_equal(entry->d_name, ".."))
            continue;
        /* What can't be unlinked is most likely a folder. */
        if (unlinkat(fd, entry->d_name, 0) != 0)
            remove_folder(fd, entry->d_name);
    }
    closedir(folder);
}

static void remove_folder(int parent, const char *name)
{
    if (unlinkat(parent, name, AT_REMOVEDIR) == 0 || errno == ENOENT || errno == ENOTDIR)
        return;

    /* Tools such as Go leave folders behind that are not writable. */
    fchmodat(parent, name, 0700, 0);
    empty_folder(parent, name);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void vf_empty_folder(const char *path)
{
    empty_folder(AT_FDCWD, path);
}

void vf_remove_tree(const char *path)
{
    remove_folder(AT_FDCWD, path);
}

char *vf_temp_folder_new(const char *prefix, GError **error)
{
    g_autofree char *template = g_strconcat(prefix, "-XXXXXX", NULL);
    g_autofree char *path = g_dir_make_tmp(template, error);
    if (!path)
        return NULL;

    char *resolved = realpath(path, NULL);
    return resolved ? resolved : g_canonicalize_filename(path, NULL);
}

void vf_temp_folder_clear(char **path)
{
    if (*path)
        vf_remove_tree(*path);
    g_clear_pointer(path, g_free);
}

guint64 vf_read_labelled_number(const char *path, const char *label, guint base)
{
    g_autoptr(GString) text = vf_read_file(path, G_MAXINT, NULL);
    const char *found = text ? strstr(text->str, label) : NULL;
    if (!found)
        return 0;
    return g_ascii_strtoull(found + strlen(label), NULL, base);
}
