/* The kernel compiles a filter each time that one is installed, which takes a tenth of a small
 * command's time. So one thread takes it on once, and then does nothing but start commands. Another
 * does nothing but answer stopped calls: a poll before each would make them a third slower. */
#include "spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

struct VfLauncher {
    const void *filter;
    guint32 pass;
    int listener;
    GThread *starter, *answerer;
    _Atomic bool is_ending;

    /* These belong to the starter from a post of `asked` to that of `answered`. */
    sem_t asked, answered;
    const VfLaunch *launch;
    pid_t pid;
    int failure;

    GMutex witness_lock;
    VfWitness *witness;
    void *witness_data;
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

static void block_signals(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
}

/* A stopped call of this thread's own would be taken for the command's. So it takes no signals, and
 * doesn't even allocate: malloc may read a setting from /proc. */
static void *start_commands(void *data)
{
    VfLauncher *launcher = data;
    block_signals();
    launcher->listener = install(launcher->filter);
    for (;;) {
        sem_post(&launcher->answered);
        await(&launcher->asked);
        if (launcher->is_ending)
            break;
        launcher->pid = vf_spawn(launcher->launch, launcher->pass);
        launcher->failure = errno;
    }
    /* Before Linux 6.11, nothing but a stopped call wakes the answerer. */
    syscall(SYS_faccessat, AT_FDCWD, "", F_OK);
    return NULL;
}

static void show_to_witness(VfLauncher *launcher, const struct seccomp_notif *call)
{
    VF_LOCK_TO_END_OF_BLOCK(&launcher->witness_lock);
    if (launcher->witness)
        launcher->witness(call, launcher->witness_data);
}

static void *answer_calls(void *data)
{
    VfLauncher *launcher = data;
    block_signals();
    for (;;) {
        struct seccomp_notif call = {0};
        bool has_call = ioctl(launcher->listener, SECCOMP_IOCTL_NOTIF_RECV, &call) == 0;
        /* ENOENT is a caller that was killed meanwhile. */
        if (launcher->is_ending || (!has_call && errno != ENOENT && errno != EINTR))
            break;
        if (!has_call)
            continue;
        show_to_witness(launcher, &call);
        struct seccomp_notif_resp go_on = {.id = call.id,
                                           .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
        ioctl(launcher->listener, SECCOMP_IOCTL_NOTIF_SEND, &go_on);
    }
    vf_close_fd(&launcher->listener);
    return NULL;
}

VfLauncher *vf_launcher_new(const void *filter, guint32 pass)
{
    VfLauncher *launcher = g_new0(VfLauncher, 1);
    *launcher = (VfLauncher){.filter = filter, .pass = pass, .listener = -1};
    sem_init(&launcher->asked, 0, 0);
    sem_init(&launcher->answered, 0, 0);
    g_mutex_init(&launcher->witness_lock);
    launcher->starter = g_thread_try_new("starter", start_commands, launcher, NULL);
    if (launcher->starter)
        await(&launcher->answered);
    if (launcher->listener >= 0)
        launcher->answerer = g_thread_try_new("answerer", answer_calls, launcher, NULL);
    if (!launcher->answerer) {
        vf_close_fd(&launcher->listener);
        g_clear_pointer(&launcher, vf_launcher_free);
    }
    return launcher;
}

void vf_launcher_free(VfLauncher *launcher)
{
    launcher->is_ending = true;
    sem_post(&launcher->asked);
    g_clear_pointer(&launcher->starter, g_thread_join);
    g_clear_pointer(&launcher->answerer, g_thread_join);
    sem_destroy(&launcher->asked);
    sem_destroy(&launcher->answered);
    g_mutex_clear(&launcher->witness_lock);
    g_free(launcher);
}

void vf_launcher_set_witness(VfLauncher *launcher, VfWitness *witness, void *data)
{
    VF_LOCK_TO_END_OF_BLOCK(&launcher->witness_lock);
    launcher->witness = witness;
    launcher->witness_data = data;
}

pid_t vf_launcher_spawn(VfLauncher *launcher, const VfLaunch *launch)
{
    launcher->launch = launch;
    sem_post(&launcher->asked);
    await(&launcher->answered);
    errno = launcher->failure;
    return launcher->pid;
}
