/* The helper process that starts commands, one at a time, and kills all that they leave behind. It
 * is a process of its own so that it can still do that when verdictfs has been killed.
 *
 * It also holds the seccomp filter, which its children inherit: compiling one for each command
 * would take a tenth of a small command's time. So once the filter is on, the reaper itself must
 * make none of the calls in syscalls.c: there may be nobody left to answer. */
#include "reaper.h"
#include "syscalls.h"

#include "verdictfs/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SOCKET_FD = STDIN_FILENO,
    KILL_POLL_MS = 10,
    /* A process that is stuck in the kernel, or is another user's, can't be killed. */
    MAX_KILL_WAIT_US = 2 * G_USEC_PER_SEC,
};

typedef struct {
    int child_signals; /* a signalfd */
    int children_list; /* in /proc, or -1 */
} Reaper;

/* kill(2) with SIGKILL would be stopped by the filter. */
static void kill_process(pid_t pid)
{
    sigqueue(pid, SIGKILL, (union sigval){0});
}

static void clear_child_signal(const Reaper *reaper)
{
    struct signalfd_siginfo info;
    while (read(reaper->child_signals, &info, sizeof info) > 0)
        continue;
}

static bool is_our_child(pid_t pid)
{
    siginfo_t info;
    return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* We are a subreaper, so the children of those that we kill become ours in turn. */
static void kill_children(const Reaper *reaper)
{
    char list[4096];
    ssize_t length = pread(reaper->children_list, list, sizeof list - 1, 0);
    list[MAX(length, 0)] = '\0';

    char *rest = list;
    for (;;) {
        pid_t pid = (pid_t)strtol(rest, &rest, 10);
        if (pid <= 0)
            return;
        /* The list may be cut short, or come from the /proc of another PID namespace. */
        if (is_our_child(pid))
            kill_process(pid);
    }
}

/* Returns whether any child is still alive. */
static bool reap_all(pid_t command, ReaperReply *reply)
{
    for (;;) {
        int status;
        pid_t pid = waitpid(-1, &status, WNOHANG);
        if (pid <= 0)
            return pid == 0;

        if (pid == command)
            reply->wait_status = status;
        if (pid != command && reply->leftover_count < MAX_REPORTED_LEFTOVERS)
            reply->leftovers[reply->leftover_count++] = pid;
    }
}

static void kill_descendants(const Reaper *reaper, pid_t command, ReaperReply *reply)
{
    /* The command is not reaped yet, so its pid still names its group. */
    kill(-command, SIGKILL);

    gint64 deadline = g_get_monotonic_time() + MAX_KILL_WAIT_US;
    while (reap_all(command, reply)) {
        if (g_get_monotonic_time() > deadline) {
            reply->has_survivors = true;
            return;
        }
        kill_children(reaper);
        poll(&(struct pollfd){.fd = reaper->child_signals, .events = POLLIN}, 1, KILL_POLL_MS);
        clear_child_signal(reaper);
    }
}

/* Reaps orphans as init would, but leaves the command itself a zombie. */
static bool has_command_ended(pid_t command)
{
    for (;;) {
        siginfo_t info = {0};
        waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT);
        if (info.si_pid == 0 || info.si_pid == command)
            return info.si_pid == command;
        waitpid(info.si_pid, NULL, 0);
    }
}

/* Returns when the command has ended, or the launcher has asked us to stop it or has died. */
static void wait_for_command(const Reaper *reaper, pid_t command)
{
    struct pollfd sources[] = {{.fd = SOCKET_FD, .events = POLLIN},
                               {.fd = reaper->child_signals, .events = POLLIN}};
    for (;;) {
        poll(sources, G_N_ELEMENTS(sources), -1);
        clear_child_signal(reaper);
        if (sources[0].revents || has_command_ended(command))
            return;
    }
}

static pid_t start_command(const ReaperRequest *request, const char *strings, const int stdio[3])
{
    const char *program = strings;
    const char *folder = program + strlen(program) + 1;

    /* The arguments, NULL, the variables, NULL. */
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    const char *end = strings + request->size;
    for (const char *word = folder + strlen(folder) + 1; word < end; word += strlen(word) + 1) {
        g_ptr_array_add(words, (char *)word);
        if (words->len == request->argument_count)
            g_ptr_array_add(words, NULL);
    }
    g_ptr_array_add(words, NULL);

    const char *const *arguments = (const char *const *)words->pdata;
    VfCommand command = {.argv = arguments,
                         .envp = arguments + request->argument_count + 1,
                         .program = program,
                         .cwd = folder,
                         .memory_limit = request->memory_limit,
                         .own_group = true};
    return vf_spawn(&command, stdio);
}

/* False when the launcher is gone. */
static bool serve_request(const Reaper *reaper)
{
    ReaperRequest request;
    int stdio[3];
    if (!vf_receive_message(SOCKET_FD, &request, sizeof request, stdio, 3))
        return false;
    if (request.verb == REAPER_STOP)
        return true;

    g_autofree char *strings = g_malloc(request.size);
    if (!vf_receive_message(SOCKET_FD, strings, request.size, NULL, 0))
        return false;

    ReaperReply reply = {.wait_status = W_EXITCODE(0, SIGKILL)};
    pid_t command = start_command(&request, strings, stdio);
    if (command < 0)
        reply.start_failure = errno;
    if (command > 0) {
        wait_for_command(reaper, command);
        kill_descendants(reaper, command, &reply);
    }
    bool is_sent = vf_send_message(SOCKET_FD, &reply, sizeof reply, NULL, 0);

    /* Only now, so that the end of each pipe doesn't wake the launcher a moment before the reply.
     */
    for (int i = 0; i < 3; i++)
        vf_close_fd(&stdio[i]);
    return is_sent;
}

static Reaper become_reaper(void)
{
    prctl(PR_SET_NAME, REAPER_NAME);
    prctl(PR_SET_PDEATHSIG, 0L);
    prctl(PR_SET_CHILD_SUBREAPER, 1L);

    /* A signal to all of the user's processes must not end us before the commands. */
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    return (Reaper){
        .child_signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK),
        .children_list = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC),
    };
}

void vf_reaper_main_if_asked(char **argv)
{
    if (g_strcmp0(argv[0], REAPER_NAME) != 0)
        return;

    Reaper reaper = become_reaper();

    int listener = -1;
    if (g_strcmp0(argv[1], REAPER_OBSERVE_FLAG) == 0)
        listener = vf_filter_install();

    bool is_connected = vf_send_message(SOCKET_FD, "", 1, &listener, listener >= 0 ? 1 : 0);

    /* With no listener left, stopped calls fail. So if verdictfs dies while we wait for a child to
     * exec, we are not stuck. */
    vf_close_fd(&listener);

    while (is_connected)
        is_connected = serve_request(&reaper);

    /* exit(2) is a stopped call, too. */
    kill_process(getpid());
    abort();
}
