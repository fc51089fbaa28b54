/* Tells differences by their kind. An object with one member is taken for a node, whose kind is
 * that member's key; that is all that is assumed of a driver's JSON. */
#include "align.h"
#include "paths.h"

#include <string.h>

enum {
    MOST_WRAPPERS = 3,
    LONGEST_KIND = 60
};

const char *vf_side_phrase(VfSide side)
{
    return side == VF_ORACLE ? "the oracle" : "the subject";
}

const char *vf_left_out_phrase(VfArena *arena, VfSide side, const char *what)
{
    return vf_arena_printf(arena, "%s left out: %s", vf_side_phrase(side), what);
}

typedef struct {
    VfDifference difference;
    const char *number_key; /* if it is between two whole numbers */
} Found;

typedef struct {
    VfArena *arena;
    Shapes *shapes;
    VfSpans *spans;
    const char *const *patterns;
    GHashTable *placeholders[VF_SIDE_COUNT];
    GHashTable *shifted_keys; /* those with a number in something that came, went or moved */
    GHashTable *noted;        /* the containers whose numbers are in `shifted_keys` */
    PathCursor cursors[VF_SIDE_COUNT];
    Mismatch mismatch;
    VfList found;
} Search;

static bool is_node(const VfJson *value)
{
    return value && value->type == VF_JSON_OBJECT && value->count == 1;
}

static const char *key_of(const Search *search, const VfJson *member)
{
    return vf_arena_strndup(search->arena, member->key + 1, member->key_length - 2);
}

static const VfJson *nearest_member(const VfJson *value)
{
    while (value && !value->key)
        value = value->parent;
    return value;
}

/* The kind of the node around the value, the list that leads on from there, and the value's key. */
static const char *where_is(const Search *search, const VfJson *value)
{
    const VfJson *member = nearest_member(value);
    if (!member || is_node(member->parent))
        return member ? key_of(search, member) : "the top";
    const VfJson *above = nearest_member(member->parent), *kind = above;
    while (kind && !is_node(kind->parent))
        kind = nearest_member(kind->parent);
    g_autoptr(GString) where = g_string_new(NULL);
    if (kind)
        g_string_append_printf(where, "%s.", key_of(search, kind));
    if (above && above != kind && above->type == VF_JSON_ARRAY)
        g_string_append_printf(where, "%s.", key_of(search, above));
    return vf_arena_strdup(search->arena, g_string_append(where, key_of(search, member))->str);
}

static const char *kind_of(const Search *search, const VfJson *value, const VfJson *other)
{
    static const char *const TYPES[] = {"null",     "a boolean", "a number",
                                        "a string", "a list",    "an object"};
    if (is_node(value))
        return vf_arena_printf(search->arena, "`%s`", key_of(search, value->first));
    /* In a node's place, a string is a kind and no name. */
    if (value && value->type == VF_JSON_STRING && is_node(other) && value->length < LONGEST_KIND)
        return vf_arena_printf(search->arena, "`%.*s`", (int)value->length - 2, value->text + 1);
    return value ? TYPES[value->type] : "nothing";
}

/* Of two whole results, one of which is a list of errors, the first of those is the place. */
static const char *path_of_first_error(Search *search, Pair roots)
{
    const char *path = ".";
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        const VfJson *root = side == VF_ORACLE ? roots.a : roots.b;
        if (is_node(root) && root->first->type == VF_JSON_ARRAY && root->first->first)
            path = vf_path_cursor_move(&search->cursors[side], root->first->first);
    }
    return path;
}

static Found *add(Search *search, Pair pair, const char *phrase)
{
    VfSide side = pair.a ? VF_ORACLE : VF_SUBJECT;
    const VfJson *value = pair.a ? pair.a : pair.b;
    const char *path =
        vf_arena_strdup(search->arena, vf_path_cursor_move(&search->cursors[side], value));

    const char *place = value->parent ? path : path_of_first_error(search, pair);
    const char *position = vf_spans_find(search->spans, side, place);

    Found *found = VF_NEW(search->arena, Found);
    found->difference =
        (VfDifference){.phrase = phrase,
                       .where = "",
                       .kinds = {"", ""},
                       .path = path,
                       .position = vf_arena_strdup(search->arena, position ? position : "")};
    vf_list_push(search->arena, &search->found, found);
    return found;
}

/* `member` is the nearest one at or above the value. */
static void note_numbers_under(Search *search, const VfJson *value, const VfJson *member)
{
    if (member && vf_is_whole_number(value))
        g_hash_table_add(search->shifted_keys, (char *)key_of(search, member));

    if (!value->first || g_hash_table_contains(search->noted, value))
        return;
    g_hash_table_add(search->noted, (void *)value);
    VF_JSON_EACH (child, value)
        note_numbers_under(search, child, child->key ? child : member);
}

static void note_numbers(Search *search, const VfJson *value)
{
    if (value)
        note_numbers_under(search, value, nearest_member(value));
}

static const char *placeholder_in(const Search *search, VfSide side, const VfJson *value)
{
    const char *text = vf_json_string(search->arena, is_node(value) ? value->first : value);
    if (!text)
        return NULL;
    if (is_node(value) && g_hash_table_contains(search->placeholders[side], text))
        return text;
    return search->patterns[side] && strstr(text, search->patterns[side]) ? search->patterns[side]
                                                                          : NULL;
}

/* The value inside `outer`, through at most a few nodes, that has this outline. */
static const VfJson *wrapped_in(const VfJson *outer, guint32 outline, int depth)
{
    if (!is_node(outer) || depth == 0)
        return NULL;
    const VfJson *inside = outer->first;
    if (is_node(inside))
        return vf_outline_of(inside) == outline ? inside : wrapped_in(inside, outline, depth - 1);
    VF_JSON_EACH (child, inside->type == VF_JSON_OBJECT ? inside : NULL) {
        const VfJson *found = is_node(child) && vf_outline_of(child) == outline
                                  ? child
                                  : wrapped_in(child, outline, depth - 1);
        if (found)
            return found;
    }
    return NULL;
}

static void compare(Search *search, Pair pair);

static bool try_wrapper(Search *search, Pair pair, VfSide side)
{
    const VfJson *outer = side ? pair.b : pair.a, *other = side ? pair.a : pair.b;
    if (!is_node(other) || !is_node(outer) || !outer->parent)
        return false;

    const VfJson *inner = wrapped_in(outer, vf_outline_of(other), MOST_WRAPPERS);
    if (!inner)
        return false;
    add(search, pair,
        vf_arena_printf(search->arena, "only %s has `%s` around a node", vf_side_phrase(side),
                        key_of(search, outer->first)));
    compare(search, side ? (Pair){other, inner} : (Pair){inner, other});
    return true;
}

static void add_unlike(Search *search, Pair pair)
{
    const char *placeholders[] = {placeholder_in(search, VF_ORACLE, pair.a),
                                  placeholder_in(search, VF_SUBJECT, pair.b)};
    bool has_placeholder = placeholders[0] || placeholders[1];
    if (!has_placeholder &&
        (try_wrapper(search, pair, VF_ORACLE) || try_wrapper(search, pair, VF_SUBJECT)))
        return;
    note_numbers(search, pair.a);
    note_numbers(search, pair.b);
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        if (placeholders[side])
            add(search, pair, vf_left_out_phrase(search->arena, side, placeholders[side]));
    if (has_placeholder)
        return;
    VfDifference *difference = &add(search, pair, "")->difference;
    difference->where = where_is(search, pair.a ? pair.a : pair.b);
    difference->kinds[VF_ORACLE] = kind_of(search, pair.a, pair.b);
    difference->kinds[VF_SUBJECT] = kind_of(search, pair.b, pair.a);
}

static bool are_alike(const Search *search, Pair pair)
{
    if (!pair.a || !pair.b || pair.a->type != pair.b->type ||
        placeholder_in(search, VF_ORACLE, pair.a) || placeholder_in(search, VF_SUBJECT, pair.b))
        return false;
    if (!is_node(pair.a) || !is_node(pair.b))
        return true;
    return pair.a->first->key_length == pair.b->first->key_length &&
           memcmp(pair.a->first->key, pair.b->first->key, pair.a->first->key_length) == 0;
}

static void compare(Search *search, Pair pair)
{
    if (vf_same_text(pair, &search->mismatch))
        return;
    if (!are_alike(search, pair)) {
        add_unlike(search, pair);
        return;
    }
    if (pair.a->type < VF_JSON_ARRAY) {
        Found *found = add(
            search, pair,
            vf_arena_printf(search->arena, "at %s, the values differ", where_is(search, pair.a)));
        if (vf_is_whole_number(pair.a) && vf_is_whole_number(pair.b) && nearest_member(pair.a))
            found->number_key = key_of(search, nearest_member(pair.a));
        return;
    }
    bool is_reordered;
    g_autoptr(GArray) children = pair.a->type == VF_JSON_ARRAY
                                     ? vf_align(search->shapes, pair.a, pair.b, &is_reordered)
                                     : vf_pair_members(pair.a, pair.b, &is_reordered);
    if (is_reordered) {
        add(search, pair,
            vf_arena_printf(search->arena, "at %s, the order differs", where_is(search, pair.a)));
        note_numbers(search, pair.a->type == VF_JSON_ARRAY ? pair.a : NULL);
    }
    for (guint i = 0; i < children->len; i++)
        compare(search, g_array_index(children, Pair, i));
}

VfList vf_placeholders_of(VfArena *arena, const VfResult *result)
{
    VfList names = {0};
    const VfJson *notes =
        result->partial ? vf_json_parse(arena, result->notes->str, result->notes->len, NULL) : NULL;
    VF_JSON_EACH (name, vf_json_get(notes, "partial"))
        if (name->type == VF_JSON_STRING)
            vf_list_push(arena, &names, vf_json_string(arena, name));
    if (!names.len && result->partial)
        vf_list_push(arena, &names, vf_arena_strdup(arena, result->partial));
    return names;
}

VfList vf_find_differences(VfArena *arena, const VfResult *const results[VF_SIDE_COUNT],
                           const char *const patterns[VF_SIDE_COUNT])
{
    g_autoptr(GHashTable) shapes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shifted_keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) noted = g_hash_table_new(NULL, NULL);
    g_autoptr(VfSpans) spans = vf_spans_new(results[0]->notes, results[1]->notes);
    Search search = {.arena = arena,
                     .shapes = shapes,
                     .spans = spans,
                     .patterns = patterns,
                     .shifted_keys = shifted_keys,
                     .noted = noted};
    const VfJson *roots[VF_SIDE_COUNT];
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        roots[side] =
            vf_json_parse(arena, results[side]->text->str, results[side]->text->len, NULL);
        search.cursors[side] = vf_path_cursor_at(roots[side]);
        search.placeholders[side] = g_hash_table_new(g_str_hash, g_str_equal);
        VfList names = vf_placeholders_of(arena, results[side]);
        for (guint i = 0; i < names.len; i++)
            g_hash_table_add(search.placeholders[side], names.at[i]);
    }
    if (roots[0] || roots[1])
        compare(&search, (Pair){roots[0], roots[1]});
    VfList differences = {0};
    for (guint i = 0; i < search.found.len; i++) {
        const Found *found = search.found.at[i];
        if (!found->number_key || !g_hash_table_contains(shifted_keys, found->number_key))
            vf_list_push(arena, &differences, &found->difference);
    }
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        g_hash_table_unref(search.placeholders[side]);
        vf_path_cursor_clear(&search.cursors[side]);
    }
    return differences;
}
