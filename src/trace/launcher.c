#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* Ignored by default, so a handler that does nothing changes nothing else. */
    WAKE_SIGNAL = SIGURG,
    WAKE_RETRY_US = 100,
};

/* `lock` guards the handler and what is known of the notifications. */
struct Launcher {
    pid_t reaper;
    int socket, listener;
    ReaperReply reply;
    bool is_broken;

    /* It does nothing but answer: a poll before each call would make them a third slower. */
    pthread_t answer_thread;
    _Atomic bool is_answering, must_stop;

    GMutex lock;
    NotificationHandler *handler;
    void *handler_data;
    guint64 last_id; /* 0 before a run's first notification */
    guint64 lost_notifications;
};

static void handle(Launcher *launcher, const struct seccomp_notif *notification)
{
    VF_LOCK_TO_END_OF_BLOCK(&launcher->lock);

    /* The kernel numbers them in order, and withdraws one whose caller gets a signal. */
    if (launcher->last_id)
        launcher->lost_notifications += notification->id - launcher->last_id - 1;
    launcher->last_id = notification->id;

    if (launcher->handler)
        launcher->handler(notification, launcher->handler_data);
}

static void let_call_continue(Launcher *launcher, guint64 id)
{
    struct seccomp_notif_resp response = {.id = id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if (ioctl(launcher->listener, SECCOMP_IOCTL_NOTIF_SEND, &response) == 0)
        return;

    /* Before Linux 5.19, a signal can withdraw a notification that we have received. */
    VF_LOCK_TO_END_OF_BLOCK(&launcher->lock);
    launcher->lost_notifications++;
}

static void *answer_calls(void *data)
{
    Launcher *launcher = data;
    sigset_t signals;
    sigfillset(&signals);
    sigdelset(&signals, WAKE_SIGNAL);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);

    while (!launcher->must_stop) {
        struct seccomp_notif notification = {0};
        if (ioctl(launcher->listener, SECCOMP_IOCTL_NOTIF_RECV, &notification) == 0) {
            handle(launcher, &notification);
            let_call_continue(launcher, notification.id);
            continue;
        }

        /* Either a caller was killed meanwhile, or the filter has no user left. */
        struct pollfd listener = {.fd = launcher->listener};
        if (poll(&listener, 1, 0) > 0)
            break;
    }

    launcher->is_answering = false;
    return NULL;
}

static void do_nothing(G_GNUC_UNUSED int signal)
{
}

static bool start_answering(Launcher *launcher)
{
    sigaction(WAKE_SIGNAL, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    launcher->is_answering = true;
    errno = pthread_create(&launcher->answer_thread, NULL, answer_calls, launcher);
    return errno == 0;
}

static void stop_answering(Launcher *launcher)
{
    /* A signal that comes just before the thread waits is lost, so we send more than one. */
    launcher->must_stop = true;
    while (launcher->is_answering) {
        pthread_kill(launcher->answer_thread, WAKE_SIGNAL);
        g_usleep(WAKE_RETRY_US);
    }
    pthread_join(launcher->answer_thread, NULL);
}

static bool start_reaper(Launcher *launcher, bool observe)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    launcher->socket = ends[0];

    /* It must hold neither our output pipes nor our folder open. */
    VF_AUTO_FD int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
    VfCommand command = {
        .argv = (const char *[]){REAPER_NAME, observe ? REAPER_OBSERVE_FLAG : NULL, NULL},
        .program = "/proc/self/exe",
        .cwd = "/",
        .own_group = true,
    };
    launcher->reaper = vf_spawn(&command, (int[]){ends[1], null, null});
    vf_close_fd(&ends[1]);
    if (launcher->reaper < 0)
        return false;

    char greeting;
    return vf_receive_message(launcher->socket, &greeting, 1, &launcher->listener, 1);
}

Launcher *vf_launcher_new(bool observe)
{
    Launcher *launcher = g_new0(Launcher, 1);
    launcher->socket = -1;
    launcher->listener = -1;
    g_mutex_init(&launcher->lock);

    bool is_ready = start_reaper(launcher, observe);
    if (is_ready && launcher->listener >= 0)
        is_ready = start_answering(launcher);
    if (is_ready)
        return launcher;

    int failure = errno;
    vf_close_fd(&launcher->listener);
    launcher->listener = -1;
    vf_launcher_free(launcher);
    errno = failure;
    return NULL;
}

void vf_launcher_free(Launcher *launcher)
{
    /* The reaper ends when its socket is closed. */
    vf_close_fd(&launcher->socket);
    if (launcher->listener >= 0) {
        stop_answering(launcher);
        close(launcher->listener);
    }
    while (launcher->reaper > 0 && waitpid(launcher->reaper, NULL, 0) < 0 && errno == EINTR)
        continue;

    g_mutex_clear(&launcher->lock);
    g_free(launcher);
}

bool vf_launcher_observes(const Launcher *launcher)
{
    return launcher->listener >= 0;
}

bool vf_launcher_is_reusable(const Launcher *launcher)
{
    return !launcher->is_broken && !launcher->reply.has_survivors;
}

static guint32 append_strings(GString *message, const char *const *strings)
{
    guint32 count = 0;
    for (; strings[count]; count++)
        g_string_append_len(message, strings[count], (gssize)strlen(strings[count]) + 1);
    return count;
}

static int start_command(void *self, const VfCommand *command, const int stdio[3])
{
    Launcher *launcher = self;
    ReaperRequest request = {.verb = REAPER_START, .memory_limit = command->memory_limit};
    g_autofree char *folder = command->cwd ? g_strdup(command->cwd) : g_get_current_dir();

    g_autoptr(GString) message = g_string_set_size(g_string_new(NULL), sizeof request);
    append_strings(message, (const char *[]){command->program, folder, NULL});
    request.argument_count = append_strings(message, command->argv);
    append_strings(message, command->envp ? command->envp : (const char *const *)environ);
    request.size = message->len - sizeof request;
    memcpy(message->str, &request, sizeof request);

    if (vf_send_message(launcher->socket, message->str, message->len, stdio, 3))
        return launcher->socket;
    launcher->is_broken = true;
    return -1;
}

static int finish_command(void *self, bool has_ended)
{
    Launcher *launcher = self;
    if (!has_ended) {
        ReaperRequest request = {.verb = REAPER_STOP};
        vf_send_message(launcher->socket, &request, sizeof request, NULL, 0);
    }

    /* If the reaper was killed, the kernel has killed the command with it. */
    if (!vf_receive_message(launcher->socket, &launcher->reply, sizeof launcher->reply, NULL, 0)) {
        launcher->is_broken = true;
        launcher->reply = (ReaperReply){.wait_status = W_EXITCODE(0, SIGKILL)};
    }

    errno = launcher->reply.start_failure;
    return launcher->reply.start_failure ? -1 : launcher->reply.wait_status;
}

VfOutput *vf_launcher_run(Launcher *launcher, const VfCommand *command,
                          NotificationHandler *handler, void *data, LaunchReport *report,
                          GError **error)
{
    g_mutex_lock(&launcher->lock);
    launcher->handler = handler;
    launcher->handler_data = data;
    launcher->last_id = 0;
    launcher->lost_notifications = 0;
    g_mutex_unlock(&launcher->lock);

    VfSpawner spawner = {.start = start_command, .finish = finish_command, .self = launcher};
    VfCommand through_reaper = *command;
    through_reaper.spawner = &spawner;
    launcher->reply = (ReaperReply){0};
    VfOutput *output = vf_process_run(&through_reaper, error);

    VF_LOCK_TO_END_OF_BLOCK(&launcher->lock);
    launcher->handler = NULL;
    report->reply = launcher->reply;
    report->lost_notifications = launcher->lost_notifications;
    return output;
}
