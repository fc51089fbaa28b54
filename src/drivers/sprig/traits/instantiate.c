#include "traits/objects.h"
#include "traits/opaque.h"

void add_defaults(Infer *in, const Def *item, VfList *args)
{
    while (args->len < item->generics.len) {
        Type *written = lower_default(in->program, item->generics.at[args->len]);
        if (!written)
            abandon(in, "wrong number of generic arguments");
        vf_list_push(in->session->arena, args, instantiate(in, written, *args));
    }
}

static Type *instantiate_parts(Infer *in, Type *written, VfList args)
{
    Type *type = without_args(in, written);
    EACH (Type, arg, written->args) {
        /* The left side of an equality is the projection itself, and not what it stands for. */
        bool is_subject = written->kind == TY_EQUALS && !type->args.len;
        vf_list_push(in->session->arena, &type->args,
                     is_subject ? instantiate_parts(in, arg, args) : instantiate(in, arg, args));
    }
    if (type->def && type->kind != TY_DYN)
        add_defaults(in, type->def, &type->args);
    return type;
}

Type *instantiate(Infer *in, Type *written, VfList args)
{
    if (written->kind == TY_UNKNOWN)
        abandon(in, written->name);
    if (written->kind == TY_OMITTED)
        return next_var(in, TY_VAR);
    if (written->kind == TY_CONST_EXPR && !written->name)
        abandon(in, "const that sprig can't evaluate");
    if (written->kind == TY_CONST_EXPR)
        return type_named(in->session, TY_CONST, written->name);
    if (written->kind == TY_PARAM || written->kind == TY_IMPL) {
        if (written->def->index >= args.len)
            abandon(in, "generic parameter out of its scope");
        return args.at[written->def->index];
    }
    step_in(in);
    Type *type = written->args.len || written->def ? instantiate_parts(in, written, args) : written;
    if (type->kind == TY_IMPL_RESULT)
        type->kind = TY_OPAQUE;
    if (type->kind == TY_ALIAS)
        type = instantiate(in, lower_type(in->program, type->def->node->type), type->args);
    else if ((type->kind == TY_PROJECTION || is_opaque_in_trait(type)) && !in->keeps_projections)
        type = normalize(in, type);
    else if (type->kind == TY_DYN)
        type = canonical_object(in, type->args);
    step_out(in);
    return type;
}

Type *instantiate_rigid(Infer *in, Type *written, VfList args)
{
    bool kept = in->keeps_projections;
    in->keeps_projections = true;
    Type *type = instantiate(in, written, args);
    in->keeps_projections = kept;
    return type;
}

static Type *normalized_parts(Infer *in, const Type *type)
{
    Type *copy = without_args(in, type);
    EACH (Type, arg, type->args) {
        bool is_subject = type->kind == TY_EQUALS && !copy->args.len;
        vf_list_push(in->session->arena, &copy->args,
                     is_subject ? normalized_parts(in, arg) : normalized(in, arg));
    }
    return copy;
}

Type *normalized(Infer *in, Type *type)
{
    type = shallow_resolve(type);
    if (!contains_kind(in, type, TY_PROJECTION))
        return type;
    Type *copy = normalized_parts(in, type);
    return copy->kind == TY_PROJECTION ? normalize(in, copy) : copy;
}
