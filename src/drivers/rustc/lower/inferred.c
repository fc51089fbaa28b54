/* The types of a body, as rustc inferred them. */
#include "lowering.h"

#include <stdlib.h>
#include <string.h>

const Ty *type_of(const Lowering *l, const Dump *thir_node)
{
    return thir_type(l->program->thir, dump_get(thir_node, "ty"));
}

RrNode *lower_type_of(const Lowering *l, const Dump *thir_node)
{
    return lower_ty(l, type_of(l, thir_node));
}

static bool is_global_allocator(const Lowering *l, const Ty *ty)
{
    return ty->kind == TY_PATH && g_str_has_suffix(ty->name, "::Global") &&
           g_strcmp0(definition_of_type(l, ty).path, "alloc::alloc::Global") == 0;
}

VfList lower_ty_args(const Lowering *l, VfList args, guint start, guint end)
{
    VfList types = {0};
    for (guint i = start; i < MIN(end, args.len); i++)
        if (!is_global_allocator(l, args.at[i]))
            vf_list_push(l->arena, &types, lower_ty(l, args.at[i]));
    return types;
}

static RrNode *with_args(const Lowering *l, RrNode *node, const Ty *ty)
{
    return rr_set_list(l->arena, node, RR_F_TYPE_ARGS, lower_ty_args(l, ty->args, 0, G_MAXUINT));
}

RrNode *lower_unknown_type(const Lowering *l, const Ty *ty)
{
    return placeholder(l, "type %s", ty->kind == TY_UNKNOWN ? ty->name : "of an unusual kind");
}

static RrNode *lower_primitive(const Lowering *l, const Ty *ty)
{
    /* rustc spells the two alike. */
    if (g_hash_table_contains(l->hir->types, ty->name))
        return placeholder(l, "primitive or the program's own type %s", ty->name);
    return rr_primitive(l->arena, ty->name);
}

static void collect_namesakes(const Ty *ty, const char *name, GHashTable *indices)
{
    if (ty->kind == TY_PARAM && g_str_equal(ty->name, name))
        g_hash_table_add(indices, GINT_TO_POINTER(ty->index));
    for (guint i = 0; i < ty->args.len; i++)
        collect_namesakes(ty->args.at[i], name, indices);
}

/* Two `impl Trait` arguments can have one name. rustc's index counts lifetimes, so only its order
 * among those in the function's parameters tells them apart. */
static const HirDef *choose_namesake(const Lowering *l, const Ty *ty, VfList namesakes)
{
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    DUMP_EACH (param, dump_get(hir_body(l->hir, l->item->kind), "params"))
        collect_namesakes(type_of(l, thir_find(l->program->thir, param).node), ty->name, indices);
    guint before = 0;
    for (int index = 0; index < ty->index; index++)
        before += g_hash_table_contains(indices, GINT_TO_POINTER(index));
    bool sees_all = g_hash_table_size(indices) == namesakes.len && before < namesakes.len;
    return sees_all ? namesakes.at[before] : NULL;
}

static VfList params_named(const Lowering *l, const Ty *ty)
{
    VfList namesakes = {0};
    for (const HirDef *item = l->item; item; item = item->parent)
        for (guint i = 0; i < item->params.len; i++)
            if (g_str_equal(((const HirDef *)item->params.at[i])->name, ty->name))
                vf_list_push(l->arena, &namesakes, item->params.at[i]);
    return namesakes;
}

static RrNode *lower_param(const Lowering *l, const Ty *ty)
{
    if (g_str_equal(ty->name, "Self"))
        return rr_set_text(rr_node(l->arena, RR_PARAM_TYPE), RR_F_NAME, "Self");
    VfList namesakes = params_named(l, ty);
    const HirDef *param = namesakes.len == 1 ? namesakes.at[0] : choose_namesake(l, ty, namesakes);
    return param ? lower_param_type(l, param) : placeholder(l, "type parameter %s", ty->name);
}

/* The only defaults in `alloc` are allocators, which the model leaves out too. */
static bool lacks_defaults(const Lowering *l, const Ty *ty, Definition named)
{
    if (!ty->is_abridged)
        return false;
    if (named.local)
        return ty->args.len < named.local->params.len;
    return named.path && !g_str_has_prefix(named.path, "alloc::") &&
           (int)ty->args.len !=
               library_arity(l->library, named.path, g_strcmp0(named.kind, "trait") == 0);
}

RrNode *lower_path_type(const Lowering *l, RrKind kind, const Ty *ty, Definition named)
{
    if (lacks_defaults(l, ty, named))
        return placeholder(l, "default argument of %s in a dyn", last_segment(ty->name));
    return with_args(l, NODE(l, kind, {RR_F_TARGET, lower_def(l, named)}), ty);
}

static RrNode *lower_named(const Lowering *l, const Ty *ty)
{
    Definition named = definition_of_type(l, ty);
    if (ty->is_abridged && ty->args.len == 0 &&
        (g_str_equal(ty->name, "Self") || params_named(l, ty).len > 0))
        return named.local ? placeholder(l, "type or parameter %s in a dyn", ty->name)
                           : lower_param(l, ty);
    return lower_path_type(l, RR_DEF_TYPE, ty, named);
}

static RrNode *lower_pointer(const Lowering *l, const Ty *ty)
{
    return pointer_type(l, ty->kind == TY_REF ? RR_REF_TYPE : RR_PTR_TYPE, ty->is_mutable,
                        lower_ty(l, ty_arg(ty, 0)));
}

static RrNode *lower_slice(const Lowering *l, const Ty *ty)
{
    return NODE(l, RR_SLICE_TYPE, {RR_F_TY, lower_ty(l, ty_arg(ty, 0))});
}

static RrNode *lower_array(const Lowering *l, const Ty *ty)
{
    return NODE(l, RR_ARRAY_TYPE, {RR_F_TY, lower_ty(l, ty_arg(ty, 0))},
                {RR_F_LEN, lower_ty(l, ty_arg(ty, 1))});
}

static RrNode *lower_tuple(const Lowering *l, const Ty *ty)
{
    return tuple_type(l, lower_ty_args(l, ty->args, 0, G_MAXUINT));
}

static RrNode *lower_fn_pointer(const Lowering *l, const Ty *ty)
{
    RrNode *node = NODE(l, RR_FN_PTR_TYPE, {RR_F_RETURN_TY, lower_ty(l, ty_arg(ty, -1))});
    rr_set_number(node, RR_F_UNSAFE, ty->is_unsafe);
    rr_set_text(node, RR_F_ABI, ty->abi);
    rr_set_number(node, RR_F_VARIADIC, ty->is_variadic);
    return rr_set_list(l->arena, node, RR_F_PARAMS,
                       lower_ty_args(l, ty->args, 0, ty->args.len - 1));
}

static RrNode *lower_fn_def(const Lowering *l, const Ty *ty)
{
    return set_callee(l, rr_node(l->arena, RR_FN_DEF_TYPE), definition_of_id(l, ty->def, "fn"),
                      ty->args, NULL, NULL);
}

static RrNode *lower_closure_type(const Lowering *l, const Ty *ty)
{
    const HirDef *closure = definition_of_id(l, ty->def, NULL).local;
    if (!closure || !closure->parent)
        return placeholder(l, "type of a closure or future that the program doesn't write");
    RrNode *node = NODE(l, ty->kind == TY_COROUTINE ? RR_COROUTINE_TYPE : RR_CLOSURE_TYPE,
                        {RR_F_OWNER, rr_def(l->arena, closure->parent)});
    return rr_set_number(node, RR_F_INDEX, closure->ordinal);
}

static RrNode *opaque_type(const Lowering *l, const Ty *ty, Definition function, gint64 index)
{
    RrNode *node = NODE(l, RR_ALIAS_TYPE, {RR_F_TARGET, lower_def(l, function)});
    rr_set_text(node, RR_F_KIND, "opaque");
    return with_args(l, rr_set_number(node, RR_F_INDEX, index), ty);
}

static gint64 final_number(const char *path)
{
    const char *hash = strrchr(last_segment(path), '#');
    return hash ? strtol(hash + 1, NULL, 10) : 0;
}

static RrNode *lower_opaque(const Lowering *l, const Ty *ty)
{
    Definition opaque = definition_of_id(l, ty->def, NULL);
    return opaque_type(l, ty, definition_parent(l, opaque, "fn"),
                       opaque.local ? opaque.local->ordinal : final_number(ty->def.path));
}

/* To rustc it is an associated type, `Trait::method::{anon_assoc#0}`, which HIR doesn't have. */
static RrNode *lower_opaque_in_trait(const Lowering *l, const Ty *ty)
{
    const char *method = definition_parent(l, (Definition){.path = ty->def.path}, "fn").path;
    for (guint i = 0; ty->def.is_local && i < l->hir->items.len; i++) {
        const HirDef *item = l->hir->items.at[i];
        if (dump_is(item->kind, "Fn") && g_str_has_prefix(method, CRATE_NAME "::") &&
            g_str_equal(item->path, method + strlen(CRATE_NAME "::")))
            return opaque_type(l, ty, (Definition){item}, final_number(ty->def.path));
    }
    return placeholder(l, "opaque type of a trait's method");
}

static RrNode *lower_associated(const Lowering *l, const Ty *ty)
{
    if (g_str_has_suffix(ty->def.path, "}"))
        return lower_opaque_in_trait(l, ty);
    RrNode *target = lower_def(l, definition_of_id(l, ty->def, "type_alias"));
    RrNode *node = NODE(l, RR_ALIAS_TYPE, {RR_F_TARGET, target});
    return with_args(l, rr_set_text(node, RR_F_KIND, "associated"), ty);
}

static RrNode *(*const RULES[TY_KIND_COUNT])(const Lowering *, const Ty *) = {
    [TY_PRIMITIVE] = lower_primitive,
    [TY_PATH] = lower_named,
    [TY_PARAM] = lower_param,
    [TY_REF] = lower_pointer,
    [TY_POINTER] = lower_pointer,
    [TY_SLICE] = lower_slice,
    [TY_ARRAY] = lower_array,
    [TY_TUPLE] = lower_tuple,
    [TY_FN] = lower_fn_pointer,
    [TY_FN_DEF] = lower_fn_def,
    [TY_CLOSURE] = lower_closure_type,
    [TY_COROUTINE] = lower_closure_type,
    [TY_ASYNC_CLOSURE] = lower_closure_type,
    [TY_PROJECTION] = lower_associated,
    [TY_OPAQUE] = lower_opaque,
    [TY_DYN] = lower_inferred_dyn,
    [TY_VALUE] = lower_const_value,
};

RrNode *lower_ty(const Lowering *l, const Ty *ty)
{
    return RULES[ty->kind] ? RULES[ty->kind](l, ty) : lower_unknown_type(l, ty);
}
