/* One side as text for people: the renderer's items, or else its result as it is. */
#include "rendering.h"
#include "verdictfs/engine/verdicts.h"

#include <string.h>

static void end_line(GString *text)
{
    if (text->len == 0 || text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
}

static void append_unquoted(GString *out, const char *token, size_t length, bool multiline)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    vf_json_unquote(bytes, token, length);
    vf_text_append_visible(out, bytes->str, bytes->len, multiline);
}

/* `repeats` holds each name that is taken, with how often it was asked for. */
static const char *unique_name(VfArena *arena, GHashTable *repeats, const VfJson *member)
{
    g_autoptr(GString) spelled = g_string_new(NULL);
    append_unquoted(spelled, member->key, member->key_length, /*multiline=*/false);
    char *wanted = vf_arena_strdup(arena, spelled->str);

    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(repeats, wanted));
    char *name = wanted;
    while (g_hash_table_contains(repeats, name)) {
        count++;
        name = vf_arena_printf(arena, "%s (%u)", wanted, count);
    }

    g_hash_table_insert(repeats, wanted, GUINT_TO_POINTER(count));
    g_hash_table_insert(repeats, name, GUINT_TO_POINTER(1));
    return name;
}

static const char *describe_problem(VfArena *arena, const VfSideConfig *renderer, const char *what,
                                    const GString *errors)
{
    g_autoptr(GString) problem = g_string_new(NULL);
    g_string_printf(problem, "the renderer '%s' %s", renderer->command, what);
    if (errors->len > 0) {
        g_string_append(problem, ": ");
        g_string_append_len(problem, errors->str, (gssize)strcspn(errors->str, "\n"));
    }

    g_autofree char *visible = vf_text_visible(problem->str);
    return vf_arena_strdup(arena, visible);
}

static bool is_object_of_strings(const VfJson *value)
{
    if (!value || value->type != VF_JSON_OBJECT)
        return false;
    VF_JSON_EACH (member, value)
        if (member->type != VF_JSON_STRING)
            return false;
    return true;
}

const char *vf_read_rendered_items(VfArena *arena, const Filter *rendering, VfSide side,
                                   VfList *items)
{
    const VfSideConfig *renderer = rendering->commands[side];
    const VfResult *result = rendering->outputs[side].result;
    if (result->outcome == VF_FAILED)
        return describe_problem(arena, renderer, result->reason, result->errors);
    if (result->outcome == VF_SKIPPED)
        return describe_problem(arena, renderer, "skipped", result->errors);

    const VfJson *object = vf_json_parse(arena, result->text->str, result->text->len, NULL);
    if (!is_object_of_strings(object))
        return describe_problem(arena, renderer, "printed no object of strings", result->errors);

    g_autoptr(GHashTable) repeats = g_hash_table_new(g_str_hash, g_str_equal);
    VF_JSON_EACH (member, object) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_unquoted(text, member->text, member->length, /*multiline=*/true);
        end_line(text);

        SideItem *item = VF_NEW(arena, SideItem);
        item->name = unique_name(arena, repeats, member);
        item->text = vf_arena_strdup(arena, text->str);
        vf_list_push(arena, items, item);
    }
    return NULL;
}

static void append_lines(GString *out, const VfJson *lines)
{
    VF_JSON_EACH (line, lines)
        if (line->type == VF_JSON_STRING)
            append_unquoted(out, line->text, line->length, /*multiline=*/true);
    if (out->len > 0 && out->str[out->len - 1] != '\n')
        g_string_append(out, "\n[no newline at the end]\n");
}

/* " TEXT", if the value is a string. */
static void append_word(GString *out, const VfJson *value)
{
    if (!value || value->type != VF_JSON_STRING)
        return;
    g_string_append_c(out, ' ');
    append_unquoted(out, value->text, value->length, /*multiline=*/false);
}

static void append_file(GString *out, const VfJson *file)
{
    g_string_append(out, "[left the");
    append_word(out, vf_json_get(file, "kind"));
    g_string_append_c(out, ' ');
    append_unquoted(out, file->key, file->key_length, /*multiline=*/false);

    const VfJson *target = vf_json_get(file, "target");
    if (target)
        g_string_append(out, " to");
    append_word(out, target);
    g_string_append(out, "]\n");
    append_lines(out, vf_json_get(file, "lines"));
}

static void append_ending(GString *out, const VfJson *value)
{
    const VfJson *signal = vf_json_get(value, "signal");
    gint64 status = vf_json_int(vf_json_get(value, "exit"), 0);
    if (signal) {
        g_string_append(out, "[ended by");
        append_word(out, signal);
        g_string_append(out, "]\n");
    } else if (status != 0) {
        g_string_append_printf(out, "[exit status %" G_GINT64_FORMAT "]\n", status);
    }
}

static const VfJson *member_of_type(const VfJson *object, const char *key, VfJsonType type)
{
    const VfJson *member = vf_json_get(object, key);
    return member && member->type == type ? member : NULL;
}

/* False if it has no stream and no files, as a snapshot may not. */
static bool append_output(GString *out, const GString *json)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *value = vf_json_parse(arena, json->str, json->len, NULL);
    const VfJson *lines = member_of_type(value, "stdout", VF_JSON_ARRAY);
    const VfJson *errors = member_of_type(value, "stderr", VF_JSON_ARRAY);
    const VfJson *files = member_of_type(value, "files", VF_JSON_OBJECT);
    if (!lines && !errors && !files)
        return false;

    append_lines(out, lines);
    if (errors && errors->count > 0) {
        g_string_append(out, "[on stderr]\n");
        append_lines(out, errors);
    }
    VF_JSON_EACH (file, files)
        append_file(out, file);

    if (out->len == 0)
        g_string_append(out, "[no output]\n");
    append_ending(out, value);
    return true;
}

const char *vf_unrendered_text(VfArena *arena, const VfVerdict *verdict, VfSide side)
{
    const GString *json = verdict->answers[side].result->text;
    g_autoptr(GString) text = g_string_new(NULL);
    bool is_output = verdict->fixture->config->sides[side].is_text && append_output(text, json);
    if (!is_output)
        vf_text_append_visible(text, json->str, json->len, /*multiline=*/true);
    return vf_arena_strdup(arena, text->str);
}

static void write_reason(GString *out, const VfVerdict *verdict, VfSide side)
{
    bool has_failed = verdict->answers[side].result->outcome == VF_FAILED;
    VfStatus status = has_failed ? VF_STATUS_ERROR : VF_STATUS_SKIP;
    g_autofree char *reason = vf_side_reason(verdict, side);

    g_string_append_printf(out, "%s: ", vf_status_name(status));
    vf_text_append_visible(out, reason, strlen(reason), /*multiline=*/true);
    end_line(out);
}

static void write_result(GString *out, const VfVerdict *verdict, const Filter *rendering,
                         VfSide side)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    VfList items = {0};
    const char *problem = NULL;
    if (rendering->sides)
        problem = vf_read_rendered_items(arena, rendering, side, &items);

    if (problem)
        g_string_append_printf(out, "note: %s\n", problem);
    if (problem || !rendering->sides)
        g_string_append(out, vf_unrendered_text(arena, verdict, side));

    for (guint i = 0; i < items.len; i++) {
        if (i > 0)
            g_string_append_c(out, '\n');
        g_string_append(out, ((const SideItem *)items.at[i])->text);
    }
}

bool vf_write_side_text(GString *out, VfEngine *engine, VfVerdict *verdict, const VfWait *wait)
{
    g_auto(Filter) rendering = {0};
    if (!vf_render_verdict(engine, verdict, VF_WITH_TEXT, wait, &rendering))
        return false;

    VfSide side = vf_verdict_has_side(verdict, VF_ORACLE) ? VF_ORACLE : VF_SUBJECT;
    if (verdict->answers[side].result->outcome == VF_PRINTED)
        write_result(out, verdict, &rendering, side);
    else
        write_reason(out, verdict, side);
    return true;
}
