/* Types, as they are written or inferred. */
#include "output/signature.h"

void push_types(Writer *w, RrNode *out, RrField field, VfList args, guint from, guint to)
{
    for (guint i = from; i < to; i++) {
        Type *arg = shallow_resolve(args.at[i]);
        if (arg->kind != TY_ADT || !same_text(arg->def->lang, "global_alloc_ty"))
            rr_push(w->arena, out, field, write_type(w, arg));
    }
}

RrNode *targeting(Writer *w, RrKind kind, const Type *type, guint first_arg)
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
    rr_set_number(out, RR_F_VARIADIC, type->flags & F_VARIADIC);
    push_types(w, out, RR_F_PARAMS, type->args, 0, type->args.len - 1);
    return rr_set(out, RR_F_RETURN_TY, write_type(w, type_arg(type, type->args.len - 1)));
}

static RrNode *write_tuple(Writer *w, const Type *type)
{
    RrNode *out = rr_node(w->arena, type->args.len ? RR_TUPLE_TYPE : RR_UNIT);
    push_types(w, out, RR_F_VALUE, type->args, 0, type->args.len);
    return out;
}

static RrNode *write_impl(Writer *w, const Node *node, Type *self)
{
    RrNode *out = rr_node(w->arena, RR_IMPL_TYPE);
    push_bounds(w, out, node->list, self);
    return out;
}

static RrNode *write_object(Writer *w, const Type *type)
{
    RrNode *out = rr_node(w->arena, RR_DYN_TYPE), *bound = NULL;
    Node *written = type->expr;
    if (written && written->kind == N_TYPE_PATH)
        return rr_push(w->arena, out, RR_F_BOUNDS,
                       write_bound(w, written->path, type_unit(w->session)));
    if (written) {
        push_bounds(w, out, written->list, type_unit(w->session));
        return out;
    }
    EACH (Type, part, type->args) {
        if (part->kind == TY_IMPLEMENTS) {
            bound = targeting(w, RR_BOUND, part, 1);
            rr_push(w->arena, out, RR_F_BOUNDS, bound);
        } else if (part->kind == TY_EQUALS && bound) {
            rr_push(w->arena, bound, RR_F_BINDINGS,
                    write_binding(w, type_arg(part, 0), type_arg(part, 1)));
        } else {
            return write_type(w, part);
        }
    }
    return out;
}

static RrNode *write_anonymous(Writer *w, RrKind kind, const Type *type)
{
    RrNode *out = rr_set(rr_node(w->arena, kind), RR_F_OWNER, rr_def(w->arena, type->def));
    return rr_set_number(out, RR_F_INDEX, type->serial);
}

static RrNode *write_alias(Writer *w, const char *kind, const Type *type)
{
    RrNode *out = rr_set_text(targeting(w, RR_ALIAS_TYPE, type, 0), RR_F_KIND, kind);
    return type->kind == TY_OPAQUE ? rr_set_number(out, RR_F_INDEX, type->serial) : out;
}

RrNode *write_type(Writer *w, Type *type)
{
    type = shallow_resolve(type);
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
        return write_object(w, type);
    case TY_IMPL:
        return write_impl(w, type->def->node,
                          type_new(w->session, TY_PARAM, type->def, (VfList){0}));
    case TY_IMPL_RESULT:
        return write_impl(w, type->expr, type);
    case TY_CLOSURE:
        return write_anonymous(w, RR_CLOSURE_TYPE, type);
    case TY_COROUTINE:
        return write_anonymous(w, RR_COROUTINE_TYPE, type);
    case TY_OPAQUE:
        return write_alias(w, "opaque", type);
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
        return write_alias(w, "associated", type);
    case TY_ALIAS:
        return write_alias(w, "named", type);
    case TY_UNKNOWN:
        return placeholder(w, type->name);
    /* An error was reported, and so the tree is not printed. */
    default:
        return w->session->errors.len ? rr_node(w->arena, RR_UNIT)
                                      : placeholder(w, "type that is not known");
    }
}

RrNode *write_written_type(Writer *w, Node *node)
{
    return write_type(w, lower_type(w->program, node));
}
