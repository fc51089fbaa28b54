/* The patterns that compare a value: paths, literals and ranges. */
#include "typeck/pattern.h"

/* The rest of the rules for a const's type are in checks/constants.c. */
static bool is_concrete(Checker *c, Type *type)
{
    return type->kind != TY_PARAM && implements_lang(c, "sized", type);
}

void check_path_pattern(Checker *c, Node *pattern, Type *type, G_GNUC_UNUSED guint32 mode)
{
    Type *found = check_value_path(c, pattern);
    const Def *target = typed_of(c, pattern)->target;
    if (found->kind == TY_FN_DEF || def_is(target, N_STATIC))
        abandon(c->in, "pattern that names no constant");
    if (def_is(target, N_CONST) && !is_concrete(c, resolve_with_obligations(c, found)))
        abandon(c->in, "pattern with a constant that may not be matched");

    demand_pattern_type(c, pattern, type, found);
}

static bool is_slice_reference(Checker *c, const Type *type)
{
    return type->kind == TY_REF && resolve_with_obligations(c, type_arg(type, 0))->kind == TY_SLICE;
}

/* Of a literal, or of one end of a range. */
static Type *value_type(Checker *c, Node *value, const Type *matched)
{
    const Node *unsigned_value = value->kind == N_UNARY ? value->operand : value;
    if (unsigned_value->kind != N_LITERAL && value->kind != N_NAME)
        abandon(c->in, "pattern with such a value");

    Type *found = check_expr(c, value, ANY_TYPE);
    if (value->kind == N_NAME && !def_is(typed_of(c, value)->target, N_CONST))
        abandon(c->in, "pattern that names no constant");

    /* A byte string matches a slice too. */
    bool is_byte_string = value->kind == N_LITERAL && value->token->kind == TOKEN_BYTE_STR;
    if (is_byte_string && is_slice_reference(c, matched)) {
        Type *byte = type_primitive(c->session, "u8");
        return reference_to(c, 0, type_around(c->session, TY_SLICE, 0, byte));
    }
    return found;
}

/* `end` may be NULL. */
static void check_range_end(Checker *c, Node *end, Type *matched)
{
    if (!end)
        return;

    Type *found = value_type(c, end, matched);
    if (!is_integer(found) && !is_float(found) && found->kind != TY_CHAR)
        abandon(c->in, "range pattern of such a type");
    demand_pattern_type(c, end, matched, found);
}

void check_value_pattern(Checker *c, Node *pattern, Type *type, G_GNUC_UNUSED guint32 mode)
{
    if (pattern->kind == N_PAT_RANGE) {
        check_range_end(c, pattern->lhs, type);
        check_range_end(c, pattern->rhs, type);
    } else {
        demand_pattern_type(c, pattern->operand, type, value_type(c, pattern->operand, type));
    }
}
