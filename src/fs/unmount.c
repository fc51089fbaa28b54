/* Unmounting, from another process than the mount's own. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAX_EXIT_WAIT_MS = 30 * 1000
};

char *vf_resolve_mountpoint(const char *mountpoint)
{
    char *real = realpath(mountpoint, NULL);
    if (real)
        return real;

    /* A dead mount can't be asked whether it is a link, so resolve only the folder above it. */
    g_autofree char *absolute = g_canonicalize_filename(mountpoint, NULL);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *name = g_path_get_basename(absolute);
    g_autofree char *real_parent = realpath(parent, NULL);
    return vf_path_join(real_parent ? real_parent : parent, name);
}

/* Whether the process behind a mount has ended without unmounting. */
static bool is_dead(const char *path)
{
    struct statfs info;
    if (statfs(path, &info) == 0)
        return false;
    return errno == ENOTCONN || errno == ECONNABORTED;
}

/* A lazy unmount succeeds even while the mount is in use. */
static bool unmount(const char *path, bool is_lazy, GError **error)
{
    int flags = UMOUNT_NOFOLLOW;
    if (is_lazy)
        flags |= MNT_DETACH;
    if (umount2(path, flags) == 0)
        return true;
    if (errno == EBUSY)
        return vf_fail(error,
                       "%s is in use: leave it in every shell and editor, or use 'fusermount3 -uz'",
                       path);

    /* Only root may unmount by itself. Others need FUSE's setuid program. */
    const char *argv[] = {"fusermount3", is_lazy ? "-uz" : "-u", "--", path, NULL};
    g_autoptr(VfOutput) output = vf_process_run(&(VfCommand){.argv = argv}, error);
    if (!output)
        return false;
    if (!vf_output_succeeded(output))
        return vf_fail(error, "%s", g_strstrip(output->err->str));
    return true;
}

void vf_clear_dead_mount(const char *mountpoint)
{
    /* Several may lie on top of each other. */
    g_autofree char *path = vf_resolve_mountpoint(mountpoint);
    while (vf_is_verdictfs_mount(path) && is_dead(path)) {
        if (!unmount(path, /*is_lazy=*/true, NULL))
            return;
    }
}

/* A pidfd for the process that serves the mount, or -1. It becomes readable when that ends. */
static int open_server_process(const char *path)
{
    VF_AUTO_FD int root = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (root < 0)
        return -1;

    int pid = ioctl(root, VF_IOCTL_PID);
    if (pid <= 0)
        return -1;
    return (int)syscall(SYS_pidfd_open, pid, 0);
}

bool vf_unmount(const char *mountpoint, GError **error)
{
    g_autofree char *path = vf_resolve_mountpoint(mountpoint);
    if (!vf_is_verdictfs_mount(path))
        return vf_fail(error, "%s: verdictfs is not mounted there", mountpoint);

    VF_AUTO_FD int server = open_server_process(path);
    if (!unmount(path, is_dead(path), error))
        return false;

    if (server >= 0)
        poll(&(struct pollfd){.fd = server, .events = POLLIN}, 1, MAX_EXIT_WAIT_MS);
    return true;
}
