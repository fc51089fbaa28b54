#include "verdictfs/base.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* What we poll while a command runs. */
enum {
    POLL_STDOUT,
    POLL_STDERR,
    POLL_EXIT,
    POLL_CANCEL,
    POLL_COUNT
};

enum {
    BLOCK_SIZE = 1 << 16,
    EXIT_POLL_MS = 2,
    MAX_POLL_MS = 100,
    /* A poll that returns this much too late was suspended. */
    MIN_SUSPENSION_US = 400 * 1000,
};

struct VfProcess {
    VfCommand command;
    pid_t pid; /* 0 with a spawner */
    struct pollfd polled[POLL_COUNT];
    gint64 started_at; /* moved on by the time that we are suspended */
    size_t stderr_dropped;
    VfReservation stdout_room;
    bool is_out_of_memory;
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

static bool spawn(VfProcess *process, const VfCommand *command, const int stdio[3])
{
    const VfSpawner *spawner = command->spawner;
    if (spawner) {
        process->polled[POLL_EXIT].fd = spawner->start(spawner->self, command, stdio);
        return process->polled[POLL_EXIT].fd >= 0;
    }

    process->pid = vf_spawn(command, stdio);
    if (process->pid < 0)
        return false;
    process->polled[POLL_EXIT].fd = (int)syscall(SYS_pidfd_open, process->pid, 0);
    return true;
}

/* False, with errno, if the command can't start. */
static bool spawn_with_pipes(VfProcess *process, const VfCommand *command, int input)
{
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    bool has_started = false;
    if (pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0) {
        int stdio[3] = {input, out[1], command->merge_stderr ? out[1] : err[1]};
        has_started = spawn(process, command, stdio);
    }

    vf_close_fd(&out[1]);
    vf_close_fd(&err[1]);
    if (!has_started) {
        vf_close_fd(&out[0]);
        vf_close_fd(&err[0]);
        return false;
    }

    process->polled[POLL_STDOUT].fd = out[0];
    process->polled[POLL_STDERR].fd = err[0];
    return true;
}

static char *find_program(const VfCommand *command)
{
    if (command->program)
        return g_strdup(command->program);
    if (strchr(command->argv[0], '/'))
        return g_strdup(command->argv[0]);
    return g_find_program_in_path(command->argv[0]);
}

VfProcess *vf_process_start(const VfCommand *command, GError **error)
{
    g_autofree char *program = find_program(command);
    if (!program) {
        g_set_error(error, VF_ERROR, ENOENT, "%s: not found on PATH", command->argv[0]);
        return NULL;
    }

    const char *input_path = command->stdin_path ? command->stdin_path : "/dev/null";
    VF_AUTO_FD int input = open(input_path, O_RDONLY | O_CLOEXEC);
    if (input < 0) {
        vf_fail_errno(error, "%s", input_path);
        return NULL;
    }

    g_autofree VfProcess *process = g_new0(VfProcess, 1);
    VfCommand with_program = *command;
    with_program.program = program;
    if (!spawn_with_pipes(process, &with_program, input)) {
        vf_fail_errno(error, "%s", command->argv[0]);
        return NULL;
    }

    process->command = *command;
    process->polled[POLL_CANCEL].fd = command->cancel_fd ? command->cancel_fd : -1;
    for (int i = 0; i < POLL_COUNT; i++)
        process->polled[i].events = POLLIN;
    process->started_at = g_get_monotonic_time();
    process->output = g_new0(VfOutput, 1);
    process->output->out = g_string_new(NULL);
    process->output->err = g_string_new(NULL);
    return g_steal_pointer(&process);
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

static void keep_stdout(VfProcess *process, const char *block, size_t length)
{
    GString *out = process->output->out;
    if (process->is_out_of_memory)
        return;

    bool must_double = out->len + length >= out->allocated_len;
    if (must_double && process->command.checks_memory)
        process->is_out_of_memory = !vf_memory_reserve(&process->stdout_room, out->allocated_len);

    if (process->is_out_of_memory) {
        vf_string_free(out);
        process->output->out = g_string_new(NULL);
    } else {
        g_string_append_len(out, block, (gssize)length);
    }
}

static size_t read_block(VfProcess *process, int stream)
{
    struct pollfd *source = &process->polled[stream];
    GString *err = process->output->err;

    char block[BLOCK_SIZE];
    ssize_t got = read(source->fd, block, sizeof block);
    if (got > 0 && stream == POLL_STDOUT) {
        keep_stdout(process, block, got);
    } else if (got > 0) {
        g_string_append_len(err, block, got);
    } else if (got == 0 || errno != EINTR) {
        close(source->fd);
        source->fd = -1;
    }

    if (stream == POLL_STDERR && err->len > 2 * process->command.stderr_limit)
        shorten_stderr(process);
    return MAX(got, 0);
}

/* Takes what is in the pipe now. A grandchild may hold it open, or write to it for ever. */
static void drain(VfProcess *process, int stream)
{
    int left = 0;
    if (process->polled[stream].fd >= 0)
        ioctl(process->polled[stream].fd, FIONREAD, &left);
    while (left > 0 && process->polled[stream].fd >= 0)
        left -= (int)read_block(process, stream);
}

static bool has_flooded(const VfProcess *process)
{
    size_t limit = process->command.stdout_limit;
    return limit && process->output->out->len > limit;
}

static bool has_exited(const VfProcess *process)
{
    if (process->polled[POLL_EXIT].fd >= 0)
        return process->polled[POLL_EXIT].revents;

    /* Where pidfds are forbidden, ask without reaping: the pid must still name the group. */
    siginfo_t info = {0};
    return waitid(P_PID, process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static double seconds_running(const VfProcess *process)
{
    return (double)(g_get_monotonic_time() - process->started_at) / G_USEC_PER_SEC;
}

static int poll_timeout_ms(const VfProcess *process)
{
    if (process->polled[POLL_EXIT].fd < 0)
        return EXIT_POLL_MS;
    if (process->command.timeout <= 0)
        return -1;

    double left_ms = (process->command.timeout - seconds_running(process)) * 1000;
    return (int)CLAMP(left_ms + 1, 0, MAX_POLL_MS);
}

/* The polls are short so that a suspension shows as one that returns late. */
static bool poll_once(VfProcess *process)
{
    int timeout_ms = poll_timeout_ms(process);
    gint64 before = g_get_monotonic_time();
    int ready = poll(process->polled, POLL_COUNT, timeout_ms);

    gint64 late_us = g_get_monotonic_time() - before - (gint64)timeout_ms * 1000;
    if (timeout_ms >= 0 && late_us > MIN_SUSPENSION_US) {
        process->started_at += late_us;
        process->output->was_suspended = true;
    }
    return ready >= 0;
}

static VfEnding wait_for_end(VfProcess *process)
{
    for (;;) {
        if (!poll_once(process))
            continue;

        if (process->polled[POLL_STDOUT].revents)
            read_block(process, POLL_STDOUT);
        if (process->polled[POLL_STDERR].revents)
            read_block(process, POLL_STDERR);

        if (process->is_out_of_memory)
            return VF_OUT_OF_MEMORY;
        if (has_flooded(process))
            return VF_FLOODED;
        if (has_exited(process))
            return VF_EXITED;
        if (process->polled[POLL_CANCEL].revents)
            return VF_CANCELLED;
        if (process->command.timeout > 0 && seconds_running(process) >= process->command.timeout)
            return VF_TIMED_OUT;
    }
}

/* Returns the wait status, or -1 with errno if a spawner could not start the command. */
static int kill_and_reap(VfProcess *process)
{
    const VfSpawner *spawner = process->command.spawner;
    if (spawner)
        return spawner->finish(spawner->self, process->output->ending == VF_EXITED);

    kill(process->command.own_group ? -process->pid : process->pid, SIGKILL);
    int status = 0;
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    vf_close_fd(&process->polled[POLL_EXIT].fd);
    return status;
}

static void read_remaining_output(VfProcess *process)
{
    drain(process, POLL_STDOUT);
    drain(process, POLL_STDERR);
    vf_close_fd(&process->polled[POLL_STDOUT].fd);
    vf_close_fd(&process->polled[POLL_STDERR].fd);

    shorten_stderr(process);
    if (process->stderr_dropped) {
        g_autofree char *gap = g_strdup_printf("\n[%zu bytes left out]\n", process->stderr_dropped);
        g_string_insert(process->output->err, process->command.stderr_limit / 2, gap);
    }
}

VfOutput *vf_process_finish(VfProcess *process)
{
    VfOutput *output = process->output;
    output->ending = wait_for_end(process);
    output->seconds = seconds_running(process);

    int status = kill_and_reap(process);
    int failure = errno;
    read_remaining_output(process);
    vf_memory_release(&process->stdout_room);

    if (process->is_out_of_memory) {
        output->ending = VF_OUT_OF_MEMORY;
    } else if (has_flooded(process)) {
        output->ending = VF_FLOODED;
    } else if (output->ending == VF_EXITED && WIFEXITED(status)) {
        output->code = WEXITSTATUS(status);
    } else if (output->ending == VF_EXITED) {
        output->ending = VF_SIGNALLED;
        output->code = WTERMSIG(status);
    }
    g_free(process);

    if (status < 0) {
        g_clear_pointer(&output, vf_output_free);
        errno = failure;
    }
    return output;
}

VfOutput *vf_process_run(const VfCommand *command, GError **error)
{
    VfProcess *process = vf_process_start(command, error);
    if (!process)
        return NULL;

    VfOutput *output = vf_process_finish(process);
    if (!output)
        vf_fail_errno(error, "%s", command->argv[0]);
    return output;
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
    case VF_OUT_OF_MEMORY:
        return g_strdup("printed too much to read while memory was short");
    default:
        return g_strdup("was interrupted");
    }
}
