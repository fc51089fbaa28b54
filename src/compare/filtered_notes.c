/* Makes a side's notes true of what a filter has left of its value. */
#include "filtered.h"

#include "nodes.h"

#include <string.h>

/* Which of the names in the notes' `partial` are gone from the value. */
typedef struct {
    VfArena *arena;
    GHashTable *names;
    GHashTable *kinds;   /* of the nodes that hold one before the filter, such as "unsupported" */
    GHashTable *removed; /* the names of such nodes, less those that are found after the filter */
} Search;

static void find_placeholders(Search *search, const VfJson *value)
{
    const char *name = is_node(value) ? vf_json_string(search->arena, value->first) : NULL;
    if (name && g_hash_table_contains(search->names, name)) {
        g_hash_table_add(search->removed, (char *)name);
        g_hash_table_add(search->kinds, (char *)vf_key_of(search->arena, value->first));
    }

    VF_JSON_EACH (child, value)
        find_placeholders(search, child);
}

static gboolean is_quoted_in(void *name, G_GNUC_UNUSED void *value, void *text)
{
    g_autofree char *quoted = g_strdup_printf("\"%s\"", (const char *)name);
    return strstr(text, quoted) != NULL;
}

static void note_remaining_string(Search *search, const VfJson *value)
{
    const char *text = vf_json_string(search->arena, value);
    if (g_hash_table_contains(search->names, text)) {
        g_hash_table_remove(search->removed, text);
        return;
    }

    /* The filter has changed a placeholder's name, and we can't tell which it was. */
    if (is_node(value->parent) &&
        g_hash_table_contains(search->kinds, vf_key_of(search->arena, value)))
        g_hash_table_remove_all(search->removed);

    /* It may have turned a part of the value into a string of JSON. */
    if (strchr(text, '"'))
        g_hash_table_foreach_remove(search->removed, is_quoted_in, (char *)text);
}

static void find_remaining(Search *search, const VfJson *value)
{
    if (g_hash_table_size(search->removed) == 0)
        return;

    if (value->type == VF_JSON_STRING)
        note_remaining_string(search, value);
    VF_JSON_EACH (child, value)
        find_remaining(search, child);
}

/* A name that no placeholder had stays: it is of something that is missing without a trace, and
 * may be missing from the very part that the filter keeps. */
static void put_partial(VfJsonWriter *writer, VfArena *arena, const VfJson *partial,
                        const Filtering *filtering)
{
    if (partial->type != VF_JSON_ARRAY) {
        vf_json_put_value(writer, partial);
        return;
    }

    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) removed = g_hash_table_new(g_str_hash, g_str_equal);
    VF_JSON_EACH (item, partial)
        if (item->type == VF_JSON_STRING)
            g_hash_table_add(names, (char *)vf_json_string(arena, item));

    Search search = {.arena = arena, .names = names, .kinds = kinds, .removed = removed};
    find_placeholders(&search, filtering->before);
    find_remaining(&search, filtering->after);

    vf_json_open(writer, '[');
    VF_JSON_EACH (item, partial) {
        const char *name = vf_json_string(arena, item);
        if (!name || !g_hash_table_contains(removed, name))
            vf_json_put_value(writer, item);
    }
    vf_json_close(writer, ']');
}

static void put_note(VfJsonWriter *writer, VfArena *arena, const VfJson *note,
                     const Filtering *filtering)
{
    g_autoptr(GString) key = g_string_new(NULL);
    vf_json_unquote(key, note->key, note->key_length);

    /* The oracle's renderer knows only values of the oracle's own shape. */
    if (g_str_equal(key->str, "renders") && !vf_is_part_of(filtering->after, filtering->before))
        return;

    vf_json_spelled_key(writer, note->key, note->key_length);
    if (g_str_equal(key->str, "partial"))
        put_partial(writer, arena, note, filtering);
    else if (g_str_equal(key->str, "spans") || g_str_equal(key->str, "labels"))
        vf_put_moved_paths(writer, arena, note, filtering);
    else
        vf_json_put_value(writer, note);
}

GString *vf_filtered_notes(const VfResult *unfiltered, const GString *filtered_text)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *notes =
        vf_json_parse(arena, unfiltered->notes->str, unfiltered->notes->len, NULL);
    if (!notes)
        return NULL;

    Filtering filtering = {
        .before = vf_json_parse(arena, unfiltered->text->str, unfiltered->text->len, NULL),
        .after = vf_json_parse(arena, filtered_text->str, filtered_text->len, NULL),
    };
    VfJsonWriter writer = {.out = g_string_new(NULL), .compact = true};
    vf_json_open(&writer, '{');
    VF_JSON_EACH (note, notes)
        put_note(&writer, arena, note, &filtering);
    vf_json_close(&writer, '}');
    return writer.out;
}
