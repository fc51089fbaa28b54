#include "traits/knowable.h"

/* A reference, a box or a pin. */
static bool is_fundamental(const Type *type)
{
    if (type->kind == TY_ADT)
        return node_attribute(type->def->node, "fundamental");
    return type->kind == TY_REF;
}

Type *uncovered(Type *type)
{
    while (is_fundamental(type))
        type = type_arg(type, 0);
    return type;
}

bool is_local_type(const Type *type)
{
    if (type->kind != TY_ADT && type->kind != TY_DYN)
        return false;
    return type->def && !def_is_external(type->def);
}

bool is_knowable(const Type *goal)
{
    bool has_local_type = false;
    EACH (Type, arg, goal->args) {
        const Type *type = uncovered(shallow_resolve(arg));
        if (type->kind == TY_VAR && !type->is_const)
            return false;
        if (is_local_type(type))
            has_local_type = true;
    }

    const Def *trait = goal->def;
    return has_local_type || !def_is_external(trait) || node_attribute(trait->node, "fundamental");
}

Outcome solve_unknowable(Infer *in, Type *goal)
{
    VfList implied = {0};
    elaborate(in, goal, &implied);

    Snapshot before = snapshot(in);
    EACH (Type, bound, implied)
        if (bound->kind == TY_IMPLEMENTS && is_knowable(bound))
            require(in, normalized(in, bound));

    Outcome outcome = select_where_possible(in, before.pending);
    rollback_to(in, before);
    return outcome == FAILS ? FAILS : UNDECIDED;
}
