#include "spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OUT,
    ERR,
    EXIT,
    CANCEL,
    WATCHED
};
enum {
    BLOCK = 1 << 16,
    EXIT_POLL_MS = 2
};

struct VfProcess {
    VfCommand command;
    pid_t pid;
    struct pollfd watched[WATCHED];
    gint64 deadline;
    size_t stderr_dropped;
    VfOutput *output;
};

void vf_output_free(VfOutput *output)
{
    if (!output)
        return;
    vf_string_free(output->out);
    vf_string_free(output->err);
    g_free(output);
}

static VfProcess *watch(const VfCommand *command, pid_t pid, int out, int err)
{
    VfProcess *process = g_new0(VfProcess, 1);
    *process = (VfProcess){.command = *command, .pid = pid, .output = g_new0(VfOutput, 1)};
    int fds[WATCHED] = {out, err, (int)syscall(SYS_pidfd_open, pid, 0),
                        command->cancel_fd ? command->cancel_fd : -1};
    for (int i = 0; i < WATCHED; i++)
        process->watched[i] = (struct pollfd){.fd = fds[i], .events = POLLIN};
    if (command->timeout > 0)
        process->deadline = g_get_monotonic_time() + (gint64)(command->timeout * G_USEC_PER_SEC);
    process->output->out = g_string_new(NULL);
    process->output->err = g_string_new(NULL);
    return process;
}

VfProcess *vf_process_start(const VfCommand *command, GError **error)
{
    const char *program = command->program ? command->program : command->argv[0];
    g_autofree char *found = NULL;
    if (!command->program && !strchr(program, '/'))
        program = found = g_find_program_in_path(program);
    if (!program) {
        g_set_error(error, VF_ERROR, ENOENT, "%s: not found on PATH", command->argv[0]);
        return NULL;
    }
    const char *input = command->stdin_path ? command->stdin_path : "/dev/null";
    VF_AUTO_FD int in = open(input, O_RDONLY | O_CLOEXEC);
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    pid_t pid = -1;
    if (in >= 0 && pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0) {
        VfLaunch launch = {command, program, {in, out[1], (command->merge_stderr ? out : err)[1]}};
        pid = command->launcher ? vf_launcher_spawn(command->launcher, &launch)
                                : vf_spawn(&launch, 0);
    }
    vf_close_fd(&out[1]);
    vf_close_fd(&err[1]);
    if (pid > 0)
        return watch(command, pid, out[0], err[0]);
    vf_fail_errno(error, "%s", in < 0 ? input : command->argv[0]);
    vf_close_fd(&out[0]);
    vf_close_fd(&err[0]);
    return NULL;
}

pid_t vf_process_id(const VfProcess *process)
{
    return process->pid;
}

/* The start says what went wrong first and the end what went wrong last, so the middle goes. */
static void shorten_stderr(VfProcess *process)
{
    GString *err = process->output->err;
    size_t limit = process->command.stderr_limit;
    if (limit && err->len > limit) {
        process->stderr_dropped += err->len - limit;
        g_string_erase(err, limit / 2, err->len - limit);
    }
}

static size_t read_block(VfProcess *process, int stream)
{
    struct pollfd *source = &process->watched[stream];
    GString *text = stream == OUT ? process->output->out : process->output->err;
    char block[BLOCK];
    ssize_t got = read(source->fd, block, sizeof block);
    if (got > 0) {
        g_string_append_len(text, block, got);
    } else if (got == 0 || errno != EINTR) {
        close(source->fd);
        source->fd = -1;
    }
    if (stream == ERR && text->len > 2 * process->command.stderr_limit)
        shorten_stderr(process);
    return MAX(got, 0);
}

/* Takes what is in the pipe now. A grandchild may hold it open, or write to it for ever. */
static void drain(VfProcess *process, int stream)
{
    int left = 0;
    if (process->watched[stream].fd >= 0)
        ioctl(process->watched[stream].fd, FIONREAD, &left);
    while (left > 0 && process->watched[stream].fd >= 0)
        left -= (int)read_block(process, stream);
}

static bool has_flooded(const VfProcess *process)
{
    size_t limit = process->command.stdout_limit;
    return limit && process->output->out->len > limit;
}

static bool has_exited(const VfProcess *process)
{
    if (process->watched[EXIT].fd >= 0)
        return process->watched[EXIT].revents;
    /* Where pidfds are forbidden, ask without reaping: the pid must still name the group. */
    siginfo_t info = {0};
    return waitid(P_PID, process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static int poll_timeout(const VfProcess *process)
{
    if (process->watched[EXIT].fd < 0)
        return EXIT_POLL_MS;
    if (!process->deadline)
        return -1;
    return (int)CLAMP((process->deadline - g_get_monotonic_time()) / 1000 + 1, 0, G_MAXINT);
}

static VfEnding await(VfProcess *process)
{
    for (;;) {
        if (poll(process->watched, WATCHED, poll_timeout(process)) < 0)
            continue;
        for (int stream = OUT; stream <= ERR; stream++)
            if (process->watched[stream].revents)
                read_block(process, stream);
        if (has_flooded(process))
            return VF_FLOODED;
        if (has_exited(process))
            return VF_EXITED;
        if (process->watched[CANCEL].revents)
            return VF_CANCELLED;
        if (process->deadline && g_get_monotonic_time() >= process->deadline)
            return VF_TIMED_OUT;
    }
}

VfOutput *vf_process_finish(VfProcess *process)
{
    VfOutput *output = process->output;
    output->ending = await(process);
    kill(process->command.own_group ? -process->pid : process->pid, SIGKILL);
    int status = 0;
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    output->group_lingers =
        process->command.own_group && (kill(-process->pid, 0) == 0 || errno != ESRCH);
    drain(process, OUT);
    drain(process, ERR);
    if (has_flooded(process))
        output->ending = VF_FLOODED;
    if (output->ending == VF_EXITED) {
        output->ending = WIFEXITED(status) ? VF_EXITED : VF_SIGNALLED;
        output->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    }
    shorten_stderr(process);
    if (process->stderr_dropped) {
        g_autofree char *gap = g_strdup_printf("\n[%zu bytes left out]\n", process->stderr_dropped);
        g_string_insert(output->err, process->command.stderr_limit / 2, gap);
    }
    for (int i = OUT; i <= EXIT; i++)
        vf_close_fd(&process->watched[i].fd);
    g_free(process);
    return output;
}

VfOutput *vf_process_run(const VfCommand *command, GError **error)
{
    VfProcess *process = vf_process_start(command, error);
    return process ? vf_process_finish(process) : NULL;
}

bool vf_output_succeeded(const VfOutput *output)
{
    return output->ending == VF_EXITED && output->code == 0;
}

char *vf_output_describe(const VfOutput *output)
{
    switch (output->ending) {
    case VF_EXITED:
        return g_strdup_printf("exited with status %d", output->code);
    case VF_SIGNALLED:
        return g_strdup_printf("was killed by signal %d (%s)", output->code,
                               g_strsignal(output->code));
    case VF_TIMED_OUT:
        return g_strdup("ran out of time");
    case VF_FLOODED:
        return g_strdup("printed more than the limit");
    default:
        return g_strdup("was interrupted");
    }
}
