/* Turns what a side printed, and its notes, into a result's text. */
#include "runner.h"

enum {
    MAX_TEXT_FRAME_LENGTH = 128, /* what stands around a text side's lines */
};

/* `details` may be NULL. */
static void fail(VfResult *result, VfFailureKind kind, const char *details)
{
    VfFailure failure = {.kind = kind};
    g_autofree char *what = vf_failure_describe(failure);
    vf_result_fail(result, failure, details ? g_strdup_printf("%s: %s", what, details) : NULL);
}

/* Fails the result if there is no room. With more memory it would be another, so it isn't kept. */
static bool reserve_or_fail(VfResult *result, VfReservation *room, size_t bytes)
{
    if (vf_memory_reserve(room, bytes))
        return true;

    fail(result, VF_FAILURE_OUT_OF_MEMORY, NULL);
    result->cache_policy = VF_TRANSIENT;
    return false;
}

static char *join_items(const VfJson *list)
{
    GString *joined = g_string_new(NULL);
    VF_JSON_EACH (item, list) {
        if (item->index > 0)
            g_string_append(joined, ", ");
        if (item->type == VF_JSON_STRING)
            vf_json_unquote(joined, item->text, item->length);
        else
            g_string_append_len(joined, item->text, item->length);
    }
    return g_string_free(joined, FALSE);
}

/* Any `partial` that isn't plainly empty counts: a driver's odd spelling must not give `agree`. */
static char *read_partial(VfArena *arena, const VfJson *partial)
{
    if (!partial || partial->type == VF_JSON_NULL)
        return NULL;
    if (partial->type == VF_JSON_BOOL && !vf_json_is_true(partial))
        return NULL;

    if (partial->type == VF_JSON_ARRAY || partial->type == VF_JSON_OBJECT)
        return partial->count > 0 ? join_items(partial) : NULL;

    const char *text = vf_json_string(arena, partial);
    if (!text)
        return g_strdup("something");
    bool is_only_quotes = partial->length == 2;
    return is_only_quotes ? NULL : g_strdup(text);
}

static void take_notes(VfResult *result, const GString *notes)
{
    if (!notes || notes->len == 0)
        return;

    g_auto(VfReservation) room = {0};
    size_t tree_size = vf_json_max_values(notes->str, notes->len) * sizeof(VfJson);
    if (!reserve_or_fail(result, &room, tree_size + vf_string_capacity(notes->len)))
        return;

    g_autoptr(GError) error = NULL;
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *object = vf_json_parse(arena, notes->str, notes->len, &error);
    if (!object) {
        fail(result, VF_FAILURE_MALFORMED_NOTES, error->message);
        return;
    }
    if (object->type != VF_JSON_OBJECT) {
        fail(result, VF_FAILURE_MALFORMED_NOTES, NULL);
        return;
    }

    result->left_out = read_partial(arena, vf_json_get(object, "partial"));
    g_string_append_len(result->notes, notes->str, notes->len);
}

void vf_result_take_json(VfResult *result, const GString *printed, const GString *notes)
{
    g_auto(VfReservation) room = {0};
    size_t length = vf_json_max_indented_length(printed->str, printed->len);
    length = CLAMP(length, printed->len + 1, VF_TEXT_LIMIT);
    if (!reserve_or_fail(result, &room, vf_string_capacity(length)))
        return;

    g_autoptr(GError) error = NULL;
    GString *text = vf_json_reindent(printed->str, printed->len, VF_TEXT_LIMIT, &error);
    if (!text) {
        const char *why = printed->len > 0 ? error->message : "its output is empty";
        fail(result, VF_FAILURE_NO_JSON, why);
        return;
    }

    vf_string_free(result->text);
    result->text = text;
    vf_memory_release(&room);
    take_notes(result, notes);
}

static bool put_files(VfJsonWriter *writer, VfScratch scratch, GError **error)
{
    vf_json_key(writer, "files");
    if (scratch.path)
        return vf_put_files(writer, scratch.path, scratch, error);

    vf_json_open(writer, '{');
    vf_json_close(writer, '}');
    return true;
}

static bool write_text_value(GString *out, unsigned capture, const TextRun *run, GError **error)
{
    VfJsonWriter writer = {.out = out};
    vf_json_open(&writer, '{');
    if (capture & VF_CAPTURE_EXIT)
        vf_json_member_int(&writer, "exit", run->status);
    if (run->signal != 0) {
        g_autofree char *name = vf_signal_name(run->signal);
        vf_json_member(&writer, "signal", name);
    }

    if (capture & VF_CAPTURE_STDOUT)
        vf_put_stream(&writer, "stdout", run->out);
    if (capture & VF_CAPTURE_STDERR)
        vf_put_stream(&writer, "stderr", run->err);
    if ((capture & VF_CAPTURE_FILES) && !put_files(&writer, run->scratch, error))
        return false;
    vf_json_close(&writer, '}');
    return true;
}

static size_t max_text_value_length(unsigned capture, const TextRun *run)
{
    size_t length = MAX_TEXT_FRAME_LENGTH;
    if (capture & VF_CAPTURE_STDOUT)
        length += vf_json_max_lines_length(run->out->str, run->out->len);
    if (capture & VF_CAPTURE_STDERR)
        length += vf_json_max_lines_length(run->err->str, run->err->len);
    return length;
}

void vf_result_take_text(VfResult *result, unsigned capture, const TextRun *run,
                         const GString *notes)
{
    g_auto(VfReservation) room = {0};
    if (!reserve_or_fail(result, &room, vf_string_capacity(max_text_value_length(capture, run))))
        return;

    g_autoptr(GError) error = NULL;
    if (!write_text_value(result->text, capture, run, &error)) {
        g_autoptr(GString) why = g_string_new(error->message);
        vf_hide_scratch_path(why, run->scratch);
        g_string_append_printf(why, " (its files may hold %d MiB in all)",
                               VF_MAX_CAPTURED_FILE_BYTES >> 20);
        fail(result, VF_FAILURE_NOT_CAPTURED, why->str);
        return;
    }
    vf_memory_release(&room);

    if (result->text->len > VF_TEXT_LIMIT) {
        fail(result, VF_FAILURE_TEXT_TOO_LONG, NULL);
        return;
    }
    take_notes(result, notes);
}

void vf_result_take_stdout(VfResult *result, unsigned capture, const GString *printed)
{
    g_autoptr(GString) nothing = g_string_new(NULL);
    vf_result_take_text(result, capture, &(TextRun){.out = printed, .err = nothing}, NULL);
}
