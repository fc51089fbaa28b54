/* Types, bounds and generics. */
#include "output/writer.h"

void push_types(Writer *w, RrNode *out, RrField field, VfList args, guint from, guint to)
{
    for (guint i = from; i < to; i++)
        rr_push(w->arena, out, field, write_type(w, args.at[i]));
}

static RrNode *targeting(Writer *w, RrKind kind, const Type *type, guint first_arg)
{
    RrNode *out = rr_set(rr_node(w->arena, kind), RR_F_TARGET, rr_def(w->arena, type->def));
    push_types(w, out, RR_F_TYPE_ARGS, type->args, first_arg, type->args.len);
    return out;
}

RrNode *set_target(Writer *w, RrNode *out, const Def *item, VfList args)
{
    guint inherited = def_is(item, N_FN) ? item->inherited : args.len;
    rr_set(out, RR_F_TARGET, rr_def(w->arena, item));
    push_types(w, out, RR_F_OWNER_TYPE_ARGS, args, 0, inherited);
    push_types(w, out, RR_F_METHOD_TYPE_ARGS, args, inherited, args.len);
    if (!def_is(item->parent, N_TRAIT) || !rr_has(out, RR_F_DISPATCH))
        return out;
    RrNode *dispatch =
        rr_set(rr_node(w->arena, RR_STATIC_TRAIT), RR_F_SELF_TY, write_type(w, args.at[0]));
    rr_set(dispatch, RR_F_TRAIT_TARGET, rr_def(w->arena, item->parent));
    push_types(w, dispatch, RR_F_TRAIT_TYPE_ARGS, args, 1, inherited);
    return rr_set(out, RR_F_DISPATCH, dispatch);
}

static RrNode *write_wrapper(Writer *w, RrKind kind, const Type *type)
{
    RrNode *out = rr_set(rr_node(w->arena, kind), RR_F_TY, write_type(w, type_arg(type, 0)));
    if (kind == RR_ARRAY_TYPE)
        rr_set(out, RR_F_LEN, write_type(w, type_arg(type, 1)));
    return is_pointer_like(type) ? rr_set_number(out, RR_F_MUTABLE, type->flags & F_MUTABLE) : out;
}

static RrNode *write_fn_pointer(Writer *w, const Type *type)
{
    RrNode *out = rr_set_text(rr_node(w->arena, RR_FN_PTR_TYPE), RR_F_ABI, type->name);
    rr_set_number(out, RR_F_UNSAFE, type->flags & F_UNSAFE);
    push_types(w, out, RR_F_PARAMS, type->args, 0, type->args.len - 1);
    return rr_set(out, RR_F_RETURN_TY, write_type(w, type_arg(type, type->args.len - 1)));
}

static RrNode *write_tuple(Writer *w, const Type *type)
{
    RrNode *out = rr_node(w->arena, type->args.len ? RR_TUPLE_TYPE : RR_UNIT);
    push_types(w, out, RR_F_VALUE, type->args, 0, type->args.len);
    return out;
}

static RrNode *write_impl(Writer *w, const Def *parameter)
{
    RrNode *out = rr_node(w->arena, RR_IMPL_TYPE);
    push_bounds(w, out, parameter->node->list,
                type_new(w->session, TY_PARAM, parameter, (VfList){0}));
    return out;
}

RrNode *write_type(Writer *w, Type *type)
{
    type = known(type);
    if (--w->types_left < 0)
        return placeholder(w, "type size limit");
    switch (type->kind) {
    case TY_NEVER:
    case TY_STR:
    case TY_BOOL:
    case TY_CHAR:
    case TY_INT:
    case TY_FLOAT:
        return rr_primitive(w->arena, type->name);
    case TY_TUPLE:
        return write_tuple(w, type);
    case TY_REF:
        return write_wrapper(w, RR_REF_TYPE, type);
    case TY_POINTER:
        return write_wrapper(w, RR_PTR_TYPE, type);
    case TY_SLICE:
        return write_wrapper(w, RR_SLICE_TYPE, type);
    case TY_ARRAY:
        return write_wrapper(w, RR_ARRAY_TYPE, type);
    case TY_CONST:
        return rr_set_text(rr_node(w->arena, RR_CONST_VALUE), RR_F_VALUE, type->name);
    case TY_CONST_EXPR:
        return rr_set(rr_node(w->arena, RR_CONST_EXPR), RR_F_BODY,
                      write_constant_body(w, type->expr));
    case TY_DYN:
        return rr_push(w->arena, rr_node(w->arena, RR_DYN_TYPE), RR_F_BOUNDS,
                       targeting(w, RR_BOUND, type, 1));
    case TY_IMPL:
        return write_impl(w, type->def);
    case TY_ADT:
        return targeting(w, RR_DEF_TYPE, type, 0);
    case TY_FN_DEF:
        return set_target(w, rr_node(w->arena, RR_FN_DEF_TYPE), type->def, type->args);
    case TY_FN_POINTER:
        return write_fn_pointer(w, type);
    case TY_PARAM:
        return rr_set_number(
            rr_set_text(rr_node(w->arena, RR_PARAM_TYPE), RR_F_NAME, type->def->name), RR_F_INDEX,
            type->def->index);
    case TY_PROJECTION:
        return rr_set_text(targeting(w, RR_ALIAS_TYPE, type, 0), RR_F_KIND, "associated");
    case TY_ALIAS:
        return rr_set_text(targeting(w, RR_ALIAS_TYPE, type, 0), RR_F_KIND, "named");
    case TY_UNKNOWN:
        return placeholder(w, type->name);
    /* An error was reported, and so the tree is not printed. */
    default:
        return w->session->errors.len ? rr_node(w->arena, RR_UNIT)
                                      : placeholder(w, "type that is not known");
    }
}

RrNode *write_bound(Writer *w, Node *path, Type *self)
{
    Type *trait = written_trait(w->program, path, self);
    if (trait->kind != TY_IMPLEMENTS)
        return write_type(w, trait);
    RrNode *out = targeting(w, RR_BOUND, trait, 1);
    EACH (Type, equality, path->typed->args) {
        RrNode *binding = rr_set(rr_node(w->arena, RR_ASSOC_BINDING), RR_F_TARGET,
                                 rr_def(w->arena, type_arg(equality, 0)->def));
        rr_push(w->arena, out, RR_F_BINDINGS,
                rr_set(binding, RR_F_TY, write_type(w, type_arg(equality, 1))));
    }
    return out;
}

void push_bounds(Writer *w, RrNode *out, VfList bounds, Type *self)
{
    EACH (Node, bound, bounds)
        if (bound->kind == N_BOUND)
            rr_push(w->arena, out, RR_F_BOUNDS,
                    bound->flags ? placeholder(w, "bound with a modifier")
                                 : write_bound(w, bound->path, self));
}

static RrNode *write_parameter(Writer *w, Node *node)
{
    RrNode *out =
        rr_set_text(rr_node(w->arena, node->kind == N_TYPE_PARAM ? RR_TYPE_PARAM : RR_CONST_PARAM),
                    RR_F_NAME, node->name.text);
    if (node->kind == N_TYPE_PARAM)
        push_bounds(w, out, node->list, type_new(w->session, TY_PARAM, node->def, (VfList){0}));
    else
        rr_set(out, RR_F_TY, write_type(w, written_type(w->program, node->type)));
    Type *fallback = written_default(w->program, node->def);
    return rr_set(out, RR_F_DEFAULT, fallback ? write_type(w, fallback) : NULL);
}

void write_generics(Writer *w, RrNode *out, const Node *generics)
{
    if (!generics)
        return;
    EACH (Node, node, generics->list) {
        if (node->kind == N_TYPE_PARAM || node->kind == N_CONST_PARAM)
            rr_push(w->arena, out, RR_F_GENERICS, write_parameter(w, node));
        if (node->kind != N_PREDICATE || node->type->kind == N_LIFETIME)
            continue;
        Type *self = written_type(w->program, node->type);
        RrNode *clause = rr_set(rr_node(w->arena, RR_WHERE), RR_F_TY, write_type(w, self));
        push_bounds(w, clause, node->list, self);
        if (rr_get_list(clause, RR_F_BOUNDS).len)
            rr_push(w->arena, out, RR_F_WHERE, clause);
    }
}
