/* A signal that arrives while a call waits for us makes the call fail with EINTR, unless its
 * handler has SA_RESTART. Calls such as stat never fail that way otherwise, and the kernel offers
 * no way to prevent it. So we work out whether it can happen to a run. */
#include "internal.h"

#include <signal.h>
#include <string.h>

/* The start of the kernel's struct sigaction. */
typedef struct {
    unsigned long handler, flags;
} KernelAction;

/* These handle SIGCHLD without SA_RESTART, and then retry each call that it interrupts. */
static const char *const SHELLS[] = {"dash", "ash", "busybox", "mksh", "zsh", NULL};

static SignalSet set_of(int signal)
{
    if (signal < 1 || signal > (int)sizeof(SignalSet) * 8)
        return 0;
    return (SignalSet)1 << (signal - 1);
}

/* A thread raises these itself, so they never find it waiting in a call. */
static SignalSet faults(void)
{
    return set_of(SIGSEGV) | set_of(SIGBUS) | set_of(SIGILL) | set_of(SIGFPE) | set_of(SIGABRT) |
           set_of(SIGPIPE);
}

static bool is_caller_a_shell(VfTrace *trace)
{
    g_autofree char *program = vf_tracee_link(trace, "exe");
    return program && g_strv_contains(SHELLS, strrchr(program, '/') + 1);
}

/* In most runs of a pipeline, one command ends just as the shell looks for the next. SA_RESTART
 * prevents that failure, and makes no other difference to a shell. */
static bool make_shell_restart(VfTrace *trace, guint64 address, KernelAction action)
{
    action.flags |= SA_RESTART;
    return is_caller_a_shell(trace) && vf_tracee_write(trace, address, &action, sizeof action);
}

void vf_record_sigaction(VfTrace *trace, int signal, guint64 action_address)
{
    if (!action_address) {
        trace->interrupting_signals |= set_of(signal);
        return;
    }

    KernelAction action;
    if (!vf_tracee_read(trace, action_address, &action, sizeof action))
        return;
    if (action.handler == (unsigned long)SIG_DFL || action.handler == (unsigned long)SIG_IGN)
        return;
    if (action.flags & SA_RESTART)
        return;

    if (signal == SIGCHLD && make_shell_restart(trace, action_address, action))
        return;
    trace->interrupting_signals |= set_of(signal);
}

void vf_record_signal_sent(VfTrace *trace, int signal)
{
    trace->raised_signals |= set_of(signal);
}

/* Nearly every program handles the signals that ask it to end, and no timer sends them. */
void vf_record_timer(VfTrace *trace)
{
    SignalSet endings = set_of(SIGINT) | set_of(SIGQUIT) | set_of(SIGTERM) | set_of(SIGHUP);
    trace->raised_signals |= ~endings;
}

bool vf_can_be_interrupted(const VfTrace *trace)
{
    SignalSet from_kernel = set_of(SIGCHLD) | set_of(SIGIO);
    SignalSet possible = (trace->raised_signals | from_kernel) & ~faults();
    return (trace->interrupting_signals & possible) != 0;
}
