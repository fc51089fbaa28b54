/* `mount` and `unmount`. */
#include "cli.h"

#include "verdictfs/fs.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READY_FD = 3
};

/* Lets go of all that the caller may be waiting on, such as a pipe on stdout. */
static void go_to_background(void)
{
    VF_AUTO_FD int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int fd = 0; fd < READY_FD; fd++)
        dup2(null, fd);
    vf_write_all(READY_FD, "", 1);
    close(READY_FD);
}

static int serve(const Options *options)
{
    /* Threads come and go with readers, and each would keep a heap of its own. */
    mallopt(M_ARENA_MAX, (int)MIN(g_get_num_processors(), 4));
    g_autoptr(GError) error = NULL;
    vf_clear_dead_mount(options->operands[1]);
    g_autoptr(VfEngine) engine = vf_open_engine(options->operands[0], options, true, &error);
    VfMount *mount = engine ? vf_mount(engine, options->operands[1],
                                       (const char *const *)options->fuse_options, &error)
                            : NULL;
    if (!mount)
        return vf_trouble(error);
    if (!vf_runner_observes(vf_engine_runner(engine)))
        vf_warn(UNOBSERVED_WARNING);
    if (!options->foreground && chdir("/") == 0)
        go_to_background();
    return vf_mount_serve(mount) ? EXIT_FINE : EXIT_TROUBLE;
}

int vf_run_mount(const Options *options)
{
    if (options->foreground)
        return serve(options);
    /* The fork comes first, as threads would not survive it. */
    int ready[2];
    pid_t child = pipe(ready) == 0 ? fork() : -1;
    if (child < 0) {
        g_autoptr(GError) error = NULL;
        vf_fail_errno(&error, "can't start the mount's process");
        return vf_trouble(error);
    }
    if (child == 0) {
        setsid();
        dup2(ready[1], READY_FD);
        closefrom(READY_FD + 1);
        return serve(options);
    }
    close(ready[1]);
    char byte;
    if (read(ready[0], &byte, 1) == 1)
        return EXIT_FINE;
    waitpid(child, NULL, 0);
    return EXIT_TROUBLE;
}

int vf_run_unmount(const Options *options)
{
    g_autoptr(GError) error = NULL;
    return vf_unmount(options->operands[0], &error) ? EXIT_FINE : vf_trouble(error);
}
