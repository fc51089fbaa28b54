/* The floor for a cold run: runs each line of its input as a command, one for each core at a time.
 * It stops the calls that verdictfs stops and fetches their paths, but keeps nothing. */
#include "../../src/trace/launcher.h"
#include "../../src/trace/syscalls.h"

#include "verdictfs/trace.h"

#include <stdio.h>
#include <sys/uio.h>

typedef struct {
    SyscallTable *syscalls;
    GAsyncQueue *lines;
    _Atomic bool has_failed;
} Batch;

typedef struct {
    const SyscallTable *syscalls;
    bool fetched_path;
} Run;

static void fetch_path(const struct seccomp_notif *notification, void *data)
{
    Run *run = data;
    const Syscall *call = vf_syscall_find(run->syscalls, &notification->data);
    if (!call || !call->path)
        return;

    char start[128];
    struct iovec ours = {.iov_base = start, .iov_len = sizeof start};
    struct iovec theirs = {.iov_base = (void *)(uintptr_t)notification->data.args[call->path - 1],
                           .iov_len = sizeof start};
    if (process_vm_readv((pid_t)notification->pid, &ours, 1, &theirs, 1, 0) > 0)
        run->fetched_path = true;
}

static bool run_line(const Batch *batch, Launcher *launcher, const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    VfCommand command = {.argv = (const char *const *)words};
    Run run = {.syscalls = batch->syscalls};
    LaunchReport report;
    g_autoptr(VfOutput) output =
        vf_launcher_run(launcher, &command, fetch_path, &run, &report, NULL);
    return output && run.fetched_path;
}

static void *run_lines(void *data)
{
    Batch *batch = data;
    Launcher *launcher = vf_launcher_new(/*observe=*/true);
    for (;;) {
        g_autofree char *line = g_async_queue_try_pop(batch->lines);
        if (!line)
            break;
        if (!launcher || !run_line(batch, launcher, line))
            batch->has_failed = true;
    }
    g_clear_pointer(&launcher, vf_launcher_free);
    return NULL;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    vf_reaper_main_if_asked(argv);

    Batch batch = {.syscalls = vf_syscall_table_new(), .lines = g_async_queue_new()};
    char line[BUFSIZ];
    while (fgets(line, sizeof line, stdin))
        g_async_queue_push(batch.lines, g_strdup(g_strchomp(line)));

    g_autoptr(GPtrArray) workers = g_ptr_array_new();
    while (workers->len < g_get_num_processors())
        g_ptr_array_add(workers, g_thread_new("worker", run_lines, &batch));
    for (guint i = 0; i < workers->len; i++)
        g_thread_join(workers->pdata[i]);

    if (batch.has_failed)
        g_printerr("null-observer: a command could not be started or observed\n");
    vf_syscall_table_free(batch.syscalls);
    g_async_queue_unref(batch.lines);
    return batch.has_failed;
}
