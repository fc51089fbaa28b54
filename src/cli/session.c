/* An engine for one command, which a signal ends tidily. */
#include "cli.h"

#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

static sigset_t ending_signals(void)
{
    static const int ENDING[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(ENDING); i++) {
        struct sigaction action;
        if (sigaction(ENDING[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, ENDING[i]);
    }
    return signals;
}

static void *await_signal(void *data)
{
    Session *session = data;
    sigset_t signals = ending_signals();
    VF_AUTO_FD int fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    struct pollfd sources[] = {{fd, POLLIN}, {session->stop_fd, POLLIN}};
    while (poll(sources, G_N_ELEMENTS(sources), -1) < 0)
        continue;
    struct signalfd_siginfo info;
    if (read(fd, &info, sizeof info) == sizeof info) {
        session->signal = (int)info.ssi_signo;
        vf_engine_cancel(session->engine);
        /* If winding down takes too long, a second signal ends us at once. */
        pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
        poll(sources + 1, 1, -1);
    }
    return NULL;
}

VfEngine *vf_open_engine(const char *corpus, const Options *options, bool is_live, GError **error)
{
    return vf_engine_open(&(VfEngineOptions){corpus, options->cache,
                                             (const char *const *)options->read_caches,
                                             options->jobs, is_live},
                          error);
}

bool vf_session_open(Session *session, const Options *options, GError **error)
{
    sigset_t signals = ending_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    session->options = options;
    session->corpus = vf_find_corpus(session, options);
    session->engine = vf_open_engine(session->corpus, options, session->is_live, error);
    if (!session->engine)
        return false;
    session->stop_fd = eventfd(0, EFD_CLOEXEC);
    session->signal_thread = g_thread_new("signals", await_signal, session);
    return vf_select_fixtures(session, error) &&
           (!session->builds || vf_build_sides(session, error));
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
    sigset_t signals = ending_signals();
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    if (session->signal)
        raise(session->signal);
}
