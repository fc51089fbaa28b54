/* `mount` and `unmount`. */
#include "cli.h"

#include "verdictfs/fs.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* In the background process: a pipe to its parent, which gets one byte once it is mounted. */
    READY_FD = 3,
    MAX_MALLOC_ARENAS = 4
};

/* Closes all that the caller may be waiting on, such as a pipe on stdout. */
static void detach(void)
{
    VF_AUTO_FD int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(null, STDIN_FILENO);
    dup2(null, STDOUT_FILENO);
    dup2(null, STDERR_FILENO);

    vf_write_all(READY_FD, "", 1);
    close(READY_FD);
}

static int serve(const Options *options)
{
    const char *corpus = options->operands[0];
    const char *mountpoint = options->operands[1];

    /* Threads come and go with readers, and each would keep a heap of its own. */
    mallopt(M_ARENA_MAX, (int)MIN(g_get_num_processors(), MAX_MALLOC_ARENAS));
    vf_clear_dead_mount(mountpoint);

    g_autoptr(GError) error = NULL;
    g_autoptr(VfEngine) engine = vf_open_engine(corpus, options, /*is_live=*/true, &error);
    if (!engine)
        return vf_trouble(error);

    VfMount *mount =
        vf_mount(engine, mountpoint, (const char *const *)options->fuse_options, &error);
    if (!mount)
        return vf_trouble(error);
    if (!vf_runner_observes(vf_engine_runner(engine)))
        vf_warn(UNOBSERVED_WARNING);

    /* In the background we leave the working directory, so as not to keep its file system busy. */
    if (!options->foreground) {
        bool has_left = chdir("/") == 0;
        if (has_left)
            detach();
    }
    return vf_mount_serve(mount) ? EXIT_FINE : EXIT_TROUBLE;
}

static int fail_to_start(void)
{
    vf_warn("can't start the mount's process: %s", g_strerror(errno));
    return EXIT_TROUBLE;
}

static int wait_until_mounted(pid_t child, int ready_fd)
{
    char byte;
    ssize_t count = read(ready_fd, &byte, 1);
    if (count == 1)
        return EXIT_FINE;

    /* The child has failed, and has said why. */
    waitpid(child, NULL, 0);
    return EXIT_TROUBLE;
}

int vf_run_mount(const Options *options)
{
    if (options->foreground)
        return serve(options);

    int ready_pipe[2];
    if (pipe(ready_pipe) != 0)
        return fail_to_start();

    /* We fork before we mount, as the engine's threads would not survive a fork. */
    pid_t child = fork();
    if (child < 0)
        return fail_to_start();
    if (child == 0) {
        setsid();
        dup2(ready_pipe[1], READY_FD);
        closefrom(READY_FD + 1);
        return serve(options);
    }

    close(ready_pipe[1]);
    return wait_until_mounted(child, ready_pipe[0]);
}

int vf_run_unmount(const Options *options)
{
    g_autoptr(GError) error = NULL;
    if (!vf_unmount(options->operands[0], &error))
        return vf_trouble(error);
    return EXIT_FINE;
}
