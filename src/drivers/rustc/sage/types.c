/* The types that rustc inferred. */
#include "narrowing.h"

RrNode *sage_gap_type(Sage *sage, const char *what)
{
    sage_note_gap(sage, what);
    return rr_primitive(sage->arena, "?type");
}

RrNode *sage_unknown_type(Sage *sage)
{
    return sage_gap_type(sage, "a type that Sage prints as debug text");
}

static bool is_const_param(const HirDef *item, const char *name)
{
    for (; item; item = item->parent)
        for (guint i = 0; i < item->params.len; i++) {
            const HirDef *param = item->params.at[i];
            if (g_str_equal(param->name, name))
                return dump_is(dump_get(param->node, "kind"), "Const");
        }
    return false;
}

static bool is_const(const Sage *sage, const Ty *ty, const VfList *args)
{
    return ty->kind == TY_VALUE || ty->kind == TY_UNEVALUATED ||
           (ty->kind == TY_PARAM && !args && is_const_param(sage->l->item, ty->name));
}

static VfList convert_each(Sage *sage, VfList types, guint start, guint end, const VfList *args)
{
    VfList list = {0};
    for (guint i = start; i < MIN(end, types.len); i++)
        if (!is_const(sage, types.at[i], args))
            vf_list_push(sage->arena, &list, sage_type(sage, types.at[i], args));
    return list;
}

VfList sage_type_args(Sage *sage, VfList types, guint start, guint end)
{
    return convert_each(sage, types, start, end, NULL);
}

static RrNode *applied(Sage *sage, RrKind kind, RrNode *target, const Ty *ty, const VfList *args)
{
    return rr_set_list(sage->arena, NODE(sage->l, kind, {RR_F_TARGET, target}), RR_F_TYPE_ARGS,
                       convert_each(sage, ty->args, 0, G_MAXUINT, args));
}

static RrNode *convert_primitive(Sage *sage, const Ty *ty, const VfList *args G_GNUC_UNUSED)
{
    RrNode *primitive = lower_ty(sage->l, ty);
    return primitive->kind == RR_PRIMITIVE ? primitive : sage_unknown_type(sage);
}

static RrNode *convert_named(Sage *sage, const Ty *ty, const VfList *args)
{
    return applied(sage, RR_DEF_TYPE, sage_def(sage, definition_of_type(sage->l, ty)), ty, args);
}

static RrNode *convert_param(Sage *sage, const Ty *ty, const VfList *args)
{
    return args && (guint)ty->index < args->len ? args->at[ty->index] : sage_unknown_type(sage);
}

static RrNode *convert_ref(Sage *sage, const Ty *ty, const VfList *args)
{
    return rr_ref_type(sage->arena, ty->is_mutable, sage_type(sage, ty_arg(ty, 0), args));
}

static RrNode *convert_tuple(Sage *sage, const Ty *ty, const VfList *args)
{
    return tuple_type(sage->l, convert_each(sage, ty->args, 0, G_MAXUINT, args));
}

static RrNode *convert_projection(Sage *sage, const Ty *ty, const VfList *args)
{
    RrNode *target = sage_def(sage, definition_of_id(sage->l, ty->def, "type_alias"));
    return rr_set_text(applied(sage, RR_ALIAS_TYPE, target, ty, args), RR_F_KIND, "associated");
}

/* An opaque type has no number and no name, so what is left is the path of its function. */
static RrNode *convert_opaque(Sage *sage, const Ty *ty, const VfList *args)
{
    Definition opaque = definition_of_id(sage->l, ty->def, NULL);
    RrNode *target = sage_def_by_path(sage, definition_parent(sage->l, opaque, "fn"));
    return rr_set_text(applied(sage, RR_ALIAS_TYPE, target, ty, args), RR_F_KIND, "opaque");
}

static RrNode *(*const RULES[TY_KIND_COUNT])(Sage *, const Ty *, const VfList *) = {
    [TY_PRIMITIVE] = convert_primitive, [TY_PATH] = convert_named,
    [TY_PARAM] = convert_param,         [TY_REF] = convert_ref,
    [TY_TUPLE] = convert_tuple,         [TY_PROJECTION] = convert_projection,
    [TY_OPAQUE] = convert_opaque,
};

RrNode *sage_type(Sage *sage, const Ty *ty, const VfList *args)
{
    return RULES[ty->kind] ? RULES[ty->kind](sage, ty, args) : sage_unknown_type(sage);
}

RrNode *sage_type_of(Sage *sage, const Dump *thir_node)
{
    return sage_type(sage, type_of(sage->l, thir_node), NULL);
}
