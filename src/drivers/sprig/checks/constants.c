/* The values in patterns. A range must hold one; and a const is compared part by part, which only a
 * derived PartialEq promises to do. */
#include "checks/checks.h"
#include "checks/usefulness.h"

enum {
    MAX_CONST_DEPTH = 16
};

/* A derive that sprig doesn't know may do anything. */
static bool derives_equality(const Def *adt)
{
    EACH (Derive, derive, adt->derives)
        if (!derive->trait || is_lang(derive->trait, "eq"))
            return true;
    return false;
}

static bool is_structural(Checker *c, Type *adt)
{
    if (!def_is_external(adt->def))
        return derives_equality(adt->def);

    /* Only the standard library's snapshot tells a derived impl from another. */
    if (!vf_is_one_of(adt->def->crate_name, "core alloc std"))
        return true;
    return may_implement(c, lang_item(c->in, "structural_peq"), adt, NULL);
}

static bool has_opaque_part(Checker *c, Type *type, int depth);

static bool has_opaque_field(Checker *c, const Type *adt, int depth)
{
    EACH (Node, field, adt->def->node->list)
        if (has_opaque_part(c, field_type(c, node_def(c->session, field), adt), depth + 1))
            return true;
    return false;
}

/* Whether every value of the type has a part that can't be a pattern. What a variant or a slice
 * holds depends on the value. */
static bool has_opaque_part(Checker *c, Type *type, int depth)
{
    if (depth > MAX_CONST_DEPTH)
        return false;

    type = shallow_resolve(type);
    switch (type->kind) {
    case TY_ADT:
        if (!is_structural(c, type))
            return true;
        return def_is(type->def, N_STRUCT) && has_opaque_field(c, type, depth);
    case TY_REF:
        return has_opaque_part(c, type_arg(type, 0), depth + 1);
    case TY_TUPLE:
        EACH (Type, part, type->args)
            if (has_opaque_part(c, part, depth + 1))
                return true;
        return false;
    case TY_FN_POINTER:
    case TY_DYN:
        return true;
    default:
        return false;
    }
}

static void visit(Checker *c, Node *node)
{
    visit_children(c, node, visit);
    if (node->kind == N_PAT_RANGE && is_empty_range(c, node))
        report(c, node->span, "empty range pattern");
    if (node->kind != N_PAT_PATH || !def_is(typed_of(c, node)->target, N_CONST))
        return;

    Type *type = shallow_resolve(typed_of(c, node)->type);
    if (type_is_scalar(type))
        return;

    if (has_opaque_part(c, type, 0) || !may_implement(c, lang_item(c->in, "eq"), type, type))
        report(c, node->span, "constant that can't be a pattern");
}

void check_constant_patterns(Checker *c, Node *body)
{
    visit(c, body);
}
