/* posix_spawn, written out, because the child has steps to take that it has no attribute for. */
#include "spawn.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const VfCommand *command;
    const char *program;
    const int *stdio;
    pid_t parent;
    int failure;
} Child;

/* The child runs in our memory until it execs, so it makes system calls and nothing else. */
#define IN_CHILD __attribute__((no_sanitize("address", "undefined")))

IN_CHILD static void reset_signals(void)
{
    /* All zeroes is both the default action and the empty set. */
    static const unsigned long nothing[8];
    for (int number = 1; number < 32; number++)
        syscall(SYS_rt_sigaction, number, nothing, NULL, _NSIG / 8);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, nothing, NULL, _NSIG / 8);
}

/* The listener lands in the file table that we still share with our parent. */
IN_CHILD static bool install_filter(VfSupervisor *supervisor)
{
    enum {
        WAIT_KILLABLE_RECV = 1 << 5
    }; /* Linux 5.19 */
    unsigned long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    syscall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | WAIT_KILLABLE_RECV,
                            supervisor->filter);
    if (listener < 0 && errno == EINVAL)
        listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, supervisor->filter);
    supervisor->listener = (int)listener;
    /* Wake each other on one core, since each waits for the other. Linux 6.6; older ones refuse. */
    syscall(SYS_ioctl, listener, SECCOMP_IOW(4, guint64), 1L);
    /* Containers often forbid unshare, and kernels before 5.9 have no close_range. */
    return syscall(SYS_close_range, ~0U, ~0U, CLOSE_RANGE_UNSHARE) == 0 ||
           syscall(SYS_unshare, CLONE_FILES) == 0;
}

IN_CHILD static bool prepare(const Child *child)
{
    const VfCommand *command = child->command;
    /* A session, not just a group: a side that opens /dev/tty must fail rather than be stopped. */
    if (command->own_group && setsid() < 0)
        return false;
    if (syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != child->parent)
        return false;
    if (command->cwd && chdir(command->cwd) != 0)
        return false;
    reset_signals();
    if (command->supervisor && !install_filter(command->supervisor))
        return false;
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
    if (prepare(child))
        syscall(SYS_execve, child->program, command->argv,
                command->envp ? command->envp : (const char *const *)environ, 0L, 0L,
                (long)(command->supervisor ? command->supervisor->pass : 0));
    child->failure = errno;
    return 127;
}

pid_t vf_spawn(const VfCommand *command, const char *program, const int stdio[3])
{
    Child child = {.command = command, .program = program, .stdio = stdio, .parent = getpid()};
    _Alignas(16) char stack[1 << 15];
    sigset_t all, before;
    sigfillset(&all);
    /* No handler of ours may run in the child. */
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int flags = CLONE_VM | CLONE_VFORK | SIGCHLD | (command->supervisor ? CLONE_FILES : 0);
    pid_t pid = clone(become_command, stack + sizeof stack, flags, &child);
    int failure = pid < 0 ? errno : child.failure;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!failure)
        return pid;
    if (pid > 0)
        waitpid(pid, NULL, 0);
    errno = failure;
    return -1;
}
