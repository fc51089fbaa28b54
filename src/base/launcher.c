/* The kernel compiles a filter each time that one is installed, which takes a tenth of a small
 * command's time. So a thread takes it on once, and then does nothing but start commands. */
#include "spawn.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* All belongs to the thread from a post of `asked` to that of `answered`, else to its owner. */
struct VfLauncher {
    const void *filter;
    guint32 pass;
    int listener;
    GThread *thread;
    sem_t asked, answered;
    const VfLaunch *launch; /* NULL asks the thread to end */
    pid_t pid;
    int failure;
};

static int install(const void *filter)
{
    enum {
        WAIT_KILLABLE_RECV = 1 << 5 /* Linux 5.19 */
    };
    unsigned long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    long listener =
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | WAIT_KILLABLE_RECV, filter);
    if (listener < 0 && errno == EINVAL)
        listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, filter);
    /* Wake each other on one core, since each waits for the other. Linux 6.6; older ones refuse. */
    syscall(SYS_ioctl, listener, SECCOMP_IOW(4, guint64), 1L);
    return (int)listener;
}

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

/* Nobody would answer a stopped call of this thread's own. So it takes no signals, and doesn't
 * even allocate: malloc may read a setting from /proc. */
static void *start_commands(void *data)
{
    VfLauncher *launcher = data;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    launcher->listener = install(launcher->filter);
    for (;;) {
        sem_post(&launcher->answered);
        await(&launcher->asked);
        if (!launcher->launch)
            return NULL;
        launcher->pid = vf_spawn(launcher->launch, launcher->pass);
        launcher->failure = errno;
    }
}

VfLauncher *vf_launcher_new(const void *filter, guint32 pass)
{
    VfLauncher *launcher = g_new0(VfLauncher, 1);
    *launcher = (VfLauncher){.filter = filter, .pass = pass, .listener = -1};
    sem_init(&launcher->asked, 0, 0);
    sem_init(&launcher->answered, 0, 0);
    launcher->thread = g_thread_try_new("launcher", start_commands, launcher, NULL);
    if (launcher->thread)
        await(&launcher->answered);
    if (launcher->listener < 0)
        g_clear_pointer(&launcher, vf_launcher_free);
    return launcher;
}

void vf_launcher_free(VfLauncher *launcher)
{
    /* First, so that a stopped call fails from now on, also one that the ending thread makes. */
    vf_close_fd(&launcher->listener);
    launcher->launch = NULL;
    sem_post(&launcher->asked);
    if (launcher->thread)
        g_thread_join(launcher->thread);
    sem_destroy(&launcher->asked);
    sem_destroy(&launcher->answered);
    g_free(launcher);
}

int vf_launcher_listener(const VfLauncher *launcher)
{
    return launcher->listener;
}

pid_t vf_launcher_spawn(VfLauncher *launcher, const VfLaunch *launch)
{
    launcher->launch = launch;
    sem_post(&launcher->asked);
    await(&launcher->answered);
    errno = launcher->failure;
    return launcher->pid;
}
