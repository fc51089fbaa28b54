/* Mounting and unmounting. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Each waiting reader holds a thread, and one must always be free for the rest. */
enum {
    MOST_THREADS = 10000,
    IDLE_THREADS = 8,
    EXIT_WAIT_MS = 30 * 1000
};

#define WITHOUT_FUSE "'verdictfs check' gives the same verdicts without FUSE."

/* A dead mount can't be asked whether it is a link. */
static char *resolve(const char *mountpoint)
{
    char *real = realpath(mountpoint, NULL);
    if (real)
        return real;
    g_autofree char *clean = g_canonicalize_filename(mountpoint, NULL);
    g_autofree char *above = g_path_get_dirname(clean);
    g_autofree char *name = g_path_get_basename(clean);
    g_autofree char *real_above = realpath(above, NULL);
    return vf_path_join(real_above ? real_above : above, name);
}

static bool is_dead(const char *path)
{
    struct statfs info;
    return statfs(path, &info) != 0 && (errno == ENOTCONN || errno == ECONNABORTED);
}

static bool detach(const char *path, bool is_lazy, GError **error)
{
    if (umount2(path, UMOUNT_NOFOLLOW | (is_lazy ? MNT_DETACH : 0)) == 0)
        return true;
    if (errno == EBUSY)
        return vf_fail(error,
                       "%s is in use: leave it in every shell and editor, or use 'fusermount3 -uz'",
                       path);
    VfCommand command = {
        .argv = (const char *[]){"fusermount3", is_lazy ? "-uz" : "-u", "--", path, NULL}};
    g_autoptr(VfOutput) output = vf_process_run(&command, error);
    return output &&
           (vf_output_succeeded(output) || vf_fail(error, "%s", g_strstrip(output->err->str)));
}

void vf_clear_dead_mount(const char *mountpoint)
{
    g_autofree char *path = resolve(mountpoint);
    while (vf_is_verdictfs_mount(path) && is_dead(path) && detach(path, true, NULL))
        continue;
}

static int open_process_behind(const char *path)
{
    VF_AUTO_FD int root = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int pid = root < 0 ? -1 : ioctl(root, VF_IOCTL_PID);
    return pid > 0 ? (int)syscall(SYS_pidfd_open, pid, 0) : -1;
}

bool vf_unmount(const char *mountpoint, GError **error)
{
    g_autofree char *path = resolve(mountpoint);
    if (!vf_is_verdictfs_mount(path))
        return vf_fail(error, "%s: verdictfs is not mounted there", mountpoint);
    VF_AUTO_FD int process = open_process_behind(path);
    if (!detach(path, is_dead(path), error))
        return false;
    if (process >= 0)
        poll(&(struct pollfd){process, POLLIN}, 1, EXIT_WAIT_MS);
    return true;
}

static bool check_fuse(GError **error)
{
    if (access("/dev/fuse", F_OK) != 0)
        return vf_fail(error,
                       "there is no /dev/fuse. Run 'modprobe fuse', or start the container with "
                       "'--device /dev/fuse --cap-add SYS_ADMIN'.\n" WITHOUT_FUSE);
    g_autofree char *helper = g_find_program_in_path("fusermount3");
    return helper || geteuid() == 0 ||
           vf_fail(error, "fusermount3 is missing. Install the package fuse3.\n" WITHOUT_FUSE);
}

static bool prepare_mountpoint(const VfEngine *engine, const char *path, const char *given,
                               GError **error)
{
    if (vf_is_verdictfs_mount(path))
        return vf_fail(error, "%s: verdictfs is mounted there already", given);
    if (vf_path_below(vf_suite_root(vf_engine_suite(engine)), path))
        return vf_fail(error, "%s: a mount there would hide the corpus", given);
    return g_mkdir_with_parents(path, 0777) == 0 || vf_fail_errno(error, "%s", given);
}

static struct fuse_session *new_session(VfMount *mount, const char *const *options)
{
    struct fuse_args arguments = FUSE_ARGS_INIT(0, NULL);
    g_autofree char *name =
        g_strconcat("fsname=", vf_suite_root(vf_engine_suite(mount->engine)), NULL);
    g_autofree char *ours = NULL;
    fuse_opt_add_opt_escaped(&ours, name);
    fuse_opt_add_opt(&ours, "ro,default_permissions,subtype=verdictfs");
    fuse_opt_add_arg(&arguments, "verdictfs");
    for (; options && *options; options++) {
        fuse_opt_add_arg(&arguments, "-o");
        fuse_opt_add_arg(&arguments, *options);
    }
    fuse_opt_add_arg(&arguments, "-o");
    fuse_opt_add_arg(&arguments, ours);
    struct fuse_session *session =
        fuse_session_new(&arguments, &VF_OPERATIONS, sizeof VF_OPERATIONS, mount);
    fuse_opt_free_args(&arguments);
    return session;
}

VfMount *vf_mount(VfEngine *engine, const char *mountpoint, const char *const *options,
                  GError **error)
{
    g_autofree char *path = resolve(mountpoint);
    if (!check_fuse(error) || !prepare_mountpoint(engine, path, mountpoint, error))
        return NULL;
    g_autofree VfMount *mount = g_new0(VfMount, 1);
    *mount = (VfMount){engine, .pid = getpid(), .uid = getuid(), .gid = getgid(),
                       .started = g_get_real_time()};
    mount->session = new_session(mount, options);
    if (!mount->session) {
        vf_fail(error, "FUSE doesn't take these options; 'man mount.fuse3' lists them");
        return NULL;
    }
    fuse_set_signal_handlers(mount->session);
    if (fuse_session_mount(mount->session, path) != 0) {
        fuse_remove_signal_handlers(mount->session);
        fuse_session_destroy(mount->session);
        vf_fail(
            error,
            "%s: the mount was refused. You need write access to it and to /dev/fuse; a container "
            "needs '--device /dev/fuse --cap-add SYS_ADMIN'.\n" WITHOUT_FUSE,
            mountpoint);
        return NULL;
    }
    vf_nodes_start(mount);
    return g_steal_pointer(&mount);
}

bool vf_mount_serve(VfMount *mount)
{
    struct fuse_loop_config *config = fuse_loop_cfg_create();
    fuse_loop_cfg_set_max_threads(config, MOST_THREADS);
    fuse_loop_cfg_set_idle_threads(config, IDLE_THREADS);
    int ending = fuse_session_loop_mt(mount->session, config);
    fuse_loop_cfg_destroy(config);
    vf_engine_cancel(mount->engine);
    fuse_session_unmount(mount->session);
    fuse_remove_signal_handlers(mount->session);
    fuse_session_destroy(mount->session);
    vf_nodes_finish(mount);
    g_free(mount);
    return ending >= 0;
}
