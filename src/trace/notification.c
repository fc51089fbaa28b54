/* Decodes a stopped system call, and passes it on to be recorded. */
#include "internal.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <signal.h>

typedef struct {
    VfTrace *trace;
    const Syscall *syscall;
    const struct seccomp_data *data;
} Call;

static guint64 argument(const Call *call, int position)
{
    return position ? call->data->args[position - 1] : 0;
}

static guint64 flags_of(const Call *call)
{
    return argument(call, call->syscall->flags);
}

static bool follows_link(const Call *call)
{
    return !call->syscall->no_follow && !(flags_of(call) & AT_SYMLINK_NOFOLLOW);
}

static int dirfd_at(const Call *call, int position)
{
    return position ? (int)argument(call, position) : AT_FDCWD;
}

/* NULL if the path is empty, so that the call fails or means its descriptor. */
static char *path_at(const Call *call, int dirfd_position, int path_position)
{
    guint64 address = argument(call, path_position);
    g_autofree char *name = address ? vf_tracee_string(call->trace, address) : NULL;
    if (!name || !*name)
        return NULL;
    return vf_tracee_path(call->trace, dirfd_at(call, dirfd_position), name);
}

static char *path_of(const Call *call)
{
    return path_at(call, call->syscall->dirfd, call->syscall->path);
}

static char *new_path_of(const Call *call)
{
    return path_at(call, call->syscall->new_dirfd, call->syscall->new_path);
}

static char *path_of_descriptor(const Call *call)
{
    if (!call->syscall->dirfd)
        return NULL;
    return vf_tracee_path(call->trace, dirfd_at(call, call->syscall->dirfd), "");
}

static void open_path(const Call *call, guint64 flags)
{
    g_autofree char *path = path_of(call);
    if (path)
        vf_record_open(call->trace, path, flags);
}

static void on_open(const Call *call)
{
    open_path(call, flags_of(call));
}

static void on_creat(const Call *call)
{
    open_path(call, O_WRONLY | O_CREAT | O_TRUNC);
}

static void on_open_how(const Call *call)
{
    struct open_how how;
    if (!vf_tracee_read(call->trace, flags_of(call), &how, sizeof how))
        return;

    if (how.resolve & RESOLVE_IN_ROOT) {
        vf_trace_set_unobserved(call->trace, "it opened a file under a root of its own");
        return;
    }

    /* With such rules, whether the call works depends on each link on the way. */
    g_autofree char *path = how.resolve ? path_of(call) : NULL;
    Access *access = path ? vf_record_read(call->trace, VF_QUERY_EXISTENCE, path) : NULL;
    if (access)
        vf_record_links(call->trace, access, path);
    open_path(call, how.flags);
}

static void read_path(const Call *call, VfQuery query)
{
    g_autofree char *path = path_of(call);
    if (path && follows_link(call))
        vf_record_read(call->trace, query, path);
    else if (path)
        vf_record_read_no_follow(call->trace, query, path);
}

static void on_stat(const Call *call)
{
    read_path(call, VF_QUERY_STATUS);
}

static void on_probe(const Call *call)
{
    read_path(call, VF_QUERY_EXISTENCE);
}

static void on_readlink(const Call *call)
{
    g_autofree char *path = path_of(call);
    if (path)
        vf_record_read(call->trace, VF_QUERY_LINK, path);
}

static void on_exec(const Call *call)
{
    g_autofree char *path = path_of(call);
    if (!path)
        path = path_of_descriptor(call);
    if (path)
        vf_record_exec(call->trace, path);
}

static void on_chdir(const Call *call)
{
    open_path(call, O_RDONLY | O_DIRECTORY);
    call->trace->has_changed_folder = true;
}

static void on_list(const Call *call)
{
    g_autofree char *path = path_of_descriptor(call);
    if (path)
        vf_record_read(call->trace, VF_QUERY_LISTING, path);
}

static void on_truncate(const Call *call)
{
    open_path(call, O_WRONLY | O_APPEND);
}

static void on_set_metadata(const Call *call)
{
    g_autofree char *path = path_of(call);
    if (path) {
        vf_record_edit(call->trace, path, follows_link(call));
        return;
    }

    g_autofree char *open_file = path_of_descriptor(call);
    if (open_file)
        vf_record_edit_of_open_file(call->trace, open_file);
}

static void on_make(const Call *call)
{
    g_autofree char *path = path_of(call);
    if (path)
        vf_record_make(call->trace, path);
}

static void on_remove(const Call *call)
{
    g_autofree char *path = path_of(call);
    if (path)
        vf_record_remove(call->trace, path);
}

static void on_rename(const Call *call)
{
    g_autofree char *from = path_of(call);
    g_autofree char *to = new_path_of(call);
    if (from && to)
        vf_record_rename(call->trace, from, to, flags_of(call));
}

static void on_hard_link(const Call *call)
{
    g_autofree char *from = path_of(call);
    if (!from)
        from = path_of_descriptor(call);

    g_autofree char *to = new_path_of(call);
    if (from && to)
        vf_record_hard_link(call->trace, from, to, flags_of(call) & AT_SYMLINK_FOLLOW);
}

static void on_bind(const Call *call)
{
    vf_record_bind(call->trace, argument(call, 2), argument(call, 3));
}

static void on_connect(const Call *call)
{
    vf_record_connect(call->trace, argument(call, 2), argument(call, 3));
}

static void on_sigaction(const Call *call)
{
    /* A 32-bit program's action has another layout. */
    bool is_native = vf_syscall_is_native(call->trace->tracer->syscalls, call->data);
    vf_record_sigaction(call->trace, (int)argument(call, 1), is_native ? argument(call, 2) : 0);
}

static void on_exit_thread(const Call *call)
{
    vf_record_exit(call->trace, call->trace->caller, /*is_whole_process=*/false);
}

static void on_exit_process(const Call *call)
{
    vf_record_exit(call->trace, call->trace->caller, /*is_whole_process=*/true);
}

static void on_send_signal(const Call *call)
{
    vf_record_signal_sent(call->trace, (int)flags_of(call));
}

static void on_set_timer(const Call *call)
{
    vf_record_timer(call->trace);
}

static void on_kill(const Call *call)
{
    on_send_signal(call);

    pid_t victim = (pid_t)argument(call, 1);
    if (victim > 0 && flags_of(call) == SIGKILL)
        vf_record_kill(call->trace, victim);
}

static void on_unfollowable(const Call *call)
{
    vf_trace_set_unobserved(call->trace, "it called %s, after which we can't follow its paths",
                            call->syscall->name);
}

static void (*const HANDLERS[SYSCALL_KIND_COUNT])(const Call *) = {
    [SYSCALL_OPEN] = on_open,
    [SYSCALL_OPEN_HOW] = on_open_how,
    [SYSCALL_CREAT] = on_creat,
    [SYSCALL_STAT] = on_stat,
    [SYSCALL_PROBE] = on_probe,
    [SYSCALL_READLINK] = on_readlink,
    [SYSCALL_EXEC] = on_exec,
    [SYSCALL_CHDIR] = on_chdir,
    [SYSCALL_LIST] = on_list,
    [SYSCALL_TRUNCATE] = on_truncate,
    [SYSCALL_SET_METADATA] = on_set_metadata,
    [SYSCALL_MAKE] = on_make,
    [SYSCALL_REMOVE] = on_remove,
    [SYSCALL_RENAME] = on_rename,
    [SYSCALL_HARD_LINK] = on_hard_link,
    [SYSCALL_BIND] = on_bind,
    [SYSCALL_CONNECT] = on_connect,
    [SYSCALL_SIGACTION] = on_sigaction,
    [SYSCALL_EXIT_THREAD] = on_exit_thread,
    [SYSCALL_EXIT_PROCESS] = on_exit_process,
    [SYSCALL_KILL] = on_kill,
    [SYSCALL_SEND_SIGNAL] = on_send_signal,
    [SYSCALL_SET_TIMER] = on_set_timer,
    [SYSCALL_UNFOLLOWABLE] = on_unfollowable,
};

void vf_handle_notification(const struct seccomp_notif *notification, void *data)
{
    VfTrace *trace = data;
    const Syscall *syscall = vf_syscall_find(trace->tracer->syscalls, &notification->data);
    if (!syscall) {
        vf_trace_set_unobserved(trace, "it made a system call that we can't read");
        return;
    }

    if (syscall->kind == SYSCALL_EXEC)
        trace->has_started = true;
    if (!trace->has_started)
        return;

    trace->caller = (pid_t)notification->pid;
    vf_record_caller(trace);
    vf_check_doubtful_exec(trace);

    Call call = {.trace = trace, .syscall = syscall, .data = &notification->data};
    if (HANDLERS[syscall->kind])
        HANDLERS[syscall->kind](&call);
}
