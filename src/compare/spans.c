#include "verdictfs/compare.h"

#include <string.h>

struct VfSpans {
    VfArena *arena;
    const GString *notes[VF_SIDES];
    GHashTable *positions[VF_SIDES]; /* read on first use */
};

VfSpans *vf_spans_new(const GString *oracle_notes, const GString *subject_notes)
{
    VfSpans *spans = g_new0(VfSpans, 1);
    *spans = (VfSpans){vf_arena_new(), {oracle_notes, subject_notes}};
    return spans;
}

void vf_spans_free(VfSpans *spans)
{
    for (int side = 0; side < VF_SIDES; side++)
        g_clear_pointer(&spans->positions[side], g_hash_table_unref);
    vf_arena_free(spans->arena);
    g_free(spans);
}

static GHashTable *positions_of(VfSpans *spans, VfSide side)
{
    if (spans->positions[side])
        return spans->positions[side];
    GHashTable *positions = spans->positions[side] = g_hash_table_new(g_str_hash, g_str_equal);
    const GString *notes = spans->notes[side];
    g_autoptr(GString) path = g_string_new(NULL);
    const VfJson *object =
        vf_json_get(vf_json_parse(spans->arena, notes->str, notes->len, NULL), "spans");
    VF_JSON_EACH (span, object) {
        if (!span->key || span->type != VF_JSON_STRING)
            continue;
        vf_json_unquote(g_string_truncate(path, 0), span->key, span->key_length);
        g_hash_table_insert(positions, vf_arena_strdup(spans->arena, path->str), (void *)span);
    }
    return positions;
}

static const char *find_nearest(VfSpans *spans, VfSide side, const char *path)
{
    GHashTable *positions = positions_of(spans, side);
    g_autofree char *start = g_strdup(path);
    for (size_t length = g_hash_table_size(positions) ? strlen(path) : 0; length > 0; length--) {
        if (length > 1 && path[length] && path[length] != '.' && path[length] != '[')
            continue;
        start[length] = '\0';
        const VfJson *position = g_hash_table_lookup(positions, start);
        if (position)
            return vf_json_string(spans->arena, position);
    }
    return NULL;
}

const char *vf_spans_find(VfSpans *spans, VfSide side, const char *path)
{
    const char *position = find_nearest(spans, side, path);
    return position ? position : find_nearest(spans, !side, path);
}
