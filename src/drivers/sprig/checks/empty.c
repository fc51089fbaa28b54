/* Types that have no value, and so need no pattern. */
#include "checks/checks.h"
#include "typeck/checker.h"

enum {
    MAX_EMPTY_DEPTH = 8
};

static bool is_empty(Checker *c, const Type *type, int depth);

/* What a private field holds is its module's secret. */
static bool has_empty_field(Checker *c, const Def *owner, const Type *adt, int depth)
{
    EACH (Node, field, owner->node->list)
        if ((def_is(owner, N_VARIANT) ||
             def_is_within(c->item, node_def(c->session, field)->visible)) &&
            is_empty(c, shallow_resolve(field_type(c, node_def(c->session, field), adt)),
                     depth + 1))
            return true;
    return false;
}

static bool is_empty(Checker *c, const Type *type, int depth)
{
    c->coverage_in_doubt |= depth > MAX_EMPTY_DEPTH;
    if (type->kind == TY_NEVER || depth > MAX_EMPTY_DEPTH)
        return type->kind == TY_NEVER;
    if (type->kind == TY_ARRAY)
        return type_arg(type, 1)->kind == TY_CONST && !same_text(type_arg(type, 1)->name, "0") &&
               is_empty(c, type_arg(type, 0), depth + 1);
    if (type->kind == TY_TUPLE) {
        EACH (Type, part, type->args)
            if (is_empty(c, shallow_resolve(part), depth + 1))
                return true;
    }
    if (type->kind != TY_ADT || def_is(type->def, N_UNION))
        return false;
    if (def_is(type->def, N_STRUCT))
        return has_empty_field(c, type->def, type, depth);
    EACH (Node, variant, type->def->node->list)
        if (!has_empty_field(c, node_def(c->session, variant), type, depth))
            return false;
    return true;
}

bool has_no_value(Checker *c, const Type *type)
{
    return is_empty(c, type, 0);
}
