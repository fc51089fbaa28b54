/* Finds where the parts of a value stand after a filter, which may have dropped, moved or changed
 * any of them. A part that was changed is not found: no position is better than a false one. */
#include "filtered.h"

#include "paths.h"

#include <string.h>

enum {
    MAX_SCANNED_MEMBERS = 16, /* a larger object gets a table */
    MAX_CANDIDATES = 256      /* for an element that has lost members, and may have moved */
};

static bool is_same_spelling(const char *a, size_t a_length, const char *b, size_t b_length)
{
    return a_length == b_length && memcmp(a, b, a_length) == 0;
}

static guint hash_key(const void *data)
{
    const VfJson *member = data;
    VfHash hash = vf_hash(member->key, member->key_length);
    return vf_hash_key(&hash);
}

static gboolean have_same_key(const void *first, const void *second)
{
    const VfJson *a = first;
    const VfJson *b = second;
    return is_same_spelling(a->key, a->key_length, b->key, b->key_length);
}

/* NULL for a small object. */
static GHashTable *index_members(const VfJson *object)
{
    if (object->count <= MAX_SCANNED_MEMBERS)
        return NULL;

    GHashTable *index = g_hash_table_new(hash_key, have_same_key);
    VF_JSON_EACH (member, object)
        g_hash_table_add(index, (void *)member);
    return index;
}

/* The object's member that has the key of `other`, or NULL. */
static const VfJson *find_member(const VfJson *object, GHashTable *index, const VfJson *other)
{
    if (index)
        return g_hash_table_lookup(index, other);

    VF_JSON_EACH (member, object)
        if (have_same_key(member, other))
            return member;
    return NULL;
}

static bool is_part_of_object(const VfJson *part, const VfJson *whole)
{
    g_autoptr(GHashTable) index = index_members(whole);
    VF_JSON_EACH (member, part) {
        const VfJson *original = find_member(whole, index, member);
        if (!original || !vf_is_part_of(member, original))
            return false;
    }
    return true;
}

static bool is_part_of_array(const VfJson *part, const VfJson *whole)
{
    if (part->count != whole->count)
        return false;

    const VfJson *original = whole->first;
    VF_JSON_EACH (element, part) {
        if (!vf_is_part_of(element, original))
            return false;
        original = original->next;
    }
    return true;
}

bool vf_is_part_of(const VfJson *part, const VfJson *whole)
{
    if (part->type != whole->type)
        return false;
    if (part->type == VF_JSON_OBJECT)
        return is_part_of_object(part, whole);
    if (part->type == VF_JSON_ARRAY)
        return is_part_of_array(part, whole);
    return is_same_spelling(part->text, part->length, whole->text, whole->length);
}

/* The one element of `array` that `element` is a part of, or NULL. */
static const VfJson *find_only_original(const VfJson *array, const VfJson *element)
{
    if (array->count > MAX_CANDIDATES)
        return NULL;

    const VfJson *found = NULL;
    VF_JSON_EACH (candidate, array) {
        if (!vf_is_part_of(element, candidate))
            continue;
        if (found)
            return NULL;
        found = candidate;
    }
    return found;
}

/* Goes through both values at once. */
typedef struct {
    VfJsonWriter *writer;
    GHashTable *notes; /* a path before → VfJson */
    PathCursor before, after;
} Walk;

static void put_note(const Walk *walk, const char *path_before, const char *path_after)
{
    const VfJson *note = g_hash_table_lookup(walk->notes, path_before);
    if (!note)
        return;
    vf_json_key(walk->writer, path_after);
    vf_json_put_value(walk->writer, note);
}

static void visit_children(Walk *walk, Filtering pair, bool is_part);

static void visit(Walk *walk, Filtering pair, bool is_part)
{
    if (is_part)
        put_note(walk, vf_path_cursor_move(&walk->before, pair.before),
                 vf_path_cursor_move(&walk->after, pair.after));
    visit_children(walk, pair, is_part);
}

static void visit_members(Walk *walk, Filtering pair, bool is_part)
{
    g_autoptr(GHashTable) index = index_members(pair.before);
    VF_JSON_EACH (member, pair.after) {
        const VfJson *original = find_member(pair.before, index, member);
        if (original)
            visit(walk, (Filtering){.before = original, .after = member},
                  is_part || vf_is_part_of(member, original));
    }
}

static void visit_elements(Walk *walk, Filtering pair, bool is_part)
{
    const VfJson *in_place = pair.before->first;
    VF_JSON_EACH (element, pair.after) {
        const VfJson *original = is_part ? in_place : find_only_original(pair.before, element);
        if (original)
            visit(walk, (Filtering){.before = original, .after = element}, /*is_part=*/true);
        if (is_part)
            in_place = in_place->next;
    }
}

/* `is_part` is what vf_is_part_of says of the pair. */
static void visit_children(Walk *walk, Filtering pair, bool is_part)
{
    if (pair.before->type != pair.after->type)
        return;

    if (pair.after->type == VF_JSON_OBJECT)
        visit_members(walk, pair, is_part);
    else if (pair.after->type == VF_JSON_ARRAY)
        visit_elements(walk, pair, is_part);
}

void vf_put_moved_paths(VfJsonWriter *writer, VfArena *arena, const VfJson *by_path,
                        const Filtering *filtering)
{
    g_autoptr(GHashTable) notes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) path = g_string_new(NULL);
    VF_JSON_EACH (note, by_path) {
        if (!note->key)
            continue;
        g_string_truncate(path, 0);
        vf_json_unquote(path, note->key, note->key_length);
        g_hash_table_insert(notes, vf_arena_strdup(arena, path->str), (void *)note);
    }

    Walk walk = {
        .writer = writer,
        .notes = notes,
        .before = vf_path_cursor_at(filtering->before),
        .after = vf_path_cursor_at(filtering->after),
    };
    vf_json_open(writer, '{');
    put_note(&walk, ".", ".");
    visit_children(&walk, *filtering, vf_is_part_of(filtering->after, filtering->before));
    vf_json_close(writer, '}');

    vf_path_cursor_clear(&walk.before);
    vf_path_cursor_clear(&walk.after);
}
