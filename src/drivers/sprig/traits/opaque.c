/* An `impl Trait` result in a trait stands for what the impl's method returns. */
#include "traits/opaque.h"

/* The part of `own` that stands where `declared` has the opaque type, or NULL. */
static Type *counterpart(const Type *opaque, Type *declared, Type *own)
{
    if (declared->kind == TY_OPAQUE && declared->def == opaque->def)
        return declared->serial == opaque->serial ? own : NULL;
    Type *found = NULL;
    bool is_parallel = declared->kind == own->kind && declared->def == own->def &&
                       declared->args.len == own->args.len;
    for (guint i = 0; is_parallel && !found && i < own->args.len; i++)
        found = counterpart(opaque, type_arg(declared, i), type_arg(own, i));
    return found;
}

Type *opaque_in_impl(Infer *in, Type *opaque, const Def *impl, VfList impl_args)
{
    Program *p = in->program;
    const Def *declared = opaque->def,
              *own = crate_member(p->crate, impl, declared->name, NS_VALUE);
    if (!own)
        return opaque;
    VfList args = list_copy(impl_args);
    for (guint i = declared->inherited; i < opaque->args.len; i++)
        vf_list_push(in->session->arena, &args, opaque->args.at[i]);
    Type *found = counterpart(
        opaque, shallow_resolve(instantiate_rigid(in, lower_result(p, declared), opaque->args)),
        shallow_resolve(instantiate(in, lower_result(p, own), args)));
    if (!found)
        abandon(in, "`impl Trait` inside another in a trait");
    return found;
}
