/* The life of a trace, and which paths it cares about. */
#include "internal.h"

#include <fcntl.h>
#include <stdlib.h>

/* Each JVM keeps its counters in a file there, and opens those of all the others. */
#define JVM_COUNTERS_PREFIX "/tmp/hsperfdata_"

static GHashTable *new_path_table(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

VfTrace *vf_trace_new(VfTracer *tracer, const char *work, const char *scratch)
{
    VfTrace *trace = g_new0(VfTrace, 1);
    trace->tracer = tracer;
    trace->work = work;
    trace->scratch = scratch;
    trace->real_work = realpath(work, NULL);
    if (!trace->real_work)
        trace->real_work = g_strdup(work);

    for (int query = 0; query < VF_QUERY_COUNT; query++)
        trace->accesses[query] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    trace->read_keys = new_path_table(NULL);
    trace->opened = new_path_table(NULL);
    trace->writes = new_path_table(g_free);
    trace->folder_links = new_path_table(g_free);
    trace->bound_sockets = new_path_table(NULL);
    trace->threads = g_hash_table_new(NULL, NULL);
    trace->doubtful_execs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    trace->logged = vf_logged_run_begin(tracer->write_log);
    return trace;
}

static void clear_report(VfTraceReport *report)
{
    g_free(report->unobserved);
    g_free(report->changed_input);
    g_free(report->busy_folder);
    g_free(report->overwritten_input);
    g_free(report->raced_path);
    g_free(report->server);
}

void vf_trace_free(VfTrace *trace)
{
    g_clear_pointer(&trace->logged, vf_logged_run_end);
    for (int query = 0; query < VF_QUERY_COUNT; query++)
        g_hash_table_unref(trace->accesses[query]);
    g_hash_table_unref(trace->read_keys);
    g_hash_table_unref(trace->opened);
    g_hash_table_unref(trace->writes);
    g_hash_table_unref(trace->folder_links);
    g_hash_table_unref(trace->bound_sockets);
    g_hash_table_unref(trace->threads);
    g_hash_table_unref(trace->doubtful_execs);

    clear_report(&trace->report);
    g_free(trace->real_work);
    g_free(trace);
}

void vf_trace_set_unobserved(VfTrace *trace, const char *format, ...)
{
    if (trace->report.unobserved)
        return;

    va_list arguments;
    va_start(arguments, format);
    trace->report.unobserved = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

bool vf_trace_has_written(const VfTrace *trace)
{
    return g_hash_table_size(trace->writes) > 0;
}

/* By prefix, since the file for the run's notes is the scratch folder's name and a suffix. */
bool vf_trace_is_in_scratch(const VfTrace *trace, const char *real_path)
{
    return g_str_has_prefix(real_path, trace->scratch);
}

bool vf_trace_ignores(const VfTrace *trace, const char *real_path)
{
    if (vf_path_below(real_path, "/proc") || vf_path_below(real_path, "/sys"))
        return true;
    if (vf_path_below(real_path, "/dev") && !vf_path_below(real_path, "/dev/shm"))
        return true;
    if (g_str_has_prefix(real_path, JVM_COUNTERS_PREFIX))
        return true;

    const char *memo = trace->tracer->folders->memo;
    return vf_trace_is_in_scratch(trace, real_path) || (memo && vf_path_below(real_path, memo));
}

static void report_signals(VfTrace *trace, const LaunchReport *launch)
{
    guint vanished = vf_count_vanished_processes(trace, &launch->reply);
    trace->report.process_was_killed = vanished > 0;

    /* A process that is killed in a stopped call takes its notification with it, too. */
    guint64 killed = (guint64)vanished + trace->own_kills + launch->reply.leftover_count;
    trace->report.was_interrupted =
        launch->lost_notifications > killed && vf_can_be_interrupted(trace);
}

VfOutput *vf_trace_run(VfTrace *trace, const VfCommand *command, bool observe, GError **error)
{
    Launcher *launcher = vf_tracer_take_launcher(trace->tracer, observe);
    if (!launcher) {
        vf_fail_errno(error, "%s: no process can be started for it", command->argv[0]);
        return NULL;
    }

    trace->has_changed_folder = g_strcmp0(command->cwd, trace->work) != 0;
    bool is_observed = vf_launcher_observes(launcher);
    if (!is_observed) {
        vf_trace_set_unobserved(trace, "it ran without the observer");
        vf_record_exec(trace, command->program);
    }

    LaunchReport launch;
    VfOutput *output =
        vf_launcher_run(launcher, command, vf_handle_notification, trace, &launch, error);
    vf_tracer_return_launcher(trace->tracer, launcher);
    trace->caller = 0;

    report_signals(trace, &launch);
    if (output && output->ending == VF_SIGNALLED)
        trace->report.process_was_killed = true;
    if (launch.reply.leftover_count > 0)
        vf_remove_dead_sockets(trace);
    return output;
}

void vf_trace_read(VfTrace *trace, VfQuery query, const char *path)
{
    vf_record_read(trace, query, path);
}

bool vf_trace_saw_all_exit(const VfTrace *trace)
{
    return !trace->report.unobserved && !trace->report.process_was_killed && trace->own_kills == 0;
}

void vf_trace_open(VfTrace *trace, const char *path)
{
    vf_record_open(trace, path, O_RDONLY);
}

bool vf_trace_has_opened(VfTrace *trace, const char *path)
{
    g_autofree char *absolute = vf_path_from(trace->real_work, path);
    if (g_hash_table_contains(trace->opened, absolute))
        return true;

    g_autofree char *real_path = realpath(absolute, NULL);
    return real_path && g_hash_table_contains(trace->opened, real_path);
}
