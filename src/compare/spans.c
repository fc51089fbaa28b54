/* Looks up the source position of a jq path in the "spans" of a side's notes. */
#include "verdictfs/compare.h"

#include <string.h>

enum {
    HASH_MULTIPLIER = 16777619 /* the 32-bit FNV prime */
};

/* A path, or the start of one. Its hash grows a byte at a time, so that one pass over a path gives
 * those of all the paths above it. */
typedef struct {
    const char *text;
    size_t length;
    guint hash;
} Prefix;

struct VfSpans {
    VfArena *arena;
    const VfFixture *fixture; /* may be NULL */
    const GString *notes[VF_SIDE_COUNT];
    GHashTable *positions[VF_SIDE_COUNT]; /* Prefix → VfJson; read on first use */
    size_t longest_path;                  /* among their keys */
};

VfSpans *vf_spans_new(const GString *oracle_notes, const GString *subject_notes)
{
    VfSpans *spans = g_new0(VfSpans, 1);
    *spans = (VfSpans){
        .arena = vf_arena_new(),
        .notes = {[VF_ORACLE] = oracle_notes, [VF_SUBJECT] = subject_notes},
    };
    return spans;
}

void vf_spans_set_fixture(VfSpans *spans, const VfFixture *fixture)
{
    spans->fixture = fixture;
}

void vf_spans_free(VfSpans *spans)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        g_clear_pointer(&spans->positions[side], g_hash_table_unref);
    vf_arena_free(spans->arena);
    g_free(spans);
}

static void extend(Prefix *prefix)
{
    prefix->hash = prefix->hash * HASH_MULTIPLIER + (unsigned char)prefix->text[prefix->length];
    prefix->length++;
}

static guint hash_prefix(const void *prefix)
{
    return ((const Prefix *)prefix)->hash;
}

static gboolean same_prefix(const void *first, const void *second)
{
    const Prefix *a = first;
    const Prefix *b = second;
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static const Prefix *whole_path_of(VfArena *arena, const VfJson *span)
{
    g_autoptr(GString) path = g_string_new(NULL);
    vf_json_unquote(path, span->key, span->key_length);

    Prefix *whole = VF_NEW(arena, Prefix);
    whole->text = vf_arena_strdup(arena, path->str);
    while (whole->text[whole->length])
        extend(whole);
    return whole;
}

static GHashTable *read_positions(VfSpans *spans, VfSide side)
{
    const GString *text = spans->notes[side];
    const VfJson *notes = vf_json_parse(spans->arena, text->str, text->len, NULL);
    const VfJson *object = vf_json_get(notes, "spans");

    GHashTable *positions = g_hash_table_new(hash_prefix, same_prefix);
    VF_JSON_EACH (span, object) {
        if (!span->key || span->type != VF_JSON_STRING)
            continue;

        const Prefix *path = whole_path_of(spans->arena, span);
        g_hash_table_insert(positions, (void *)path, (void *)span);
        spans->longest_path = MAX(spans->longest_path, path->length);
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
    if (!spans->positions[side])
        spans->positions[side] = read_positions(spans, side);

    g_autoptr(GArray) prefixes = prefixes_of(path, spans->longest_path);
    for (guint i = prefixes->len; i > 0; i--) {
        const VfJson *position =
            g_hash_table_lookup(spans->positions[side], &g_array_index(prefixes, Prefix, i - 1));
        if (position)
            return vf_json_string(spans->arena, position);
    }
    return NULL;
}

const char *vf_spans_find(VfSpans *spans, VfSide side, const char *path)
{
    VfSide other = side == VF_ORACLE ? VF_SUBJECT : VF_ORACLE;
    const char *position = find_nearest(spans, side, path);
    if (!position)
        position = find_nearest(spans, other, path);

    if (!spans->fixture)
        return position;
    return vf_fixture_position(spans->arena, spans->fixture, position);
}
