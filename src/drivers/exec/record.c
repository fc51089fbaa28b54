#include "record.h"

#include "crash.h"
#include "merge.h"

#include <string.h>
#include <sys/wait.h>

/* In the order in which the record has them. */
static const char *const FIELDS[] = {"transcript", "end", "failure", "trap", "world", "live", NULL};
static const char *const END_KINDS[] = {"success", "error", "trap", "exhaustion", "exit", NULL};

void vf_record_put_null(VfJsonWriter *writer, const char *key)
{
    vf_json_member(writer, key, NULL);
}

void vf_record_put_end(VfJsonWriter *writer, const char *kind, int exit_status,
                       const char *resource)
{
    vf_json_key(writer, "end");
    vf_json_open(writer, '{');
    vf_json_member(writer, "kind", kind);
    vf_json_member(writer, "resource", resource);
    if (exit_status == VF_NO_EXIT_STATUS)
        vf_record_put_null(writer, "status");
    else
        vf_json_member_int(writer, "status", exit_status);
    vf_json_close(writer, '}');
}

static void put_transcript(VfJsonWriter *writer, const VfRun *run)
{
    vf_json_key(writer, "transcript");
    vf_json_open(writer, '{');
    vf_put_stream(writer, "stdout", run->out);
    vf_put_stream(writer, "stderr", run->err);
    if (run->is_cut) {
        vf_json_key(writer, "cut");
        vf_json_put_bool(writer, true);
    }
    vf_json_close(writer, '}');
}

static void put_signal_as_trap(VfJsonWriter *writer, int number)
{
    g_autofree char *code = vf_signal_name(number);

    vf_json_key(writer, "trap");
    vf_json_open(writer, '{');
    vf_json_member(writer, "code", code);
    vf_json_member(writer, "message", sigdescr_np(number));
    vf_record_put_null(writer, "frames");
    vf_record_put_null(writer, "dropped");
    vf_json_close(writer, '}');
}

static void put_end_and_trap(VfJsonWriter *writer, const VfRun *run)
{
    int wait_status = run->status;
    if (run->timed_out) {
        vf_record_put_end(writer, "exhaustion", VF_NO_EXIT_STATUS, "time");
        vf_record_put_null(writer, "trap");
    } else if (WIFEXITED(wait_status)) {
        int exit_status = WEXITSTATUS(wait_status);
        vf_record_put_end(writer, exit_status == 0 ? "success" : "exit", exit_status, NULL);
        vf_record_put_null(writer, "trap");
    } else {
        vf_record_put_end(writer, "trap", VF_NO_EXIT_STATUS, NULL);
        put_signal_as_trap(writer, WTERMSIG(wait_status));
    }
}

static bool put_world(VfJsonWriter *writer, const VfExecJob *job, const VfRun *run, GError **error)
{
    g_autofree char *work_dir = vf_work_dir_path(job->scratch);
    VfScratch scratch = vf_driver_scratch(job->scratch);
    scratch.records_modes = job->record_version >= 2;

    vf_json_key(writer, "world");
    vf_json_open(writer, '{');
    vf_json_key(writer, "files");
    if (!vf_put_files(writer, work_dir, scratch, error))
        return false;
    vf_json_member_int(writer, "input_consumed", run->input_consumed);
    vf_record_put_null(writer, "clock_reads");
    vf_json_close(writer, '}');
    return true;
}

/* Returns what is wrong with the report, or NULL. */
static const char *validate_report(VfArena *arena, const VfJson *layer)
{
    if (layer->type != VF_JSON_OBJECT)
        return "it must be a JSON object";

    const VfJson *end = vf_json_get(layer, "end");
    if (!end)
        return NULL;
    const char *kind = vf_json_string(arena, vf_json_get(end, "kind"));
    if (!kind || !g_strv_contains(END_KINDS, kind))
        return "end.kind must be success, error, trap, exhaustion or exit";
    return NULL;
}

static bool add_layer(VfArena *arena, VfList *layers, const GString *text, GError **error)
{
    /* The parsed value points into its text. */
    const char *copy = vf_arena_strndup(arena, text->str, text->len);
    const VfJson *layer = vf_json_parse(arena, copy, text->len, error);
    if (!layer)
        return false;

    vf_list_push(arena, layers, layer);
    return true;
}

/* The first layer has every field of the record, with null for what only a runtime can know. */
static bool add_observations(VfArena *arena, VfList *layers, const VfExecJob *job, const VfRun *run,
                             GError **error)
{
    g_autoptr(GString) text = g_string_new("");
    VfJsonWriter writer = {.out = text, .compact = true};

    vf_json_open(&writer, '{');
    put_transcript(&writer, run);
    vf_record_put_null(&writer, "failure");
    put_end_and_trap(&writer, run);
    if (!put_world(&writer, job, run, error))
        return false;
    vf_record_put_null(&writer, "live");
    vf_json_close(&writer, '}');

    return add_layer(arena, layers, text, error);
}

static bool add_engine_report(VfArena *arena, VfList *layers, const VfExecJob *job,
                              const VfRun *run, GError **error)
{
    if (!vf_has_report(job))
        return true;

    const char *path = vf_arena_printf(arena, "%s/" VF_REPORT_NAME, job->scratch);
    g_autoptr(GString) text = vf_read_file(path, VF_MAX_WRITTEN, error);
    if (!text)
        return false;
    vf_hide_scratch_path(text, vf_driver_scratch(job->scratch));
    if (!add_layer(arena, layers, text, error))
        return false;

    const VfJson *report = layers->at[layers->len - 1];
    const char *problem = validate_report(arena, report);
    if (problem)
        return vf_fail(error, "%s", problem);

    g_autoptr(GString) crash = vf_crash_layer(arena, report, run->status, job->record_version);
    return !crash || add_layer(arena, layers, crash, error);
}

void vf_hide_source_folder(GString *record, const char *fixture)
{
    g_autofree char *path = g_canonicalize_filename(fixture, NULL);
    size_t folder_length = basename(path) - path;
    bool is_root = folder_length <= 1;
    if (is_root)
        return;

    /* The record is JSON, so look for the folder as a string spells it, without the quotes. */
    g_autoptr(GString) quoted = g_string_new("");
    vf_json_quote(quoted, path, folder_length);
    g_autofree char *escaped = g_strndup(quoted->str + 1, quoted->len - 2);
    g_string_replace(record, escaped, "$SOURCE/", 0);
}

GString *vf_record_make(const VfExecJob *job, const VfRun *run, const GString *c_report,
                        GError **error)
{
    if (run->printed_too_much) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "it printed more than %d MiB",
                    VF_MAX_WRITTEN >> 20);
        return NULL;
    }

    g_autoptr(VfArena) arena = vf_arena_new();
    VfList layers = {0};
    if (!add_observations(arena, &layers, job, run, error))
        return NULL;
    if (c_report && !add_layer(arena, &layers, c_report, error))
        return NULL;
    if (!run->timed_out && !add_engine_report(arena, &layers, job, run, error)) {
        g_prefix_error(error, "the report in $VERDICTFS_EXEC_REPORT: ");
        return NULL;
    }

    VfJsonWriter writer = {.out = g_string_new("")};
    vf_put_merged(&writer, arena, &layers, FIELDS);
    return writer.out;
}
