/* Starts a side once, under a trace, and decides whether its result follows from its inputs. */
#include "runner.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    VfRunner *runner;
    const VfJob *job;
    const char *scratch, *notes_path;
    VfTrace *trace;
} Run;

static GStrv environment_of(const Run *run)
{
    const char *memo = run->runner->folders.memo ? run->runner->folders.memo : run->scratch;
    GStrv environment = g_strdupv(run->job->tool->environment);
    environment = g_environ_setenv(environment, "TMPDIR", run->scratch, TRUE);
    environment = g_environ_setenv(environment, "VERDICTFS_NOTES", run->notes_path, TRUE);
    return g_environ_setenv(environment, "VERDICTFS_MEMO", memo, TRUE);
}

/* They were looked at when the job was planned, which may be a while ago. */
static void record_declared_inputs(const Run *run)
{
    const GPtrArray *parts = run->job->tool->parts;
    for (guint i = 0; i < parts->len; i++) {
        const VfInput *part = parts->pdata[i];
        if (part->base != VF_BASE_LABEL)
            vf_trace_read(run->trace, part->query, part->path);
    }
}

/* Where nothing can be observed, a driver's own word on what it read is better than none. */
static void record_noted_inputs(const Run *run, const GString *notes)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *object = vf_json_parse(arena, notes->str, notes->len, NULL);
    VF_JSON_EACH (input, vf_json_get(object, "inputs")) {
        const char *path = vf_json_string(arena, input);
        if (path && !g_str_has_prefix(path, VF_CASE_FOLDER "/"))
            vf_trace_read(run->trace, VF_QUERY_CONTENTS, path);
    }
}

static size_t stderr_limit(const VfJob *job)
{
    bool is_captured = vf_capture_of(job->fixture, job->config) & VF_CAPTURE_STDERR;
    return is_captured ? VF_CAPTURED_STDERR_LIMIT : VF_STDERR_LIMIT;
}

static VfOutput *run_command(const Run *run, bool observe, GError **error)
{
    if (!vf_write_case_files(run->job, run->scratch, error))
        return NULL;

    g_autofree char *stdin_path = NULL;
    if (!vf_prepare_stdin(run->job, run->scratch, run->trace, &stdin_path, error))
        return NULL;

    g_autofree char *workdir = vf_job_workdir(run->job, run->scratch);
    if (workdir && !vf_check_workdir(run->job, run->scratch, run->trace, error))
        return NULL;

    const VfConfig *config = run->job->fixture->config;
    g_auto(GStrv) argv = vf_command_words(run->job, run->scratch);
    g_auto(GStrv) environment = environment_of(run);
    VfCommand command = {
        .argv = (const char *const *)argv,
        .program = run->job->tool->program,
        .envp = (const char *const *)environment,
        .cwd = workdir ? workdir : config->folder,
        .stdin_path = stdin_path,
        .timeout = vf_job_timeout(run->job),
        .memory_limit = run->job->config->memory,
        .stdout_limit = VF_OUTPUT_LIMIT,
        .stderr_limit = stderr_limit(run->job),
        .checks_memory = true,
        .cancel_fd = run->runner->cancel_fd,
    };
    return vf_trace_run(run->trace, &command, observe, error);
}

static VfResult *read_result(const Run *run, VfOutput *output)
{
    g_autoptr(GString) notes = vf_read_file(run->notes_path, VF_OUTPUT_LIMIT, NULL);
    if (!notes && errno != ENOENT)
        return vf_result_failure(VF_FAILURE_UNREADABLE_NOTES, "wrote notes that can't be read: %s",
                                 g_strerror(errno));

    vf_mask_case_folder(run->job, run->scratch, output->out);
    vf_mask_case_folder(run->job, run->scratch, output->err);
    vf_mask_case_folder(run->job, run->scratch, notes);

    VfResult *result = vf_result_new();
    EndedRun ended = {
        .output = output,
        .notes = notes,
        .scratch = run->scratch,
        .all_exited = vf_trace_saw_all_exit(run->trace),
    };
    vf_read_outcome(result, run->job, &ended);
    return result;
}

static bool has_opened_fixture(const Run *run)
{
    /* We have read it for the side. */
    if (vf_side_has_variable(run->job->config, VF_VAR_DIRECTIVE))
        return true;

    if (run->job->fixture->test_case)
        return vf_has_opened_case(run->job, run->trace, run->scratch);

    const GPtrArray *files = run->job->source.files;
    for (guint i = 0; i < files->len; i++)
        if (vf_trace_has_opened(run->trace, ((const VfInput *)files->pdata[i])->path))
            return true;
    return false;
}

static void note_server(VfResult *result, const char *server, bool has_failed)
{
    vf_result_remark(result, "It connected to %s. What a server reads for it is no input.", server);
    if (has_failed)
        result->cache_policy = VF_TRANSIENT;
}

static void apply_report(const Run *run, const VfTraceReport *report, const VfOutput *output,
                         VfResult *result)
{
    result->observed = !report->unobserved;
    result->has_written = report->has_written;
    result->overwrote_inputs = report->overwritten_input != NULL;
    result->changed_input = g_strdup(report->changed_input);
    result->fixture_unread = result->observed && !report->server && !has_opened_fixture(run);

    /* What was run unobserved is stored only where we could do no better. */
    if (!vf_runner_observes(run->runner))
        vf_result_remark(result,
                         "Its inputs could not be observed here, so only declared inputs count.");
    else if (report->unobserved)
        vf_result_mark_transient(result, "The run is unobserved: %s.", report->unobserved);

    if (report->overwritten_input)
        vf_result_mark_transient(result, "It depends on %s, and left that changed.",
                                 report->overwritten_input);
    if (report->busy_folder)
        vf_result_mark_transient(result, "The names in %s changed while it ran.",
                                 report->busy_folder);
    if (report->disk_was_full)
        vf_result_mark_transient(result, "A disk that it wrote to was full.");
    if (report->server)
        note_server(result, report->server, !vf_output_succeeded(output));
}

static void collect_inputs(const Run *run, VfResult *result)
{
    const VfJob *job = run->job;
    VfRunContext context = {
        .command = job->config->command,
        .environment = job->tool->environment,
        .own_files = job->source.files,
        .output = result->text,
    };
    vf_trace_collect_inputs(run->trace, &context, result->inputs[VF_PROJECT_INPUTS],
                            result->inputs[VF_SYSTEM_INPUTS]);
}

static Attempt run_traced(const Run *run, bool observe)
{
    g_autoptr(GError) error = NULL;
    record_declared_inputs(run);
    g_autoptr(VfOutput) output = run_command(run, observe, &error);
    if (!output) {
        VfResult *failure =
            vf_result_failure(VF_FAILURE_NOT_STARTED, "could not start: %s", error->message);
        return (Attempt){.result = failure};
    }

    VfResult *result = read_result(run, output);
    if (!observe)
        record_noted_inputs(run, result->notes);
    const VfTraceReport *report = vf_trace_finish(run->trace);
    apply_report(run, report, output, result);
    collect_inputs(run, result);

    /* At a time-out or a flood, it is we who kill its processes. */
    bool ended_by_itself = output->ending == VF_EXITED || output->ending == VF_SIGNALLED;
    if (output->ending == VF_CANCELLED)
        return (Attempt){.result = result};
    return (Attempt){
        .result = result,
        .raced_path = g_strdup(report->raced_path),
        .writes_raced_path = report->writes_raced_path,
        .was_suspended = output->was_suspended,
        .was_interrupted = ended_by_itself && report->was_interrupted,
        .process_was_killed = ended_by_itself && report->process_was_killed,
    };
}

static bool was_fixture_written_by_runs(VfRunner *runner, const VfJob *job, VfWriteTime since)
{
    const GPtrArray *files = job->source.files;
    for (guint i = 0; i < files->len; i++)
        if (vf_input_was_written(runner->tracer, job->fixture->config->folder, files->pdata[i],
                                 since))
            return true;
    return false;
}

static bool has_source_changed(VfRunner *runner, const VfJob *job, VfWriteTime since)
{
    /* New times on the same contents are an edit that was undone, unless a side has touched it. */
    g_auto(VfSource) source = vf_source_read(runner, job->fixture);
    if (!vf_hash_equal(source.state, job->source.state))
        return true;
    return !vf_hash_equal(source.stamp, job->source.stamp) &&
           !was_fixture_written_by_runs(runner, job, since);
}

/* NULL if all that makes up the job's key is as it was when the job was planned. */
static const char *find_change_in_key(VfRunner *runner, const VfJob *job, VfWriteTime since)
{
    bool has_source_on_disk = job->kind == VF_JOB_SIDE && !job->fixture->test_case;
    if (has_source_on_disk && has_source_changed(runner, job, since))
        return job->fixture->local_path;

    vf_disk_refresh(runner->disk);
    VfTool *tool = vf_tool_get(runner, job->fixture, job->config);
    bool is_same_tool = vf_hash_equal(tool->key, job->tool->key);
    vf_tool_unref(tool);
    return is_same_tool ? NULL : "its program or a declared input";
}

static void share_inputs(VfResult *result, VfInputGroup group, GPtrArray *inputs)
{
    g_ptr_array_unref(result->inputs[group]);
    result->inputs[group] = g_ptr_array_ref(inputs);
}

Attempt vf_attempt_run(VfRunner *runner, const VfJob *job, bool observe)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *scratch = vf_scratch_new(runner, &error);
    if (!scratch) {
        VfResult *failure =
            vf_result_failure(VF_FAILURE_NOT_STARTED, "could not start: %s", error->message);
        return (Attempt){.result = failure};
    }

    VfWriteTime started = vf_tracer_now(runner->tracer);
    g_autofree char *notes_path = g_strconcat(scratch, ".notes", NULL);
    g_autoptr(VfTrace) trace = vf_trace_new(runner->tracer, job->fixture->config->folder, scratch);
    Run run = {
        .runner = runner, .job = job, .scratch = scratch, .notes_path = notes_path, .trace = trace};
    Attempt attempt = run_traced(&run, observe);
    unlink(notes_path);
    vf_remove_case_files(job, scratch);
    vf_scratch_give_back(runner, scratch);

    VfResult *result = attempt.result;
    result->started = started;
    if (!result->changed_input)
        result->changed_input = g_strdup(find_change_in_key(runner, job, job->source.read_at));
    share_inputs(result, VF_OWN_FILES, job->source.files);
    share_inputs(result, VF_TOOL_PARTS, job->tool->parts);
    return attempt;
}

void vf_attempt_clear(Attempt *attempt)
{
    g_clear_pointer(&attempt->result, vf_result_unref);
    g_clear_pointer(&attempt->raced_path, g_free);
}
