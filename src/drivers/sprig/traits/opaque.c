#include "traits/opaque.h"

/* The part of `own` that stands where `declared` has the opaque type, or NULL. */
static Type *counterpart(const Type *opaque, Type *declared, Type *own)
{
    if (declared->kind == TY_OPAQUE && declared->def == opaque->def)
        return declared->serial == opaque->serial ? own : NULL;
    if (declared->kind != own->kind || declared->def != own->def ||
        declared->args.len != own->args.len)
        return NULL;

    Type *found = NULL;
    for (guint i = 0; i < own->args.len && !found; i++)
        found = counterpart(opaque, type_arg(declared, i), type_arg(own, i));
    return found;
}

/* An `impl Trait` result in a trait stands for what the impl's method returns. */
Type *opaque_in_impl(Infer *in, Type *opaque, const Def *impl, VfList impl_args)
{
    Program *p = in->program;
    const Def *declared = opaque->def;
    const Def *own = crate_member(p->crate, impl, declared->name, NS_VALUE);
    if (!own)
        return opaque;

    VfList args = rebase_args(in, impl_args, declared, opaque->args);
    Type *own_result = instantiate(in, lower_result(p, own), args);
    Type *declared_result = instantiate_rigid(in, lower_result(p, declared), opaque->args);

    Type *found =
        counterpart(opaque, shallow_resolve(declared_result), shallow_resolve(own_result));
    if (!found)
        abandon(in, "`impl Trait` inside another in a trait");
    return found;
}

Type *reveal_with_args(Infer *in, Type *type, VfList args)
{
    Type *substituted = substitute(in->program, type, args);
    if (contains_kind(in, substituted, TY_UNKNOWN))
        abandon(in, "type size limit");
    return normalized(in, substituted);
}

Type *hidden_type(Infer *in, const Type *opaque)
{
    const Def *function = opaque->def;
    if (def_is_external(function) || !function->node->body)
        return NULL;

    in->program->providers->check_item_body(in->program, function);
    Type *hidden = typed(in->session, opaque->expr)->hidden;
    if (!hidden)
        return NULL;
    return reveal_with_args(in, hidden, opaque->args);
}
