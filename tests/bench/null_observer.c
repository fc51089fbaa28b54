/* The floor for a cold run: runs each line of its input as a command, one for each core at a time.
 * It stops the calls that verdictfs stops and fetches their paths, but keeps nothing. */
#include "../../src/run/filter.h"

#include <stdio.h>
#include <sys/uio.h>

typedef struct {
    Filter *filter;
    GAsyncQueue *lines;
    _Atomic bool has_failed;
} Batch;

typedef struct {
    const Filter *filter;
    bool fetched_path;
} Run;

static void fetch_path(const struct seccomp_notif *request, void *data)
{
    Run *run = data;
    const Call *call = vf_filter_call(run->filter, &request->data);
    if (!call || !call->path)
        return;
    char start[128];
    struct iovec ours = {start, sizeof start};
    struct iovec theirs = {(void *)(uintptr_t)request->data.args[call->path - 1], sizeof start};
    run->fetched_path |= process_vm_readv((pid_t)request->pid, &ours, 1, &theirs, 1, 0) > 0;
}

static bool run_line(const Filter *filter, VfLauncher *launcher, const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    VfCommand command = {.argv = (const char *const *)words, .launcher = launcher};
    Run run = {filter};
    vf_launcher_set_witness(launcher, fetch_path, &run);
    g_autoptr(VfOutput) output = vf_process_run(&command, NULL);
    vf_launcher_set_witness(launcher, NULL, NULL);
    return output && run.fetched_path;
}

static void *run_lines(void *data)
{
    Batch *batch = data;
    VfLauncher *launcher = vf_launcher_new(&batch->filter->program, batch->filter->pass);
    for (char *line; (line = g_async_queue_try_pop(batch->lines)); g_free(line))
        if (!launcher || !run_line(batch->filter, launcher, line))
            batch->has_failed = true;
    g_clear_pointer(&launcher, vf_launcher_free);
    return NULL;
}

int main(void)
{
    Batch batch = {vf_filter_new(), g_async_queue_new()};
    for (char line[BUFSIZ]; fgets(line, sizeof line, stdin);)
        g_async_queue_push(batch.lines, g_strdup(g_strchomp(line)));
    g_autoptr(GPtrArray) workers = g_ptr_array_new();
    while (batch.filter && workers->len < g_get_num_processors())
        g_ptr_array_add(workers, g_thread_new("worker", run_lines, &batch));
    for (guint i = 0; i < workers->len; i++)
        g_thread_join(workers->pdata[i]);
    bool has_failed = !batch.filter || batch.has_failed;
    if (has_failed)
        g_printerr("null-observer: a command could not be started or observed\n");
    vf_filter_free(batch.filter);
    g_async_queue_unref(batch.lines);
    return has_failed;
}
