#include "record.h"

#include "merge.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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

static void put_end_and_trap(VfJsonWriter *writer, int wait_status)
{
    if (WIFEXITED(wait_status)) {
        int exit_status = WEXITSTATUS(wait_status);
        vf_record_put_end(writer, exit_status == 0 ? "success" : "exit", exit_status, NULL);
        vf_record_put_null(writer, "trap");
    } else {
        vf_record_put_end(writer, "trap", VF_NO_EXIT_STATUS, NULL);
        put_signal_as_trap(writer, WTERMSIG(wait_status));
    }
}

static bool put_world(VfJsonWriter *writer, const VfRun *run, const char *scratch, GError **error)
{
    g_autofree char *work_dir = vf_work_dir_path(scratch);

    vf_json_key(writer, "world");
    vf_json_open(writer, '{');
    vf_json_key(writer, "files");
    if (!vf_put_files(writer, work_dir, vf_driver_scratch(scratch), error))
        return false;
    vf_json_member_int(writer, "input_consumed", run->input_consumed);
    vf_record_put_null(writer, "clock_reads");
    vf_json_close(writer, '}');
    return true;
}

/* Returns what is wrong with the layer, or NULL. */
static const char *validate_layer(VfArena *arena, const VfJson *layer)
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

    const char *problem = validate_layer(arena, layer);
    if (problem) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, problem);
        return false;
    }

    vf_list_push(arena, layers, layer);
    return true;
}

/* The first layer has every field of the record, with null for what only a runtime can know. */
static bool add_observations(VfArena *arena, VfList *layers, const VfRun *run, const char *scratch,
                             GError **error)
{
    g_autoptr(GString) text = g_string_new("");
    VfJsonWriter writer = {.out = text, .compact = true};

    vf_json_open(&writer, '{');
    put_transcript(&writer, run);
    vf_record_put_null(&writer, "failure");
    put_end_and_trap(&writer, run->status);
    if (!put_world(&writer, run, scratch, error))
        return false;
    vf_record_put_null(&writer, "live");
    vf_json_close(&writer, '}');

    return add_layer(arena, layers, text, error);
}

static bool add_engine_report(VfArena *arena, VfList *layers, const char *scratch, GError **error)
{
    const char *path = vf_arena_printf(arena, "%s/" VF_REPORT_NAME, scratch);
    if (access(path, F_OK) != 0)
        return true;

    g_autoptr(GString) report = vf_read_file(path, VF_MAX_WRITTEN, error);
    if (!report)
        return false;

    vf_hide_scratch_path(report, vf_driver_scratch(scratch));
    return add_layer(arena, layers, report, error);
}

GString *vf_record_make(const VfRun *run, const char *scratch, const GString *c_report,
                        GError **error)
{
    if (run->printed_too_much) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "it printed more than %d MiB",
                    VF_MAX_WRITTEN >> 20);
        return NULL;
    }

    g_autoptr(VfArena) arena = vf_arena_new();
    VfList layers = {0};
    if (!add_observations(arena, &layers, run, scratch, error))
        return NULL;
    if (c_report && !add_layer(arena, &layers, c_report, error))
        return NULL;
    if (!add_engine_report(arena, &layers, scratch, error)) {
        g_prefix_error(error, "the report in $VERDICTFS_EXEC_REPORT: ");
        return NULL;
    }

    VfJsonWriter writer = {.out = g_string_new("")};
    vf_put_merged(&writer, arena, &layers, FIELDS);
    return writer.out;
}
