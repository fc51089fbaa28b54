/* Makes the signatures of differences say more: their values, their labels, and whether they lie in
 * an error or in a reference. */
#include "align.h"
#include "labels.h"
#include "message.h"
#include "nodes.h"
#include "paths.h"
#include "references.h"

#include <string.h>

enum {
    MAX_VALUE_LENGTH = 60,
    MAX_ERROR_DEPTH = 4, /* of a value within an error */
};

typedef struct {
    VfArena *arena;
    const VfFixture *fixture;
    Labels labels[VF_SIDE_COUNT];
    Declarations declarations[VF_SIDE_COUNT];
} Refiner;

/* NULL if it is too long for a phrase. */
static const char *spelling_of(VfArena *arena, const VfJson *value)
{
    if (value->length > MAX_VALUE_LENGTH)
        return NULL;
    return vf_arena_strndup(arena, value->text, value->length);
}

static void set_values(VfSignature *signature, const char *oracle, const char *subject)
{
    if (!oracle || !subject || g_str_equal(oracle, subject))
        return;

    signature->values[VF_ORACLE] = oracle;
    signature->values[VF_SUBJECT] = subject;
}

static bool is_error_list(const VfJson *value)
{
    return value && value->type == VF_JSON_ARRAY && vf_json_get(value->parent, "errors") == value;
}

/* The error that is this value or holds it, or else the first of a node of errors; or NULL. */
static const VfJson *error_at(const VfJson *value)
{
    if (is_node(value) && is_error_list(value->first))
        return value->first->first;

    for (int depth = 0; value && depth <= MAX_ERROR_DEPTH; depth++) {
        if (is_error_list(value->parent))
            return value;
        value = value->parent;
    }
    return NULL;
}

static const char *label_of(Refiner *refiner, VfSide side, const VfJson *value)
{
    PathCursor cursor = vf_path_cursor_at(vf_root_of(value));
    const char *path = vf_path_cursor_move(&cursor, value);
    const char *label = vf_label_at(&refiner->labels[side], refiner->arena, path);
    vf_path_cursor_clear(&cursor);
    return label;
}

/* False unless the difference lies in an error. */
static bool refine_error(Refiner *refiner, VfDifference *difference)
{
    VfSignature signature = {.kind = VF_DIFFERENCE_ERROR};
    bool has_error = false;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfJson *error = error_at(difference->values[side]);
        if (!error)
            continue;

        has_error = true;
        signature.shapes[side].type = VF_SHAPE_OBJECT;
        signature.labels[side] = label_of(refiner, side, error);
    }
    if (!has_error)
        return false;

    /* Errors with two labels were paired only for want of a better match. */
    const char *label = signature.labels[VF_SUBJECT];
    if (label && g_strcmp0(label, signature.labels[VF_ORACLE]) != 0) {
        signature.shapes[VF_ORACLE].type = VF_SHAPE_NOTHING;
        signature.labels[VF_ORACLE] = NULL;
    }

    difference->signature = signature;
    return true;
}

/* False unless the difference lies in a reference to something else. */
static bool refine_reference(Refiner *refiner, VfDifference *difference)
{
    const VfJson *reference = NULL;
    const VfJson *references[VF_SIDE_COUNT] = {0};
    const char *names[VF_SIDE_COUNT] = {0};
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!difference->values[side])
            continue;

        reference = vf_reference_around(difference->values[side]);
        if (!reference || vf_reference_is_declaration(reference))
            return false;

        references[side] = reference;
        names[side] = vf_reference_name(&refiner->declarations[side], refiner->arena, reference);
    }

    /* A number that nothing declares is a plain value. */
    if (!names[VF_ORACLE] && !names[VF_SUBJECT])
        return false;

    /* Nor is this a reference to something else, if one side has none at all. */
    bool is_one_sided = !difference->values[VF_ORACLE] || !difference->values[VF_SUBJECT];
    bool is_whole =
        reference == difference->values[VF_ORACLE] || reference == difference->values[VF_SUBJECT];
    if (is_one_sided && is_whole)
        return false;

    VfSignature signature = {
        .kind = VF_DIFFERENCE_REFERENCE,
        .where = vf_where_is(refiner->arena, reference),
    };
    set_values(&signature, names[VF_ORACLE], names[VF_SUBJECT]);

    if (difference->signature.kind == VF_DIFFERENCE_RENUMBERED) {
        if (!signature.values[VF_ORACLE])
            return false;
        difference->is_uncounted = true;
    }

    difference->signature = signature;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        difference->references[side] = references[side];
    return true;
}

static void refine_value(Refiner *refiner, VfDifference *difference)
{
    VfArena *arena = refiner->arena;
    const VfJson *oracle = difference->values[VF_ORACLE];
    set_values(&difference->signature, spelling_of(arena, oracle),
               spelling_of(arena, difference->values[VF_SUBJECT]));

    if (is_node(oracle->parent) && oracle->parent->parent)
        difference->signature.name = vf_key_of(arena, oracle);
}

/* The tool's first message in {"rejected": {"message": [...]}}, or NULL. */
static const char *rejection_message(Refiner *refiner, const VfJson *value)
{
    g_autoptr(GString) text = g_string_new(NULL);
    VF_JSON_EACH (line, vf_json_get(vf_json_get(value, "rejected"), "message")) {
        const char *words = vf_json_string(refiner->arena, line);
        g_string_append_printf(text, "%s\n", words ? words : "");
    }
    return vf_find_message(refiner->arena, text->str, ANY_MESSAGE, refiner->fixture);
}

/* The names in a compiler's message are mostly the fixture's own, so they count as values. */
static bool refine_rejection(Refiner *refiner, VfDifference *difference)
{
    VfArena *arena = refiner->arena;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const char *message = rejection_message(refiner, difference->values[side]);
        if (!message)
            continue;

        g_autoptr(GString) spelled = g_string_new(NULL);
        vf_json_quote(spelled, message, strlen(message));
        difference->signature = (VfSignature){
            .kind = VF_DIFFERENCE_MESSAGE,
            .side = side,
            .name = "has its code rejected",
            .crash_message = vf_mask_quoted_names(arena, message),
        };
        difference->signature.values[side] = vf_arena_strdup(arena, spelled->str);
        return true;
    }
    return false;
}

static void refine_shape(Refiner *refiner, VfDifference *difference)
{
    if (refine_rejection(refiner, difference))
        return;

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const char *path = difference->paths[side];
        if (path)
            difference->signature.labels[side] =
                vf_label_at(&refiner->labels[side], refiner->arena, path);
    }
}

/* A wrapper that starts with a string, as {"coerce": {"kind": "unsize", ...}} does, holds it. */
static void refine_wrapper(Refiner *refiner, VfDifference *difference)
{
    VfSide side = difference->signature.side;
    const VfJson *first = difference->values[side]->first->first;
    if (first && first->type == VF_JSON_STRING)
        difference->signature.values[side] = spelling_of(refiner->arena, first);
}

static void refine(Refiner *refiner, VfDifference *difference)
{
    switch (difference->signature.kind) {
    case VF_DIFFERENCE_VALUE:
        if (!refine_error(refiner, difference) && !refine_reference(refiner, difference))
            refine_value(refiner, difference);
        break;
    case VF_DIFFERENCE_SHAPE:
        if (!refine_error(refiner, difference) && !refine_reference(refiner, difference))
            refine_shape(refiner, difference);
        break;
    case VF_DIFFERENCE_RENUMBERED:
        refine_reference(refiner, difference);
        break;
    case VF_DIFFERENCE_WRAPPER:
        refine_wrapper(refiner, difference);
        break;
    default:
        break;
    }
}

void vf_refine_signatures(VfArena *arena, const VfFixture *fixture, VfList differences,
                          const VfResult *const results[VF_SIDE_COUNT])
{
    Refiner refiner = {.arena = arena, .fixture = fixture};
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        refiner.labels[side].notes = results[side]->notes;

    for (guint i = 0; i < differences.len; i++)
        refine(&refiner, differences.at[i]);

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        vf_labels_clear(&refiner.labels[side]);
        vf_declarations_clear(&refiner.declarations[side]);
    }
}
