/* Who is behind a request, and whether they still want the answer. */
#include "internal.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* Programs don't expect stat or open to fail because a child ended or the window was resized. */
static const int HARMLESS_SIGNALS[] = {SIGCHLD, SIGWINCH, SIGURG, SIGPROF,
                                       SIGCONT, SIGTSTP,  SIGSTOP};

/* 0 if the process is gone. */
static guint64 status_field(pid_t pid, const char *label, guint base)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", pid);
    return vf_read_labelled_number(path, label, base);
}

/* The signals that wait for a thread and are not blocked. Signal N is bit N - 1. */
static guint64 pending_signals(pid_t pid)
{
    guint64 for_thread = status_field(pid, "\nSigPnd:", 16);
    guint64 for_process = status_field(pid, "\nShdPnd:", 16);
    guint64 blocked = status_field(pid, "\nSigBlk:", 16);
    return (for_thread | for_process) & ~blocked;
}

static bool has_only_harmless_signals(pid_t pid)
{
    guint64 harmless = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(HARMLESS_SIGNALS); i++)
        harmless |= 1ULL << (HARMLESS_SIGNALS[i] - 1);

    guint64 pending = pending_signals(pid);
    return pending != 0 && (pending & ~harmless) == 0;
}

bool vf_reader_gave_up(void *data)
{
    Reader *reader = data;
    pid_t pid = fuse_req_ctx(reader->request)->pid;

    if (fuse_session_exited(reader->mount->session))
        reader->failure = ENOTCONN;
    else if (fuse_req_interrupted(reader->request) && !has_only_harmless_signals(pid))
        reader->failure = EINTR;
    return reader->failure != 0;
}

bool vf_is_own_thread(const VfMount *mount, fuse_req_t request)
{
    /* A request names a thread. Signal 0 sends nothing, and fails unless that thread is ours. */
    return tgkill(mount->pid, fuse_req_ctx(request)->pid, 0) == 0;
}

int vf_reader_errno(const Reader *reader)
{
    return reader->failure ? reader->failure : EIO;
}

static pid_t parent_of(pid_t pid)
{
    return (pid_t)status_field(pid, "\nPPid:", 10);
}

bool vf_is_own_side(const VfMount *mount, fuse_req_t request)
{
    pid_t ancestor = fuse_req_ctx(request)->pid;
    while (ancestor > 1 && ancestor != mount->pid)
        ancestor = parent_of(ancestor);
    return ancestor == mount->pid;
}
