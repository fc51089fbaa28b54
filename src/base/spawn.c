/* posix_spawn, written out, because the child has steps to take that it has no attribute for. */
#include "verdictfs/base.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHILD_STACK_SIZE = 1 << 15,
    KERNEL_SIGSET_SIZE = _NSIG / 8,
    STANDARD_SIGNAL_COUNT = 32,
};

typedef struct {
    const VfCommand *command;
    const int *stdio;
    pid_t parent;
    int failure; /* an errno, written by the child */
} Child;

/* The child runs in our memory until it execs, so it makes raw system calls and nothing else. */
#define IN_CHILD __attribute__((no_sanitize("address", "undefined")))

IN_CHILD static void reset_signals(void)
{
    /* All zeroes is both the default action and the empty set. */
    static const unsigned long ZEROES[8];

    for (int number = 1; number < STANDARD_SIGNAL_COUNT; number++) {
        /* Asking first saves time under the observer, which stops each call that sets an action. */
        unsigned long action[8] = {0};
        syscall(SYS_rt_sigaction, number, NULL, action, KERNEL_SIGSET_SIZE);
        if (action[0] != (unsigned long)SIG_DFL)
            syscall(SYS_rt_sigaction, number, ZEROES, NULL, KERNEL_SIGSET_SIZE);
    }
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, ZEROES, NULL, KERNEL_SIGSET_SIZE);
}

IN_CHILD static bool die_with_parent(pid_t parent)
{
    if (syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0L, 0L, 0L) != 0)
        return false;

    /* The parent may have died before the request took effect. */
    return syscall(SYS_getppid) == parent;
}

/* Unlike RLIMIT_AS, this doesn't count the addresses that Go or a JVM only reserves. */
IN_CHILD static bool limit_memory(rlim64_t bytes)
{
    struct rlimit64 limit;
    if (syscall(SYS_prlimit64, 0, RLIMIT_DATA, NULL, &limit) != 0)
        return false;

    limit.rlim_cur = MIN(limit.rlim_cur, bytes);
    limit.rlim_max = MIN(limit.rlim_max, bytes);
    return syscall(SYS_prlimit64, 0, RLIMIT_DATA, &limit, NULL) == 0;
}

IN_CHILD static bool prepare(const Child *child)
{
    const VfCommand *command = child->command;

    /* A session, not just a group: a side that opens /dev/tty must fail rather than be stopped. */
    if (command->own_group && syscall(SYS_setsid) < 0)
        return false;
    if (!die_with_parent(child->parent))
        return false;
    if (command->cwd && syscall(SYS_chdir, command->cwd) != 0)
        return false;
    if (command->memory_limit > 0 && !limit_memory(command->memory_limit))
        return false;

    reset_signals();

    for (int fd = 0; fd < 3; fd++)
        if (syscall(SYS_dup3, child->stdio[fd], fd, 0) < 0)
            return false;
    syscall(SYS_close_range, 3, ~0U, 0);
    return true;
}

IN_CHILD static int become_command(void *data)
{
    Child *child = data;
    const VfCommand *command = child->command;
    const char *const *environment = command->envp ? command->envp : (const char *const *)environ;

    if (prepare(child))
        syscall(SYS_execve, command->program, command->argv, environment);
    child->failure = errno;
    return 127;
}

pid_t vf_spawn(const VfCommand *command, const int stdio[3])
{
    Child child = {.command = command, .stdio = stdio, .parent = getpid()};
    _Alignas(16) char stack[CHILD_STACK_SIZE];

    /* No handler of ours may run in the child. */
    sigset_t all, before;
    sigfillset(&all);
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
