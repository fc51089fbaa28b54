/* A debugger gives its program a process group of its own, which ending ours would miss. So a
 * keeper process stands outside our group, adopts whatever the debugger leaves, and kills it all
 * when the debugger ends or when our end of a pipe closes. */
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
    OUTPUT_LIMIT = 64 << 20
};

/* Each death may hand us more orphans. A child's id can't be reused until we have waited for it. */
static void kill_descendants(int children_fd)
{
    do {
        char ids[4096];
        ssize_t length = pread(children_fd, ids, sizeof ids - 1, 0);
        if (length < 0)
            return;
        ids[length] = '\0';
        char *end = ids;
        /* A space follows each id, unless the buffer cut it short. */
        for (long id; (id = strtol(end, &end, 10)) > 0 && *end == ' ';)
            kill((pid_t)id, SIGKILL);
    } while (wait(NULL) > 0 || errno == EINTR);
}

static int keep(const char *const *argv, int lifeline)
{
    /* Opened now: once a side has been ended, its observer answers no more opens. */
    VF_AUTO_FD int children_fd = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    if (children_fd < 0 || setsid() < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) < 0)
        return vf_driver_trouble("can't keep track of a debugger's children: %s",
                                 g_strerror(errno));
    VfCommand command = {
        .argv = argv, .merge_stderr = true, .stdout_limit = OUTPUT_LIMIT, .cancel_fd = lifeline};
    g_autoptr(GError) error = NULL;
    g_autoptr(VfOutput) output = vf_process_run(&command, &error);
    kill_descendants(children_fd);
    if (!output)
        return vf_driver_trouble("%s", error->message);
    if (output->ending == VF_CANCELLED)
        return VF_EXIT_TROUBLE;
    vf_write_all(STDERR_FILENO, output->out->str, output->out->len);
    g_autofree char *ending = vf_output_describe(output);
    return vf_output_succeeded(output) ? 0 : vf_driver_trouble("%s %s", argv[0], ending);
}

bool run_kept(const char *const *argv)
{
    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) < 0)
        return false;
    pid_t keeper = fork();
    if (keeper == 0) {
        close(lifeline[1]);
        _exit(keep(argv, lifeline[0]));
    }
    int status = -1;
    if (keeper > 0)
        TEMP_FAILURE_RETRY(waitpid(keeper, &status, 0));
    close(lifeline[0]);
    close(lifeline[1]);
    return status == 0;
}
