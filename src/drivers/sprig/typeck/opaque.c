/* A function's `impl Trait` results, as its own body sees them. */
#include "typeck/common.h"

typedef struct {
    const Type *opaque;
    Type *variable; /* the type that it hides */
} HiddenType;

static Type *reveal(Checker *c, Type *type, VfList *hidden);

static void require_opaque_bounds(Checker *c, const Type *opaque, VfList *hidden)
{
    VfList bounds = lower_opaque_bounds(c->program, opaque);
    EACH (Type, bound, bounds) {
        /* Each bound has an error of its own. */
        Cause *outer = blame_on(c, opaque->expr, NULL);
        Type *predicate = reveal(c, instantiate_rigid(c->in, bound, opaque->args), hidden);
        require(c->in, normalized(c->in, predicate));
        restore_blame(c, outer);
    }
}

static Type *variable_for(Checker *c, const Type *opaque, VfList *hidden)
{
    EACH (HiddenType, earlier, *hidden)
        if (earlier->opaque->serial == opaque->serial)
            return earlier->variable;

    HiddenType *added = VF_NEW(c->session->arena, HiddenType);
    *added = (HiddenType){.opaque = opaque, .variable = next_ty_var(c)};
    push(c, hidden, added);

    VfList bounds = lower_opaque_bounds(c->program, opaque);
    EACH (Type, bound, bounds)
        if (has_error(c, bound))
            added->variable = error_type(c);

    require_opaque_bounds(c, opaque, hidden);
    return added->variable;
}

/* `hidden` has a HiddenType for each opaque type that was met. */
static Type *reveal(Checker *c, Type *type, VfList *hidden)
{
    type = shallow_resolve(type);
    if (type->kind == TY_OPAQUE && type->def == c->item)
        return variable_for(c, type, hidden);
    if (type->args.len == 0)
        return type;

    Type *copy = without_args(c->in, type);
    EACH (Type, arg, type->args)
        push(c, &copy->args, reveal(c, arg, hidden));
    return copy;
}

Type *revealed_result(Checker *c)
{
    Type *written = lower_type(c->program, c->item->node->type);
    Type *result = instantiate_rigid(c->in, written, c->own_args);

    VfList hidden = {0};
    return normalized(c->in, reveal(c, result, &hidden));
}
