/* The tree comparison: walks two results together, and lists how they differ. */
#include "align.h"
#include "nodes.h"
#include "paths.h"
#include "placeholders.h"
#include "renumbering.h"

typedef struct {
    VfArena *arena;
    VfSpans *spans;
    GHashTable *content_hashes; /* for vf_align */
    Placeholders placeholders[VF_SIDE_COUNT];
    PathCursor cursors[VF_SIDE_COUNT];
    Renumbering renumbering;
    Mismatch mismatch;
    VfList differences;
} Comparison;

/* Here and below, `is_nested` is that of VfDifference. */
static void compare(Comparison *comparison, Pair pair, bool is_nested);

static const char *path_of(Comparison *comparison, VfSide side, const VfJson *value)
{
    return vf_arena_strdup(comparison->arena,
                           vf_path_cursor_move(&comparison->cursors[side], value));
}

/* Two whole results differ in kind when one is a list of errors, as in {"errors": [...]}. The first
 * error is then the place to look at. */
static const char *path_of_first_error(Comparison *comparison, Pair roots)
{
    const char *path = ".";
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfJson *root = pair_side(roots, side);
        if (is_node(root) && root->first->type == VF_JSON_ARRAY && root->first->first)
            path = path_of(comparison, side, root->first->first);
    }
    return path;
}

static const char *position_of(Comparison *comparison, Pair pair, const char *const *paths)
{
    VfSide side = pair.a ? VF_ORACLE : VF_SUBJECT;
    bool is_root = !pair_either(pair)->parent;
    const char *path = is_root ? path_of_first_error(comparison, pair) : paths[side];

    const char *position = vf_spans_find(comparison->spans, side, path);
    return position && *position ? vf_arena_strdup(comparison->arena, position) : NULL;
}

static VfDifference *add(Comparison *comparison, Pair pair, bool is_nested, VfSignature signature)
{
    VfDifference *difference = VF_NEW(comparison->arena, VfDifference);
    *difference = (VfDifference){
        .signature = signature,
        .values = {[VF_ORACLE] = pair.a, [VF_SUBJECT] = pair.b},
        .is_nested = is_nested,
    };

    if (pair.a)
        difference->paths[VF_ORACLE] = path_of(comparison, VF_ORACLE, pair.a);
    if (pair.a && pair.b && !is_nested)
        difference->paths[VF_SUBJECT] = difference->paths[VF_ORACLE];
    else if (pair.b)
        difference->paths[VF_SUBJECT] = path_of(comparison, VF_SUBJECT, pair.b);
    difference->position = position_of(comparison, pair, difference->paths);

    vf_list_push(comparison->arena, &comparison->differences, difference);
    return difference;
}

/* For the kinds whose signature is only where they are. */
static void add_plain(Comparison *comparison, Pair pair, bool is_nested, VfDifferenceKind kind)
{
    VfSignature signature = {.kind = kind, .where = vf_where_is(comparison->arena, pair.a)};
    add(comparison, pair, is_nested, signature);
}

static void note_replaced(Comparison *comparison, Pair pair)
{
    vf_renumbering_note(&comparison->renumbering, pair.a);
    vf_renumbering_note(&comparison->renumbering, pair.b);
}

/* False if neither value is a placeholder. */
static bool add_placeholders(Comparison *comparison, Pair pair, bool is_nested)
{
    bool has_added = false;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const char *name = vf_placeholder_in(&comparison->placeholders[side], comparison->arena,
                                             pair_side(pair, side));
        if (!name)
            continue;

        VfSignature signature = {.kind = VF_DIFFERENCE_PLACEHOLDER, .side = side, .name = name};
        add(comparison, pair, is_nested || has_added, signature);
        has_added = true;
    }

    if (has_added)
        note_replaced(comparison, pair);
    return has_added;
}

/* False unless the side's node is a wrapper around one like the other side's. */
static bool add_wrapper(Comparison *comparison, Pair pair, bool is_nested, VfSide side)
{
    if (!is_node(pair.a) || !is_node(pair.b) || !pair.a->parent)
        return false;

    Pair unwrapped = pair;
    if (side == VF_ORACLE)
        unwrapped.a = vf_find_wrapped(pair.a, pair.b);
    else
        unwrapped.b = vf_find_wrapped(pair.b, pair.a);
    if (!unwrapped.a || !unwrapped.b)
        return false;

    VfSignature signature = {
        .kind = VF_DIFFERENCE_WRAPPER,
        .side = side,
        .name = vf_key_of(comparison->arena, pair_side(pair, side)->first),
    };
    add(comparison, pair, is_nested, signature);
    compare(comparison, unwrapped, /*is_nested=*/true);
    return true;
}

static void compare_unlike(Comparison *comparison, Pair pair, bool is_nested)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        if (add_wrapper(comparison, pair, is_nested, side))
            return;

    VfArena *arena = comparison->arena;
    VfSignature signature = {
        .kind = VF_DIFFERENCE_SHAPE,
        .where = vf_where_is(arena, pair_either(pair)),
        .shapes[VF_ORACLE] = vf_shape_of(arena, pair.a, pair.b),
        .shapes[VF_SUBJECT] = vf_shape_of(arena, pair.b, pair.a),
    };
    add(comparison, pair, is_nested, signature);
    note_replaced(comparison, pair);
}

static void compare_all(Comparison *comparison, const GArray *pairs, bool is_nested)
{
    for (guint i = 0; i < pairs->len; i++)
        compare(comparison, g_array_index(pairs, Pair, i), is_nested);
}

static void compare_objects(Comparison *comparison, Pair objects, bool is_nested)
{
    bool is_reordered;
    g_autoptr(GArray) members = vf_pair_members(objects.a, objects.b, &is_reordered);
    if (is_reordered)
        add_plain(comparison, objects, is_nested, VF_DIFFERENCE_ORDER);
    compare_all(comparison, members, is_nested || is_reordered);
}

/* `first` is the two elements at the index where the shift starts. */
static VfDifference *start_shift(Comparison *comparison, Pair arrays, Pair first)
{
    const char *array_path = path_of(comparison, VF_ORACLE, arrays.a);
    VfDifference *shift =
        add(comparison, first, /*is_nested=*/false, (VfSignature){.kind = VF_DIFFERENCE_SHIFTED});
    shift->array_path = array_path;
    return shift;
}

/* Compares aligned elements. Each stretch of them that don't have the same index on both sides is
 * one shift, and their own differences are nested in it. */
static void compare_with_shifts(Comparison *comparison, Pair arrays, const GArray *elements)
{
    Pair opposite = {.a = arrays.a->first, .b = arrays.b->first};
    VfDifference *shift = NULL;

    for (guint i = 0; i < elements->len; i++) {
        Pair pair = g_array_index(elements, Pair, i);
        if (pair.a && pair.b && pair.a->index == pair.b->index) {
            shift = NULL;
            opposite = pair_next(pair);
            compare(comparison, pair, /*is_nested=*/false);
            continue;
        }

        if (!shift)
            shift = start_shift(comparison, arrays, opposite);
        guint last_index = MAX(pair.a ? pair.a->index : 0, pair.b ? pair.b->index : 0);
        guint count = last_index - pair_either(opposite)->index + 1;
        shift->shifted_count = MAX(shift->shifted_count, count);
        compare(comparison, pair, /*is_nested=*/true);
    }
}

static void compare_arrays(Comparison *comparison, Pair arrays, bool is_nested)
{
    bool is_reordered;
    g_autoptr(GArray) elements =
        vf_align(comparison->content_hashes, arrays.a, arrays.b, &is_reordered);
    if (is_reordered) {
        add_plain(comparison, arrays, is_nested, VF_DIFFERENCE_ORDER);
        vf_renumbering_note(&comparison->renumbering, arrays.a);
    }

    if (is_nested || is_reordered)
        compare_all(comparison, elements, /*is_nested=*/true);
    else
        compare_with_shifts(comparison, arrays, elements);
}

static bool have_same_shape(Pair pair)
{
    if (!pair.a || !pair.b || pair.a->type != pair.b->type)
        return false;
    if (is_node(pair.a) && is_node(pair.b))
        return vf_same_key(pair.a->first, pair.b->first);
    return true;
}

static void compare(Comparison *comparison, Pair pair, bool is_nested)
{
    if (vf_same_text(pair, &comparison->mismatch))
        return;
    if (add_placeholders(comparison, pair, is_nested))
        return;

    if (!have_same_shape(pair))
        compare_unlike(comparison, pair, is_nested);
    else if (pair.a->type == VF_JSON_OBJECT)
        compare_objects(comparison, pair, is_nested);
    else if (pair.a->type == VF_JSON_ARRAY)
        compare_arrays(comparison, pair, is_nested);
    else
        add_plain(comparison, pair, is_nested, VF_DIFFERENCE_VALUE);
}

/* This comes last, as a number may be used before the value that it counts. */
static void mark_renumbered(Comparison *comparison)
{
    for (guint i = 0; i < comparison->differences.len; i++) {
        VfDifference *difference = comparison->differences.at[i];
        if (vf_renumbering_explains(&comparison->renumbering, difference))
            difference->signature.kind = VF_DIFFERENCE_RENUMBERED;
    }
}

VfList vf_find_differences(VfArena *arena, const VfConfig *config,
                           const VfResult *const results[VF_SIDE_COUNT])
{
    g_autoptr(GHashTable) content_hashes = g_hash_table_new(NULL, NULL);
    g_autoptr(VfSpans) spans = vf_spans_new(results[VF_ORACLE]->notes, results[VF_SUBJECT]->notes);
    Comparison comparison = {
        .arena = arena,
        .spans = spans,
        .content_hashes = content_hashes,
        .renumbering = vf_renumbering_new(arena),
    };

    const VfJson *roots[VF_SIDE_COUNT];
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfResult *result = results[side];
        roots[side] = vf_json_parse(arena, result->text->str, result->text->len, NULL);
        comparison.cursors[side] = vf_path_cursor_at(roots[side]);
        comparison.placeholders[side] = vf_placeholders_read(arena, &config->sides[side], result);
    }

    if (roots[VF_ORACLE] || roots[VF_SUBJECT])
        compare(&comparison, (Pair){.a = roots[VF_ORACLE], .b = roots[VF_SUBJECT]},
                /*is_nested=*/false);
    mark_renumbered(&comparison);

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        vf_placeholders_clear(&comparison.placeholders[side]);
        vf_path_cursor_clear(&comparison.cursors[side]);
    }
    vf_renumbering_clear(&comparison.renumbering);
    return comparison.differences;
}

bool vf_difference_is_consequence(const VfDifference *difference)
{
    VfDifferenceKind kind = difference->signature.kind;
    return kind == VF_DIFFERENCE_RENUMBERED || kind == VF_DIFFERENCE_SHIFTED;
}
