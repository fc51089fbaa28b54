#include "child.h"

#include <errno.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_SIZE = 1 << 16,
    ENDLESS_OUTPUT_KEPT = 1 << 16, /* bytes */
    POLL_MS = 20,
    /* Once both pipes are closed, the exit usually follows at once. */
    EXIT_POLL_MS = 1,
    /* A step that takes longer than this was suspended, as by Ctrl-Z. */
    MAX_STEP_US = 500 * 1000,
};

/* How long a child in the background, such as a `tee`, may go on printing after the program. */
static const double GRACE_SECONDS = 1;

typedef struct {
    int fd; /* -1 after its end */
    GString *bytes;
    double last_read_at;
} Stream;

typedef struct {
    Stream out;
    Stream err;
    double seconds; /* since the start, less any time that we were suspended */
    gint64 clock_read_at;
} Child;

static void read_block(Stream *stream, double now)
{
    char buffer[READ_SIZE];
    ssize_t length = read(stream->fd, buffer, sizeof buffer);
    if (length == 0 || (length < 0 && errno != EINTR))
        stream->fd = -1;
    if (length <= 0)
        return;

    stream->last_read_at = now;
    if (stream->bytes->len <= VF_MAX_WRITTEN)
        g_string_append_len(stream->bytes, buffer, length);
}

static bool has_open_pipe(const Child *child)
{
    return child->out.fd >= 0 || child->err.fd >= 0;
}

static bool has_flooded(const Child *child)
{
    return child->out.bytes->len > VF_MAX_WRITTEN || child->err.bytes->len > VF_MAX_WRITTEN;
}

/* Waits a moment for output. */
static void read_some(Child *child)
{
    struct pollfd pipes[] = {{.fd = child->out.fd, .events = POLLIN},
                             {.fd = child->err.fd, .events = POLLIN}};
    poll(pipes, G_N_ELEMENTS(pipes), has_open_pipe(child) ? POLL_MS : EXIT_POLL_MS);

    gint64 now = g_get_monotonic_time();
    child->seconds += (double)MIN(now - child->clock_read_at, MAX_STEP_US) / G_USEC_PER_SEC;
    child->clock_read_at = now;

    if (pipes[0].revents)
        read_block(&child->out, child->seconds);
    if (pipes[1].revents)
        read_block(&child->err, child->seconds);
}

static void read_remaining_output(Child *child)
{
    double deadline = child->seconds + GRACE_SECONDS;
    while (has_open_pipe(child) && child->seconds < deadline)
        read_some(child);
}

/* False if the kernel doesn't list them. */
static bool kill_children(void)
{
    g_autofree char *listing = NULL;
    if (!g_file_get_contents("/proc/thread-self/children", &listing, NULL, NULL))
        return false;

    g_auto(GStrv) ids = g_strsplit(listing, " ", 0);
    for (char **id = ids; *id; id++) {
        pid_t pid = (pid_t)g_ascii_strtoll(*id, NULL, 10);
        if (pid > 0 && kill(pid, SIGKILL) != 0)
            return false;
    }
    return true;
}

/* The children of each process that dies become ours, and are killed in the next round. */
static void end_descendants(void)
{
    while (waitpid(-1, NULL, WNOHANG) >= 0 && kill_children())
        waitpid(-1, NULL, 0);
}

/* How much an endless loop prints depends on its speed, but how its output starts does not. */
static bool cut_if_endless(Stream *stream, double timeout)
{
    bool was_still_printing = stream->last_read_at > timeout / 2;
    if (!was_still_printing || stream->bytes->len <= ENDLESS_OUTPUT_KEPT)
        return false;

    g_string_truncate(stream->bytes, ENDLESS_OUTPUT_KEPT);
    return true;
}

/* False if the program is still running, and must be stopped. */
static bool wait_for_exit(Child *child, GPid pid, double timeout, int *status)
{
    while (waitpid(pid, status, WNOHANG) != pid) {
        if (timeout > 0 && child->seconds >= timeout)
            return false;
        /* With a time limit, a flood may yet turn out to be an endless loop. */
        if (timeout == 0 && has_flooded(child))
            return false;
        read_some(child);
    }
    return true;
}

VfRun *vf_finish_child(GPid pid, int out, int err, double timeout)
{
    VfRun *run = g_new(VfRun, 1);
    *run = (VfRun){.out = g_string_new(""), .err = g_string_new("")};
    Child child = {
        .out = {.fd = out, .bytes = run->out},
        .err = {.fd = err, .bytes = run->err},
        .clock_read_at = g_get_monotonic_time(),
    };

    if (wait_for_exit(&child, pid, timeout, &run->status)) {
        read_remaining_output(&child);
    } else {
        run->timed_out = timeout > 0;
        kill(pid, SIGKILL);
        waitpid(pid, &run->status, 0);
    }
    end_descendants();
    read_remaining_output(&child);

    if (run->timed_out) {
        run->is_cut |= cut_if_endless(&child.out, timeout);
        run->is_cut |= cut_if_endless(&child.err, timeout);
    }
    run->printed_too_much = has_flooded(&child);
    return run;
}
