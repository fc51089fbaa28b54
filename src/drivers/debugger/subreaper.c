/* A debugger gives its program a process group of its own, so killing our group would miss it. We
 * therefore run the debugger under a subreaper: a process outside our group that adopts every
 * orphan below it. It kills them all when the debugger ends, or when we do. It learns of our end
 * from the parent-death pipe, whose writing end only we hold. */
#include "debugger.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_OUTPUT_SIZE = 64 << 20
};

/* A child's id can't be reused until we have waited for it, so this hits no other process. */
static bool kill_children(int children_fd)
{
    char ids[4096];
    ssize_t length = pread(children_fd, ids, sizeof ids - 1, 0);
    if (length < 0)
        return false;
    ids[length] = '\0';

    char *rest = ids;
    for (;;) {
        long id = strtol(rest, &rest, 10);
        /* A space follows each id, unless the buffer cut it short. */
        if (id <= 0 || *rest != ' ')
            return true;
        kill((pid_t)id, SIGKILL);
    }
}

/* The children of each process that dies become ours, so we go on until none is left. */
static void kill_descendants(int children_fd)
{
    while (kill_children(children_fd)) {
        pid_t ended = wait(NULL);
        if (ended < 0 && errno != EINTR)
            return;
    }
}

static int subreaper_main(const char *const *argv, int parent_death_fd)
{
    /* Opened in advance: once verdictfs has ended a side, that side's processes can open nothing.
     */
    VF_AUTO_FD int children_fd = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    if (children_fd < 0 || setsid() < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) < 0)
        return vf_driver_trouble("can't keep track of a debugger's children: %s",
                                 g_strerror(errno));

    VfCommand command = {
        .argv = argv,
        .merge_stderr = true,
        .stdout_limit = MAX_OUTPUT_SIZE,
        .cancel_fd = parent_death_fd,
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(VfOutput) output = vf_process_run(&command, &error);
    kill_descendants(children_fd);
    if (!output)
        return vf_driver_trouble("%s", error->message);
    if (output->ending == VF_CANCELLED)
        return VF_EXIT_TROUBLE;

    vf_write_all(STDERR_FILENO, output->out->str, output->out->len);
    if (vf_output_succeeded(output))
        return 0;

    g_autofree char *failure = vf_output_describe(output);
    return vf_driver_trouble("%s %s", argv[0], failure);
}

bool run_under_subreaper(const char *const *argv)
{
    int parent_death_pipe[2];
    if (pipe2(parent_death_pipe, O_CLOEXEC) < 0)
        return false;
    VF_AUTO_FD int read_end = parent_death_pipe[0];
    VF_AUTO_FD int write_end = parent_death_pipe[1];

    pid_t subreaper = fork();
    if (subreaper < 0)
        return false;
    if (subreaper == 0) {
        close(write_end);
        _exit(subreaper_main(argv, read_end));
    }

    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(subreaper, &status, 0));
    return status == 0;
}
