/* The types that rustc inferred. */
#include "internal.h"

RrNode *sage_placeholder_type(Sage *sage, const char *what)
{
    sage_mark_partial(sage, what);
    return rr_primitive(sage->arena, "?type");
}

RrNode *sage_unknown_type(Sage *sage)
{
    return sage_placeholder_type(sage, "a type that Sage prints as debug text");
}

/* THIR prints type and const parameters alike, so look the name up in the item and its parents. */
static bool is_const_param(const HirDef *item, const char *name)
{
    for (; item; item = item->parent) {
        for (guint i = 0; i < item->params.len; i++) {
            const HirDef *param = item->params.at[i];
            if (g_str_equal(param->name, name))
                return dump_is(dump_get(param->node, "kind"), "Const");
        }
    }
    return false;
}

static bool is_const(const Sage *sage, const Ty *ty, const VfList *args)
{
    if (ty->kind == TY_VALUE || ty->kind == TY_UNEVALUATED)
        return true;

    /* With `args`, a parameter is a probe's and not the current item's. */
    return ty->kind == TY_PARAM && !args && is_const_param(sage->lowering->item, ty->name);
}

static VfList convert_each(Sage *sage, VfList types, guint start, guint end, const VfList *args)
{
    VfList list = {0};
    for (guint i = start; i < end && i < types.len; i++) {
        if (!is_const(sage, types.at[i], args))
            vf_list_push(sage->arena, &list, sage_type(sage, types.at[i], args));
    }
    return list;
}

VfList sage_type_args(Sage *sage, VfList types, guint start, guint end)
{
    return convert_each(sage, types, start, end, NULL);
}

/* A node that names `target`, with the type arguments of `ty`. */
static RrNode *generic_type(Sage *sage, RrKind kind, RrNode *target, const Ty *ty,
                            const VfList *args)
{
    RrNode *node = NODE(sage->lowering, kind, {RR_F_TARGET, target});
    VfList type_args = convert_each(sage, ty->args, 0, ty->args.len, args);
    return rr_set_list(sage->arena, node, RR_F_TYPE_ARGS, type_args);
}

static RrNode *convert_primitive(Sage *sage, const Ty *ty)
{
    RrNode *primitive = lower_ty(sage->lowering, ty);
    if (primitive->kind != RR_PRIMITIVE)
        return sage_unknown_type(sage);
    return primitive;
}

static RrNode *convert_named(Sage *sage, const Ty *ty, const VfList *args)
{
    RrNode *target = sage_def(sage, definition_of_type(sage->lowering, ty));
    return generic_type(sage, RR_DEF_TYPE, target, ty, args);
}

static RrNode *convert_param(Sage *sage, const Ty *ty, const VfList *args)
{
    if (args && (guint)ty->index < args->len)
        return args->at[ty->index];
    return sage_unknown_type(sage);
}

static RrNode *convert_projection(Sage *sage, const Ty *ty, const VfList *args)
{
    RrNode *target = sage_def(sage, definition_of_id(sage->lowering, ty->def, "type_alias"));
    RrNode *node = generic_type(sage, RR_ALIAS_TYPE, target, ty, args);
    return rr_set_text(node, RR_F_KIND, "associated");
}

/* An opaque type has no number and no name, so Sage gives the path of its function. */
static RrNode *convert_opaque(Sage *sage, const Ty *ty, const VfList *args)
{
    Definition opaque = definition_of_id(sage->lowering, ty->def, NULL);
    RrNode *target = sage_def_by_path(sage, definition_parent(sage->lowering, opaque, "fn"));
    RrNode *node = generic_type(sage, RR_ALIAS_TYPE, target, ty, args);
    return rr_set_text(node, RR_F_KIND, "opaque");
}

RrNode *sage_type(Sage *sage, const Ty *ty, const VfList *args)
{
    switch (ty->kind) {
    case TY_PRIMITIVE:
        return convert_primitive(sage, ty);
    case TY_PATH:
        return convert_named(sage, ty, args);
    case TY_PARAM:
        return convert_param(sage, ty, args);
    case TY_REF:
        return rr_ref_type(sage->arena, ty->is_mutable, sage_type(sage, ty_arg(ty, 0), args));
    case TY_TUPLE:
        return tuple_type(sage->lowering, convert_each(sage, ty->args, 0, ty->args.len, args));
    case TY_PROJECTION:
        return convert_projection(sage, ty, args);
    case TY_OPAQUE:
        return convert_opaque(sage, ty, args);
    default:
        return sage_unknown_type(sage);
    }
}

RrNode *sage_type_of(Sage *sage, const Dump *thir_node)
{
    return sage_type(sage, type_of(sage->lowering, thir_node), NULL);
}
