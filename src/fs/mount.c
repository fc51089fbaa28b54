/* Mounts the filesystem, and serves it until it is unmounted. */
#include "internal.h"

#include <unistd.h>

enum {
    /* Each waiting reader holds a thread, and one must always be free for other requests. */
    MAX_THREADS = 10000,
    MAX_IDLE_THREADS = 8
};

#define WITHOUT_FUSE "'verdictfs check' gives the same verdicts without FUSE."

static bool check_fuse(GError **error)
{
    if (access("/dev/fuse", F_OK) != 0)
        return vf_fail(error,
                       "there is no /dev/fuse. Run 'modprobe fuse', or start the container with "
                       "'--device /dev/fuse --cap-add SYS_ADMIN'.\n" WITHOUT_FUSE);

    g_autofree char *fusermount = g_find_program_in_path("fusermount3");
    if (!fusermount && geteuid() != 0)
        return vf_fail(error, "fusermount3 is missing. Install the package fuse3.\n" WITHOUT_FUSE);
    return true;
}

/* `given` is the path as the user wrote it. */
static bool prepare_mountpoint(const VfEngine *engine, const char *path, const char *given,
                               GError **error)
{
    if (vf_is_verdictfs_mount(path))
        return vf_fail(error, "%s: verdictfs is mounted there already", given);
    if (vf_path_below(vf_suite_root(vf_engine_suite(engine)), path))
        return vf_fail(error, "%s: a mount there would hide the corpus", given);
    if (g_mkdir_with_parents(path, 0777) != 0)
        return vf_fail_errno(error, "%s", given);
    return true;
}

static void add_option(struct fuse_args *arguments, const char *option)
{
    fuse_opt_add_arg(arguments, "-o");
    fuse_opt_add_arg(arguments, option);
}

static struct fuse_session *new_session(VfMount *mount, const char *const *user_options)
{
    const char *corpus = vf_suite_root(vf_engine_suite(mount->engine));
    g_autofree char *fsname = g_strconcat("fsname=", corpus, NULL);
    g_autofree char *own_options = NULL;
    fuse_opt_add_opt_escaped(&own_options, fsname);
    fuse_opt_add_opt(&own_options, "ro,default_permissions,subtype=verdictfs");

    /* Ours come last, so that they win. */
    struct fuse_args arguments = FUSE_ARGS_INIT(0, NULL);
    fuse_opt_add_arg(&arguments, "verdictfs");
    for (const char *const *option = user_options; option && *option; option++)
        add_option(&arguments, *option);
    add_option(&arguments, own_options);

    struct fuse_session *session =
        fuse_session_new(&arguments, &VF_OPERATIONS, sizeof VF_OPERATIONS, mount);
    fuse_opt_free_args(&arguments);
    return session;
}

static void free_session(struct fuse_session *session)
{
    fuse_remove_signal_handlers(session);
    fuse_session_destroy(session);
}

VfMount *vf_mount(VfEngine *engine, const char *mountpoint, const char *const *options,
                  GError **error)
{
    g_autofree char *path = vf_resolve_mountpoint(mountpoint);
    if (!check_fuse(error) || !prepare_mountpoint(engine, path, mountpoint, error))
        return NULL;

    g_autofree VfMount *mount = g_new(VfMount, 1);
    *mount = (VfMount){
        .engine = engine,
        .pid = getpid(),
        .uid = getuid(),
        .gid = getgid(),
        .start_time = g_get_real_time(),
    };
    mount->session = new_session(mount, options);
    if (!mount->session) {
        vf_fail(error, "FUSE doesn't take these options; 'man mount.fuse3' lists them");
        return NULL;
    }

    fuse_set_signal_handlers(mount->session);
    if (fuse_session_mount(mount->session, path) != 0) {
        free_session(mount->session);
        vf_fail(error,
                "%s: the mount was refused. You need write access to it and to /dev/fuse; a "
                "container needs '--device /dev/fuse --cap-add SYS_ADMIN'.\n" WITHOUT_FUSE,
                mountpoint);
        return NULL;
    }

    vf_nodes_init(mount);
    return g_steal_pointer(&mount);
}

bool vf_mount_serve(VfMount *mount)
{
    struct fuse_loop_config *config = fuse_loop_cfg_create();
    fuse_loop_cfg_set_max_threads(config, MAX_THREADS);
    fuse_loop_cfg_set_idle_threads(config, MAX_IDLE_THREADS);

    /* 0 after an unmount, a signal's number, or a negated errno. */
    int result = fuse_session_loop_mt(mount->session, config);
    fuse_loop_cfg_destroy(config);

    vf_engine_cancel(mount->engine);
    fuse_session_unmount(mount->session);
    free_session(mount->session);
    vf_forget_trees(mount);
    vf_nodes_clear(mount);
    g_free(mount);
    return result >= 0;
}
