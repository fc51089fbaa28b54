/* A function's `impl Trait` results, as its own body sees them. */
#include "typeck/common.h"

static Type *reveal(Checker *c, Type *type);

static void require_opaque_bounds(Checker *c, const Type *opaque)
{
    VfList bounds = lower_opaque_bounds(c->program, opaque);
    EACH (Type, bound, bounds) {
        /* Each bound has an error of its own. */
        Cause *outer = blame_on(c, opaque->expr, NULL);
        Type *predicate = reveal(c, instantiate_rigid(c->in, bound, opaque->args));
        require(c->in, normalized(c->in, predicate));
        restore_blame(c, outer);
    }
}

static Type *variable_for(Checker *c, const Type *opaque)
{
    EACH (HiddenType, earlier, c->in->hidden_types)
        if (earlier->opaque->serial == opaque->serial)
            return earlier->variable;

    HiddenType *added = VF_NEW(c->session->arena, HiddenType);
    *added = (HiddenType){.opaque = opaque, .variable = next_ty_var(c)};
    push(c, &c->in->hidden_types, added);

    VfList bounds = lower_opaque_bounds(c->program, opaque);
    EACH (Type, bound, bounds)
        if (has_error(c, bound))
            added->variable = error_type(c);

    require_opaque_bounds(c, opaque);
    return added->variable;
}

static Type *reveal(Checker *c, Type *type)
{
    type = shallow_resolve(type);
    if (type->kind == TY_OPAQUE && type->def == c->item)
        return variable_for(c, type);
    if (type->args.len == 0)
        return type;

    Type *copy = without_args(c->in, type);
    EACH (Type, arg, type->args)
        push(c, &copy->args, reveal(c, arg));
    return copy;
}

Type *revealed_result(Checker *c)
{
    Type *written = lower_type(c->program, c->item->node->type);
    Type *result = instantiate_rigid(c->in, written, c->own_args);
    return normalized(c->in, reveal(c, result));
}

void record_hidden_types(Checker *c)
{
    EACH (HiddenType, hidden, c->in->hidden_types) {
        Type *type = c->has_errors ? error_type(c) : resolve_vars(c->in, hidden->variable);
        if (contains_kind(c->in, type, TY_VAR))
            abandon(c->in, "`impl Trait` result that nothing decides");
        typed(c->session, hidden->opaque->expr)->hidden = type;
    }
}
