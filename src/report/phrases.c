/* Puts differences and causes into words. */
#include "internal.h"

static const char *const SHAPE_PHRASES[VF_SHAPE_TYPE_COUNT] = {
    [VF_SHAPE_NOTHING] = "nothing",  [VF_SHAPE_NULL] = "null",       [VF_SHAPE_BOOL] = "a boolean",
    [VF_SHAPE_NUMBER] = "a number",  [VF_SHAPE_STRING] = "a string", [VF_SHAPE_ARRAY] = "a list",
    [VF_SHAPE_OBJECT] = "an object",
};

const char *vf_side_phrase(VfSide side)
{
    return side == VF_ORACLE ? "the oracle" : "the subject";
}

static const char *where_phrase(const VfSignature *signature)
{
    return signature->where ? signature->where : "the top";
}

static char *shape_phrase(VfShape shape)
{
    if (shape.type == VF_SHAPE_NODE)
        return g_strdup_printf("`%s`", shape.node_kind);
    return g_strdup(SHAPE_PHRASES[shape.type]);
}

static char *shapes_text(const VfSignature *signature, VfOpenPart open_part)
{
    const char *where = where_phrase(signature);
    g_autofree char *oracle = shape_phrase(signature->shapes[VF_ORACLE]);
    g_autofree char *subject = shape_phrase(signature->shapes[VF_SUBJECT]);

    switch (open_part) {
    case VF_OPEN_WHERE:
        return g_strdup_printf("the oracle has %s where the subject has %s", oracle, subject);
    case VF_OPEN_ORACLE_SHAPE:
        return g_strdup_printf("at %s, the subject has %s, whatever the oracle has", where,
                               subject);
    case VF_OPEN_SUBJECT_SHAPE:
        return g_strdup_printf("at %s, the oracle has %s, whatever the subject has", where, oracle);
    case VF_OPEN_NOTHING:
        break;
    }
    return g_strdup_printf("at %s, the oracle has %s and the subject %s", where, oracle, subject);
}

static char *failure_text(const VfSignature *signature)
{
    const char *side = vf_side_phrase(signature->side);
    if (signature->crash_place)
        return g_strdup_printf("%s %s at %s", side, signature->name, signature->crash_place);
    if (signature->crash_message)
        return g_strdup_printf("%s %s: %s", side, signature->name, signature->crash_message);
    return g_strdup_printf("%s %s", side, signature->name);
}

static char *pattern_text(const VfPattern *pattern)
{
    const VfSignature *signature = &pattern->signature;
    const char *side = vf_side_phrase(signature->side);

    switch (signature->kind) {
    case VF_DIFFERENCE_SHAPE:
        return shapes_text(signature, pattern->open_part);
    case VF_DIFFERENCE_ORDER:
        return g_strdup_printf("at %s, the order differs", where_phrase(signature));
    case VF_DIFFERENCE_WRAPPER:
        return g_strdup_printf("only %s has `%s` around a node", side, signature->name);
    case VF_DIFFERENCE_PLACEHOLDER:
        return g_strdup_printf("%s left out: %s", side, signature->name);
    case VF_DIFFERENCE_FAILURE:
        return failure_text(signature);
    case VF_DIFFERENCE_TIMEOUT:
        return g_strdup_printf("%s ran out of time", side);
    default:
        return g_strdup_printf("at %s, the values differ", where_phrase(signature));
    }
}

char *vf_difference_text(const VfDifference *difference)
{
    VfPattern pattern = {.signature = difference->signature, .open_part = VF_OPEN_NOTHING};
    return pattern_text(&pattern);
}

char *vf_cause_text(const VfCause *cause)
{
    return pattern_text(&cause->pattern);
}
