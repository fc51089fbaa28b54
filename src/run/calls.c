/* Reads a stopped system call into the trail. */
#include "filter.h"
#include "trail.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    PAGE = 4096
};

typedef struct {
    Trail *trail;
    const struct seccomp_notif *request;
} Stop;

static guint64 argument(const Stop *stop, int position)
{
    return position ? stop->request->data.args[position - 1] : 0;
}

static bool peek(const Stop *stop, guint64 address, void *into, size_t size)
{
    struct iovec ours = {into, size}, theirs = {(void *)(uintptr_t)address, size};
    if (process_vm_readv((pid_t)stop->request->pid, &ours, 1, &theirs, 1, 0) >= 0)
        return true;
    stop->trail->is_blind |= errno != EFAULT && errno != ESRCH;
    return false;
}

static bool peek_string(const Stop *stop, guint64 address, char text[PATH_MAX])
{
    for (size_t done = 0, size; done < PATH_MAX; done += size) {
        size = MIN(MIN(PAGE - (address + done) % PAGE, 512), PATH_MAX - done);
        if (!peek(stop, address + done, text + done, size))
            return false;
        if (memchr(text + done, 0, size))
            return true;
    }
    return false;
}

static char *folder_of(const Stop *stop, int fd)
{
    if (fd == AT_FDCWD && !stop->trail->changed_folder)
        return g_strdup("");
    g_autofree char *link = fd == AT_FDCWD
                                ? g_strdup_printf("/proc/%u/cwd", stop->request->pid)
                                : g_strdup_printf("/proc/%u/fd/%d", stop->request->pid, fd);
    char target[PATH_MAX];
    ssize_t length = readlink(link, target, sizeof target);
    stop->trail->is_blind |= length < 0 && errno != ENOENT && errno != ESRCH;
    return length > 0 && *target == '/' ? g_strndup(target, length) : NULL;
}

static char *path_at(const Stop *stop, int folder_position, int path_position)
{
    char name[PATH_MAX];
    *name = '\0';
    if (path_position && !peek_string(stop, argument(stop, path_position), name))
        return NULL;
    const char *in_cwd = vf_path_below(name, "/proc/self/cwd");
    if (in_cwd) {
        memmove(name, in_cwd, strlen(in_cwd) + 1);
        folder_position = 0;
    }
    if (*name == '/')
        return g_strdup(name);
    g_autofree char *folder =
        folder_of(stop, folder_position ? (int)argument(stop, folder_position) : AT_FDCWD);
    return folder ? vf_path_join(folder, name) : NULL;
}

static void note_lstat(Trail *trail, const char *path)
{
    const Sighting *link = vf_trail_read(trail, VF_ASK_LINK, path);
    if (link && link->look.type == VF_FILE)
        vf_trail_read(trail, VF_ASK_CONTENTS, path);
}

static void note_open(Trail *trail, const char *path, guint64 flags)
{
    bool replaces = (flags & O_ACCMODE) == O_WRONLY || (flags & (O_TRUNC | O_EXCL));
    if ((flags & O_TMPFILE) == O_TMPFILE)
        return;
    if (replaces || (flags & O_ACCMODE) == O_RDWR || (flags & O_CREAT))
        vf_trail_write(trail, path, replaces);
    if (replaces)
        return;
    if (flags & O_NOFOLLOW)
        vf_trail_read(trail, VF_ASK_LINK, path);
    Sighting *sighting = vf_trail_read(trail, VF_ASK_CONTENTS, path);
    if (sighting && sighting->look.type == VF_FOLDER)
        vf_trail_resolve(trail, sighting);
}

static void note_second_path(const Stop *stop, const Call *call)
{
    g_autofree char *path = call->folder ? path_at(stop, 3, 4) : path_at(stop, 0, 2);
    if (path)
        vf_trail_write(stop->trail, path, true);
}

/* A signal can interrupt a call while it waits for us, though stat and the like never fail that way
 * otherwise: a shell would take a command for missing because another one had just ended. */
static void make_calls_restart(const Stop *stop)
{
    unsigned long flags;
    guint64 address = argument(stop, 2) + sizeof(void *);
    if (stop->request->data.arch != stop->trail->runner->filter->native ||
        !peek(stop, address, &flags, sizeof flags))
        return;
    flags |= SA_RESTART;
    struct iovec ours = {&flags, sizeof flags}, theirs = {(void *)(uintptr_t)address, sizeof flags};
    process_vm_writev((pid_t)stop->request->pid, &ours, 1, &theirs, 1, 0);
}

static void note_call(const Stop *stop, const Call *call)
{
    Trail *trail = stop->trail;
    g_autofree char *path = path_at(stop, call->folder, call->path);
    guint64 flags = argument(stop, call->flags);
    trail->made_link |= call->kind == CALL_SYMLINK;
    trail->changed_folder |= call->kind == CALL_CHDIR;
    if (!path || (call->kind == CALL_OPEN_HOW && !peek(stop, flags, &flags, sizeof flags)))
        return;
    switch (call->kind) {
    case CALL_OPEN:
    case CALL_OPEN_HOW:
    case CALL_CHDIR:
        note_open(trail, path, flags);
        break;
    case CALL_STAT:
    case CALL_LSTAT:
        if (call->kind == CALL_LSTAT || (flags & AT_SYMLINK_NOFOLLOW))
            note_lstat(trail, path);
        else
            vf_trail_read(trail, VF_ASK_CONTENTS, path);
        break;
    case CALL_READLINK:
    case CALL_LIST:
        vf_trail_read(trail, call->kind == CALL_LIST ? VF_ASK_LISTING : VF_ASK_LINK, path);
        break;
    case CALL_EXEC:
        vf_trail_exec(trail, path);
        break;
    case CALL_LINK:
        note_lstat(trail, path);
        break;
    default:
        vf_trail_write(trail, path, call->kind != CALL_MKDIR);
    }
    if (call->kind == CALL_MOVE || call->kind == CALL_LINK)
        note_second_path(stop, call);
}

void vf_trail_witness(const struct seccomp_notif *request, void *trail)
{
    Stop stop = {trail, request};
    const Call *call = vf_filter_call(stop.trail->runner->filter, &request->data);
    if (!call)
        stop.trail->is_blind = true;
    else if (call->kind == CALL_SIGACTION)
        make_calls_restart(&stop);
    else if (call->kind == CALL_REGROUP)
        stop.trail->left_group = true;
    else if (call->kind != CALL_OTHER)
        note_call(&stop, call);
}
