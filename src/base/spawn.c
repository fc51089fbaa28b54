/* posix_spawn, written out, because the child has steps to take that it has no attribute for. */
#include "spawn.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const VfLaunch *launch;
    guint32 pass;
    pid_t parent;
    int failure;
} Child;

/* The child runs in our memory until it execs, so it makes system calls and nothing else. */
#define IN_CHILD __attribute__((no_sanitize("address", "undefined")))

IN_CHILD static long call(const Child *child, long number, long a, long b, long c, long d)
{
    return syscall(number, a, b, c, d, 0L, (long)child->pass);
}

IN_CHILD static void reset_signals(const Child *child)
{
    /* All zeroes is both the default action and the empty set. */
    static const unsigned long nothing[8];
    for (int number = 1; number < 32; number++)
        call(child, SYS_rt_sigaction, number, (long)nothing, 0, _NSIG / 8);
    call(child, SYS_rt_sigprocmask, SIG_SETMASK, (long)nothing, 0, _NSIG / 8);
}

IN_CHILD static bool prepare(const Child *child)
{
    const VfCommand *command = child->launch->command;
    /* A session, not just a group: a side that opens /dev/tty must fail rather than be stopped. */
    if (command->own_group && call(child, SYS_setsid, 0, 0, 0, 0) < 0)
        return false;
    if (call(child, SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0, 0) != 0 ||
        call(child, SYS_getppid, 0, 0, 0, 0) != child->parent)
        return false;
    if (command->cwd && call(child, SYS_chdir, (long)command->cwd, 0, 0, 0) != 0)
        return false;
    reset_signals(child);
    for (int fd = 0; fd < 3; fd++)
        if (call(child, SYS_dup3, child->launch->stdio[fd], fd, 0, 0) < 0)
            return false;
    call(child, SYS_close_range, 3, ~0U, 0, 0);
    return true;
}

IN_CHILD static int become_command(void *data)
{
    Child *child = data;
    const VfCommand *command = child->launch->command;
    if (prepare(child))
        call(child, SYS_execve, (long)child->launch->program, (long)command->argv,
             command->envp ? (long)command->envp : (long)environ, 0);
    child->failure = errno;
    return 127;
}

pid_t vf_spawn(const VfLaunch *launch, guint32 pass)
{
    Child child = {.launch = launch, .pass = pass, .parent = getpid()};
    _Alignas(16) char stack[1 << 15];
    sigset_t all, before;
    sigfillset(&all);
    /* No handler of ours may run in the child. */
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t pid =
        clone(become_command, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, &child);
    int failure = pid < 0 ? errno : child.failure;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!failure)
        return pid;
    if (pid > 0)
        waitpid(pid, NULL, 0);
    errno = failure;
    return -1;
}
