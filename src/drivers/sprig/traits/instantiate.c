#include "traits/objects.h"
#include "traits/opaque.h"

void add_defaults(Infer *in, const Def *item, VfList *args)
{
    while (args->len < item->generics.len) {
        Type *written = lower_default(in->program, item->generics.at[args->len]);
        if (!written)
            abandon(in, WRONG_ARGUMENT_COUNT);
        vf_list_push(in->session->arena, args, instantiate(in, written, *args));
    }
}

/* The left side of an equality is the projection itself, and not what it stands for. */
static bool keeps_argument_rigid(const Type *type, guint index)
{
    return type->kind == TY_EQUALS && index == 0;
}

static Type *instantiate_parts(Infer *in, Type *written, VfList args)
{
    Type *type = type_head(in->session, written);
    for (guint i = 0; i < written->args.len; i++) {
        Type *part = written->args.at[i];
        if (keeps_argument_rigid(written, i))
            type_push_arg(in->session, type, instantiate_parts(in, part, args));
        else
            type_push_arg(in->session, type, instantiate(in, part, args));
    }

    if (type->def && type->kind != TY_DYN)
        add_defaults(in, type->def, &type->args);
    return type;
}

static Type *instantiate_compound(Infer *in, Type *written, VfList args)
{
    Type *type = written;
    if (written->args.len || written->def)
        type = instantiate_parts(in, written, args);
    if (type->kind == TY_IMPL_RESULT)
        type->kind = TY_OPAQUE;

    if (type->kind == TY_ALIAS)
        return instantiate_node(in, type->def->node->type, type->args);
    if (type->kind == TY_DYN)
        return canonical_object(in, type->args);

    bool is_projection = type->kind == TY_PROJECTION || is_opaque_in_trait(type);
    if (is_projection && !in->keeps_projections)
        return normalize(in, type);
    return type;
}

static Type *variable_for_hole(Infer *in, const Type *hole)
{
    Type *variable = next_var(in, TY_VAR);
    variable->is_const = hole->is_const;
    return variable;
}

Type *instantiate(Infer *in, Type *written, VfList args)
{
    switch (written->kind) {
    case TY_UNKNOWN:
        abandon(in, written->name);
    case TY_OMITTED:
        return variable_for_hole(in, written);
    case TY_CONST_EXPR:
        if (!written->name)
            abandon(in, "const that sprig can't evaluate");
        return type_named(in->session, TY_CONST, written->name);
    case TY_PARAM:
    case TY_IMPL:
        if (written->def->index >= args.len)
            abandon(in, "generic parameter out of its scope");
        return args.at[written->def->index];
    default:
        break;
    }

    step_in(in);
    Type *type = instantiate_compound(in, written, args);
    step_out(in);
    return type;
}

Type *instantiate_node(Infer *in, Node *type, VfList args)
{
    return instantiate(in, lower_type(in->program, type), args);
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
    Type *copy = type_head(in->session, type);
    for (guint i = 0; i < type->args.len; i++) {
        Type *part = type->args.at[i];
        if (keeps_argument_rigid(type, i))
            type_push_arg(in->session, copy, normalized_parts(in, part));
        else
            type_push_arg(in->session, copy, normalized(in, part));
    }
    return copy;
}

Type *normalized(Infer *in, Type *type)
{
    type = shallow_resolve(type);
    if (!contains_kind(in, type, TY_PROJECTION))
        return type;

    Type *copy = normalized_parts(in, type);
    if (copy->kind == TY_PROJECTION)
        return normalize(in, copy);
    return copy;
}

VfList rebase_args(Infer *in, VfList parent_args, const Def *item, VfList args)
{
    VfList rebased = list_copy(parent_args);
    for (guint i = item->inherited; i < args.len; i++)
        vf_list_push(in->session->arena, &rebased, args.at[i]);
    return rebased;
}
