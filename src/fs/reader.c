/* Who is behind a request, and whether they still want the answer. */
#include "internal.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static guint64 status_field(const char *status, const char *name, int base)
{
    const char *line = status ? strstr(status, name) : NULL;
    return line ? g_ascii_strtoull(line + strlen(name), NULL, base) : 0;
}

static char *status_of(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", pid);
    GString *status = vf_read_file(path, G_MAXINT, NULL);
    return status ? g_string_free(status, FALSE) : NULL;
}

/* Programs don't expect stat or open to fail because a child ended or the window was resized. */
static bool has_only_harmless_signals(pid_t pid)
{
    static const int HARMLESS[] = {SIGCHLD, SIGWINCH, SIGURG, SIGPROF, SIGCONT, SIGTSTP, SIGSTOP};
    g_autofree char *status = status_of(pid);
    guint64 pending = status_field(status, "\nSigPnd:", 16) | status_field(status, "\nShdPnd:", 16);
    pending &= ~status_field(status, "\nSigBlk:", 16);
    guint64 serious = pending;
    for (size_t i = 0; i < G_N_ELEMENTS(HARMLESS); i++)
        serious &= ~(1ULL << (HARMLESS[i] - 1));
    return pending && !serious;
}

bool vf_reader_gave_up(void *data)
{
    Reader *reader = data;
    if (fuse_session_exited(reader->mount->session))
        reader->failure = ENOTCONN;
    else if (fuse_req_interrupted(reader->request) &&
             !has_only_harmless_signals(fuse_req_ctx(reader->request)->pid))
        reader->failure = EINTR;
    return reader->failure;
}

bool vf_is_own_thread(const VfMount *mount, fuse_req_t request)
{
    return tgkill(mount->pid, fuse_req_ctx(request)->pid, 0) == 0;
}

bool vf_is_own_side(const VfMount *mount, fuse_req_t request)
{
    pid_t pid = fuse_req_ctx(request)->pid;
    while (pid > 1 && pid != mount->pid) {
        g_autofree char *status = status_of(pid);
        pid = (pid_t)status_field(status, "\nPPid:", 10);
    }
    return pid == mount->pid;
}
