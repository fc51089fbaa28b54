/* The engine and the fixtures of one command. A signal cancels the engine, so that we can clean up
 * before we die of it. */
#include "cli.h"

#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* Those that our parent has not told us to ignore, as nohup does. */
static sigset_t interrupt_signals(void)
{
    static const int INTERRUPTS[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(INTERRUPTS); i++) {
        struct sigaction action;
        if (sigaction(INTERRUPTS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, INTERRUPTS[i]);
    }
    return signals;
}

static void *await_signal(void *data)
{
    Session *session = data;
    sigset_t signals = interrupt_signals();
    VF_AUTO_FD int fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    struct pollfd stop = {.fd = session->stop_fd, .events = POLLIN};
    struct pollfd sources[] = {{.fd = fd, .events = POLLIN}, stop};
    int ready;
    do {
        ready = poll(sources, G_N_ELEMENTS(sources), -1);
    } while (ready < 0);

    struct signalfd_siginfo info;
    if (read(fd, &info, sizeof info) != sizeof info)
        return NULL;
    session->signal = (int)info.ssi_signo;
    vf_engine_cancel(session->engine);

    /* If cleaning up takes too long, a second signal reaches this thread and ends us at once. */
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    poll(&stop, 1, -1);
    return NULL;
}

VfEngine *vf_open_engine(const char *corpus, const Options *options, bool is_live, GError **error)
{
    VfEngineOptions engine_options = {
        .corpus = corpus,
        .overrides = options->overrides,
        .cache = options->cache,
        .read_caches = (const char *const *)options->read_caches,
        .jobs = options->jobs,
        .live = is_live,
    };
    return vf_engine_open(&engine_options, error);
}

bool vf_session_open(Session *session, const Options *options, GError **error)
{
    /* Before the engine starts its threads, which inherit the mask. */
    sigset_t signals = interrupt_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    session->options = options;
    session->corpus = vf_find_corpus(session, options);
    session->engine = vf_open_engine(session->corpus, options, session->is_live, error);
    if (!session->engine)
        return false;

    session->stop_fd = eventfd(0, EFD_CLOEXEC);
    session->signal_thread = g_thread_new("signals", await_signal, session);

    if (!vf_select_fixtures(session, error))
        return false;
    if (session->builds)
        return vf_build_sides(session, error);
    return true;
}

void vf_session_close(Session *session)
{
    if (session->signal_thread) {
        eventfd_write(session->stop_fd, 1);
        g_thread_join(session->signal_thread);
        close(session->stop_fd);
    }

    g_clear_pointer(&session->listing, vf_listing_free);
    g_clear_pointer(&session->paths, g_ptr_array_unref);
    g_clear_pointer(&session->engine, vf_engine_close);
    g_free(session->corpus);
    vf_flush();

    /* Dying of the signal tells a shell that we were interrupted, so that it stops its script too.
     */
    sigset_t signals = interrupt_signals();
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    if (session->signal)
        raise(session->signal);
}
