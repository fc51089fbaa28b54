/* Types, as they are written or inferred. */
#include "output/writer.h"

void set_type(Writer *w, RrNode *out, Type *type)
{
    rr_set(out, RR_F_TY, write_type(w, type));
}

RrNode *write_typed(Writer *w, RrKind kind, Type *type)
{
    RrNode *out = rr_node(w->arena, kind);
    set_type(w, out, type);
    return out;
}

static bool is_default_allocator(const Type *type)
{
    return type->kind == TY_ADT && same_text(type->def->lang, "global_alloc_ty");
}

/* Pushes args[from..to). The model leaves the default allocator out. */
static void push_types(Writer *w, RrNode *out, RrField field, VfList args, guint from, guint to)
{
    for (guint i = from; i < to; i++) {
        Type *arg = shallow_resolve(args.at[i]);
        if (!is_default_allocator(arg))
            rr_push(w->arena, out, field, write_type(w, arg));
    }
}

RrNode *write_instance(Writer *w, RrKind kind, const Type *type, guint first_arg)
{
    RrNode *out = rr_node(w->arena, kind);
    set_def(w, out, RR_F_TARGET, type->def);
    push_types(w, out, RR_F_TYPE_ARGS, type->args, first_arg, type->args.len);
    return out;
}

void set_target(Writer *w, RrNode *out, const Def *item, VfList args)
{
    guint inherited = args.len;
    if (def_is(item, N_FN))
        inherited = item->inherited;

    set_def(w, out, RR_F_TARGET, item);
    push_types(w, out, RR_F_OWNER_TYPE_ARGS, args, 0, inherited);
    push_types(w, out, RR_F_METHOD_TYPE_ARGS, args, inherited, args.len);
    if (!def_is(item->parent, N_TRAIT) || !rr_has(out, RR_F_DISPATCH))
        return;

    RrNode *dispatch = rr_node(w->arena, RR_STATIC_TRAIT);
    rr_set(dispatch, RR_F_SELF_TY, write_type(w, args.at[0]));
    set_def(w, dispatch, RR_F_TRAIT_TARGET, item->parent);
    push_types(w, dispatch, RR_F_TRAIT_TYPE_ARGS, args, 1, inherited);
    rr_set(out, RR_F_DISPATCH, dispatch);
}

static RrNode *write_pointer(Writer *w, RrKind kind, const Type *type)
{
    RrNode *out = write_typed(w, kind, type_arg(type, 0));
    rr_set_number(out, RR_F_MUTABLE, type->flags & F_MUTABLE);
    return out;
}

static RrNode *write_array(Writer *w, const Type *type)
{
    RrNode *out = write_typed(w, RR_ARRAY_TYPE, type_arg(type, 0));
    rr_set(out, RR_F_LEN, write_type(w, type_arg(type, 1)));
    return out;
}

static RrNode *write_fn_def(Writer *w, const Type *type)
{
    RrNode *out = rr_node(w->arena, RR_FN_DEF_TYPE);
    set_target(w, out, type->def, type->args);
    return out;
}

static RrNode *write_fn_pointer(Writer *w, const Type *type)
{
    RrNode *out = rr_node(w->arena, RR_FN_PTR_TYPE);
    rr_set_text(out, RR_F_ABI, type->name);
    rr_set_number(out, RR_F_UNSAFE, type->flags & F_UNSAFE);
    rr_set_number(out, RR_F_VARIADIC, type->flags & F_VARIADIC);

    guint parameters = type->args.len - 1;
    push_types(w, out, RR_F_PARAMS, type->args, 0, parameters);
    rr_set(out, RR_F_RETURN_TY, write_type(w, type_arg(type, parameters)));
    return out;
}

static RrNode *write_tuple(Writer *w, const Type *type)
{
    if (is_unit(type))
        return rr_node(w->arena, RR_UNIT);

    RrNode *out = rr_node(w->arena, RR_TUPLE_TYPE);
    push_types(w, out, RR_F_VALUE, type->args, 0, type->args.len);
    return out;
}

static RrNode *write_impl(Writer *w, const Node *node, Type *self)
{
    RrNode *out = rr_node(w->arena, RR_IMPL_TYPE);
    push_bounds(w, out, node->list, self);
    return out;
}

static RrNode *write_written_object(Writer *w, Node *written)
{
    RrNode *out = rr_node(w->arena, RR_DYN_TYPE);
    Type *self = type_unit(w->session);

    bool lacks_dyn = written->kind == N_TYPE_PATH;
    if (lacks_dyn)
        rr_push(w->arena, out, RR_F_BOUNDS, write_bound(w, written->path, self));
    else
        push_bounds(w, out, written->list, self);
    return out;
}

static RrNode *write_object(Writer *w, const Type *type)
{
    if (type->expr)
        return write_written_object(w, type->expr);

    RrNode *out = rr_node(w->arena, RR_DYN_TYPE);
    RrNode *bound = NULL;
    EACH (Type, part, type->args) {
        if (part->kind == TY_IMPLEMENTS) {
            bound = write_instance(w, RR_BOUND, part, 1);
            rr_push(w->arena, out, RR_F_BOUNDS, bound);
        } else if (part->kind == TY_EQUALS && bound) {
            RrNode *binding = write_assoc_binding(w, type_arg(part, 0), type_arg(part, 1));
            rr_push(w->arena, bound, RR_F_BINDINGS, binding);
        } else {
            return write_type(w, part);
        }
    }
    return out;
}

static RrNode *write_anonymous(Writer *w, RrKind kind, const Type *type)
{
    RrNode *out = rr_node(w->arena, kind);
    set_def(w, out, RR_F_OWNER, type->def);
    rr_set_number(out, RR_F_INDEX, type->serial);
    return out;
}

static RrNode *write_alias(Writer *w, const char *kind, const Type *type)
{
    RrNode *out = write_instance(w, RR_ALIAS_TYPE, type, 0);
    rr_set_text(out, RR_F_KIND, kind);
    if (type->kind == TY_OPAQUE)
        rr_set_number(out, RR_F_INDEX, type->serial);
    return out;
}

static RrNode *write_parameter(Writer *w, const Def *parameter)
{
    RrNode *out = rr_node(w->arena, RR_PARAM_TYPE);
    rr_set_text(out, RR_F_NAME, parameter->name);
    rr_set_number(out, RR_F_INDEX, parameter->index);
    return out;
}

static RrNode *write_undecided(Writer *w)
{
    /* With an error the tree is not printed, so any node will do. */
    if (w->session->errors.len)
        return rr_node(w->arena, RR_UNIT);
    return placeholder(w, "type that is not known");
}

RrNode *write_type(Writer *w, Type *type)
{
    w->types_left--;
    if (w->types_left < 0)
        return placeholder(w, "type size limit");

    type = shallow_resolve(type);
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
        return write_pointer(w, RR_REF_TYPE, type);
    case TY_POINTER:
        return write_pointer(w, RR_PTR_TYPE, type);
    case TY_SLICE:
        return write_typed(w, RR_SLICE_TYPE, type_arg(type, 0));
    case TY_ARRAY:
        return write_array(w, type);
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
        return write_instance(w, RR_DEF_TYPE, type, 0);
    case TY_FN_DEF:
        return write_fn_def(w, type);
    case TY_FN_POINTER:
        return write_fn_pointer(w, type);
    case TY_PARAM:
        return write_parameter(w, type->def);
    case TY_PROJECTION:
        return write_alias(w, "associated", type);
    case TY_ALIAS:
        return write_alias(w, "named", type);
    case TY_UNKNOWN:
        return placeholder(w, type->name);
    default:
        return write_undecided(w);
    }
}

RrNode *write_written_type(Writer *w, Node *node)
{
    return write_type(w, lower_type(w->program, node));
}
