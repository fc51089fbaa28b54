#include "verdictfs/compare.h"

#include <string.h>

/* A path, or the start of one. Its hash grows a byte at a time, so that one pass over a path gives
 * those of all the paths above it. */
typedef struct {
    const char *text;
    size_t length;
    guint hash;
} Prefix;

struct VfSpans {
    VfArena *arena;
    const GString *notes[VF_SIDE_COUNT];
    GHashTable *positions[VF_SIDE_COUNT]; /* Prefix → VfJson; read on first use */
    size_t longest_path;                  /* in those */
};

VfSpans *vf_spans_new(const GString *oracle_notes, const GString *subject_notes)
{
    VfSpans *spans = g_new0(VfSpans, 1);
    *spans = (VfSpans){vf_arena_new(), {oracle_notes, subject_notes}};
    return spans;
}

void vf_spans_free(VfSpans *spans)
{
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        g_clear_pointer(&spans->positions[side], g_hash_table_unref);
    vf_arena_free(spans->arena);
    g_free(spans);
}

static void extend(Prefix *prefix)
{
    prefix->hash = prefix->hash * 16777619 + (unsigned char)prefix->text[prefix->length];
    prefix->length++;
}

static guint hash_prefix(const void *prefix)
{
    return ((const Prefix *)prefix)->hash;
}

static gboolean same_prefix(const void *first, const void *second)
{
    const Prefix *a = first, *b = second;
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static GHashTable *positions_of(VfSpans *spans, VfSide side)
{
    if (spans->positions[side])
        return spans->positions[side];
    GHashTable *positions = spans->positions[side] = g_hash_table_new(hash_prefix, same_prefix);
    const GString *notes = spans->notes[side];
    g_autoptr(GString) path = g_string_new(NULL);
    const VfJson *object =
        vf_json_get(vf_json_parse(spans->arena, notes->str, notes->len, NULL), "spans");
    VF_JSON_EACH (span, object) {
        if (!span->key || span->type != VF_JSON_STRING)
            continue;
        vf_json_unquote(g_string_truncate(path, 0), span->key, span->key_length);

        Prefix *whole = VF_NEW(spans->arena, Prefix);
        *whole = (Prefix){.text = vf_arena_strdup(spans->arena, path->str)};
        while (whole->text[whole->length])
            extend(whole);
        g_hash_table_insert(positions, whole, (void *)span);
        spans->longest_path = MAX(spans->longest_path, whole->length);
    }
    return positions;
}

/* The path and those above it, shortest first, as far as they are no longer than `max_length`. */
static GArray *prefixes_of(const char *path, size_t max_length)
{
    GArray *prefixes = g_array_new(FALSE, FALSE, sizeof(Prefix));
    Prefix prefix = {.text = path};
    while (prefix.length < max_length && path[prefix.length]) {
        extend(&prefix);

        char next = path[prefix.length];
        bool is_root = prefix.length == 1;
        if (is_root || next == '\0' || next == '.' || next == '[')
            g_array_append_val(prefixes, prefix);
    }
    return prefixes;
}

static const char *find_nearest(VfSpans *spans, VfSide side, const char *path)
{
    GHashTable *positions = positions_of(spans, side);
    g_autoptr(GArray) prefixes = prefixes_of(path, spans->longest_path);
    for (guint i = prefixes->len; i > 0; i--) {
        const VfJson *position =
            g_hash_table_lookup(positions, &g_array_index(prefixes, Prefix, i - 1));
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
