/* What a side's filter is given, and the result that its output makes. */
#include "filtered.h"

#include <string.h>

FilterParts vf_filter_parts(const VfConfig *config, VfSide side)
{
    FilterParts parts = {.command = vf_side_filter(config, side)};
    if (!parts.command)
        return parts;
    if (!parts.command->is_text) {
        parts.count = 1;
        return parts;
    }

    if (config->capture & VF_CAPTURE_STDOUT)
        parts.streams[parts.count++] = "stdout";
    if (config->capture & VF_CAPTURE_STDERR)
        parts.streams[parts.count++] = "stderr";
    return parts;
}

/* A snapshot may hold any value. */
static bool is_stream(const VfJson *value)
{
    if (!value || value->type != VF_JSON_ARRAY)
        return false;
    VF_JSON_EACH (line, value)
        if (line->type != VF_JSON_STRING)
            return false;
    return true;
}

GBytes *vf_filter_input(const VfResult *result, const char *stream)
{
    const GString *text = result->text;
    if (!stream)
        return g_bytes_new_with_free_func(text->str, text->len, (GDestroyNotify)vf_result_unref,
                                          vf_result_ref(result));

    g_auto(VfReservation) room = {0};
    size_t tree_size = vf_json_max_values(text->str, text->len) * sizeof(VfJson);
    if (!vf_memory_reserve(&room, tree_size + vf_string_capacity(text->len)))
        return NULL;

    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *lines = vf_json_get(vf_json_parse(arena, text->str, text->len, NULL), stream);
    GString *bytes = g_string_new(NULL);
    if (is_stream(lines)) {
        VF_JSON_EACH (line, lines)
            vf_json_unquote(bytes, line->text, line->length);
    }
    return g_string_free_to_bytes(bytes);
}

VfResult *vf_filter_lacks_memory(void)
{
    return vf_result_failure(VF_FAILURE_OUT_OF_MEMORY,
                             "printed too much to filter while memory was short");
}

/* NULL if the filter succeeded. */
static char *describe_failure(VfArena *arena, const FilterParts *parts, const VfResult *output)
{
    if (output->outcome == VF_FAILED)
        return g_strdup(output->reason);

    VfFailure failure = {.kind = VF_FAILURE_EXITED};
    if (output->outcome == VF_SKIPPED) {
        failure.code = VF_EXIT_SKIP;
    } else if (parts->command->is_text) {
        const VfJson *value = vf_json_parse(arena, output->text->str, output->text->len, NULL);
        failure.code = (int)vf_json_int(vf_json_get(value, "exit"), 0);
    }
    return failure.code != 0 ? vf_failure_describe(failure) : NULL;
}

/* NULL if the filter succeeded each time. The failure has the filter's stderr. */
static VfResult *find_failure(const FilterParts *parts, VfResult *const outputs[])
{
    g_autoptr(VfArena) arena = vf_arena_new();
    for (int i = 0; i < parts->count; i++) {
        g_autofree char *what = describe_failure(arena, parts, outputs[i]);
        if (!what)
            continue;

        VfResult *failure = vf_result_failure(
            VF_FAILURE_FILTER, "has a filter that failed: '%s' %s", parts->command->command, what);
        const GString *errors = outputs[i]->errors;
        g_string_append_len(failure->errors, errors->str, (gssize)errors->len);
        return failure;
    }
    return NULL;
}

/* The member of a text side's value, or the filter's output for it. */
static const VfJson *filtered_member(VfArena *arena, const VfJson *member, const FilterParts *parts,
                                     VfResult *const outputs[])
{
    for (int i = 0; i < parts->count; i++) {
        if (member != vf_json_get(member->parent, parts->streams[i]) || !is_stream(member))
            continue;

        const GString *text = outputs[i]->text;
        return vf_json_get(vf_json_parse(arena, text->str, text->len, NULL), "stdout");
    }
    return member;
}

static GString *replace_streams(const GString *text, const FilterParts *parts,
                                VfResult *const outputs[])
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *value = vf_json_parse(arena, text->str, text->len, NULL);
    if (value->type != VF_JSON_OBJECT)
        return g_string_new_len(text->str, (gssize)text->len);

    VfJsonWriter writer = {.out = g_string_new(NULL), .compact = true};
    vf_json_open(&writer, '{');
    VF_JSON_EACH (member, value) {
        vf_json_spelled_key(&writer, member->key, member->key_length);
        vf_json_put_value(&writer, filtered_member(arena, member, parts, outputs));
    }
    vf_json_close(&writer, '}');
    return writer.out;
}

static VfResult *make_value(const VfResult *unfiltered, const FilterParts *parts,
                            VfResult *const outputs[])
{
    g_autoptr(GString) replaced = NULL;
    const GString *text = outputs[0]->text;
    if (parts->command->is_text) {
        replaced = replace_streams(unfiltered->text, parts, outputs);
        text = replaced;
    }

    VfResult *result = vf_result_new();
    g_autoptr(GString) notes = vf_filtered_notes(unfiltered, text);
    vf_result_take_json(result, text, notes);
    g_string_append_len(result->errors, unfiltered->errors->str, (gssize)unfiltered->errors->len);
    return result;
}

static void copy_circumstances(VfResult *result, const VfResult *unfiltered)
{
    result->observed = unfiltered->observed;
    result->fixture_unread = unfiltered->fixture_unread;
    result->failed_silently = unfiltered->failed_silently;
    result->seconds = unfiltered->seconds;
    result->run_reason = g_strdup(unfiltered->run_reason);
    result->remarks = g_strdup(unfiltered->remarks);
    if (unfiltered->cache_policy != VF_CACHEABLE)
        result->cache_policy = VF_TRANSIENT;

    for (int group = 0; group < VF_INPUT_GROUP_COUNT; group++) {
        g_ptr_array_unref(result->inputs[group]);
        result->inputs[group] = g_ptr_array_ref(unfiltered->inputs[group]);
    }
}

VfResult *vf_filtered_result(const VfResult *unfiltered, const FilterParts *parts,
                             VfResult *const outputs[])
{
    size_t cost = 0;
    for (int i = 0; i < parts->count; i++)
        cost += vf_comparison_cost((const VfResult *[]){unfiltered, outputs[i]});
    g_auto(VfReservation) room = {0};
    if (!vf_memory_reserve(&room, cost))
        return vf_filter_lacks_memory();

    VfResult *result = find_failure(parts, outputs);
    if (!result)
        result = make_value(unfiltered, parts, outputs);

    copy_circumstances(result, unfiltered);
    for (int i = 0; i < parts->count; i++)
        if (outputs[i]->cache_policy != VF_CACHEABLE)
            result->cache_policy = VF_TRANSIENT;
    return result;
}
