#include "placeholders.h"

#include "nodes.h"

#include <string.h>

VfList vf_placeholders_of(VfArena *arena, const VfResult *result)
{
    VfList names = {0};
    if (!result->left_out)
        return names;

    const VfJson *notes = vf_json_parse(arena, result->notes->str, result->notes->len, NULL);
    const VfJson *partial = vf_json_get(notes, "partial");
    VF_JSON_EACH (name, partial)
        if (name->type == VF_JSON_STRING)
            vf_list_push(arena, &names, vf_json_string(arena, name));

    if (names.len == 0)
        vf_list_push(arena, &names, vf_arena_strdup(arena, result->left_out));
    return names;
}

Placeholders vf_placeholders_read(VfArena *arena, const VfSideConfig *config,
                                  const VfResult *result)
{
    Placeholders placeholders = {
        .names = g_hash_table_new(g_str_hash, g_str_equal),
        .pattern = config->placeholder_text,
    };

    VfList names = vf_placeholders_of(arena, result);
    for (guint i = 0; i < names.len; i++)
        g_hash_table_add(placeholders.names, names.at[i]);
    return placeholders;
}

void vf_placeholders_clear(Placeholders *placeholders)
{
    g_hash_table_unref(placeholders->names);
}

const char *vf_placeholder_in(const Placeholders *placeholders, VfArena *arena, const VfJson *value)
{
    const char *text = vf_json_string(arena, is_node(value) ? value->first : value);
    if (!text)
        return NULL;

    if (is_node(value) && g_hash_table_contains(placeholders->names, text))
        return text;
    if (placeholders->pattern && strstr(text, placeholders->pattern))
        return placeholders->pattern;
    return NULL;
}
