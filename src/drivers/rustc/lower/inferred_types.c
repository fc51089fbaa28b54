/* The types of a body, as rustc inferred them. hir_types.c has those of a signature. */
#include "lowering.h"

#include <stdlib.h>
#include <string.h>

const Ty *type_of(const Lowering *l, const Dump *thir)
{
    return thir_type(l->program->thir, dump_get(thir, "ty"));
}

RrNode *lower_type_of(const Lowering *l, const Dump *thir)
{
    return lower_ty(l, type_of(l, thir));
}

static bool is_global_allocator(const Lowering *l, const Ty *ty)
{
    if (ty->kind != TY_PATH || !g_str_has_suffix(ty->name, "::Global"))
        return false;
    return g_strcmp0(definition_of_type(l, ty).path, "alloc::alloc::Global") == 0;
}

VfList lower_ty_range(const Lowering *l, VfList types, guint start, guint end)
{
    VfList lowered = {0};
    for (guint i = start; i < MIN(end, types.len); i++)
        if (!is_global_allocator(l, types.at[i]))
            vf_list_push(l->arena, &lowered, lower_ty(l, types.at[i]));
    return lowered;
}

VfList lower_ty_args(const Lowering *l, const Ty *ty)
{
    return lower_ty_range(l, ty->args, 0, ty->args.len);
}

RrNode *lower_unknown_type(const Lowering *l, const Ty *ty)
{
    if (ty->kind == TY_UNKNOWN)
        return placeholder(l, "type %s", ty->name);
    return placeholder(l, "type of an unusual kind");
}

static RrNode *lower_primitive(const Lowering *l, const Ty *ty)
{
    /* If the program has a `struct u8`, THIR prints that just like the primitive. */
    if (g_hash_table_contains(l->hir->types, ty->name))
        return placeholder(l, "primitive or the program's own type %s", ty->name);
    return rr_primitive(l->arena, ty->name);
}

/* Inside a `dyn`, rustc leaves out the arguments that equal their default. The model has them. */
static bool lacks_default_args(const Lowering *l, const Ty *ty, Definition definition)
{
    if (!ty->is_abridged)
        return false;
    if (definition.local)
        return ty->args.len < definition.local->params.len;

    /* The only defaults in `alloc` are allocators, which the model leaves out too. */
    if (!definition.path || g_str_has_prefix(definition.path, "alloc::"))
        return false;

    bool is_trait = g_strcmp0(definition.kind, "trait") == 0;
    return (int)ty->args.len != library_arity(l->library, definition.path, is_trait);
}

RrNode *lower_path_type(const Lowering *l, RrKind kind, const Ty *ty, Definition definition)
{
    if (lacks_default_args(l, ty, definition))
        return placeholder(l, "default argument of %s in a dyn", last_segment(ty->name));

    RrNode *node = NODE(l, kind, {RR_F_TARGET, lower_def(l, definition)});
    return rr_set_list(l->arena, node, RR_F_TYPE_ARGS, lower_ty_args(l, ty));
}

/* Inside a `dyn`, rustc prints a parameter as a bare name, which reads as a path. */
static bool may_be_abridged_param(const Lowering *l, const Ty *ty)
{
    if (!ty->is_abridged || ty->args.len > 0)
        return false;
    return g_str_equal(ty->name, "Self") || is_param_in_scope(l, ty->name);
}

static RrNode *lower_path(const Lowering *l, const Ty *ty)
{
    Definition definition = definition_of_type(l, ty);

    /* These primitives are unstable, so a stable program may use their names for its own types. */
    if (!definition_is_known(definition) && vf_is_one_of(ty->name, "f16 f128 "))
        return rr_primitive(l->arena, ty->name);
    if (!may_be_abridged_param(l, ty))
        return lower_path_type(l, RR_DEF_TYPE, ty, definition);

    if (definition.local)
        return placeholder(l, "type or parameter %s in a dyn", ty->name);
    return lower_inferred_param(l, ty);
}

static RrNode *lower_pointer(const Lowering *l, const Ty *ty)
{
    RrKind kind = ty->kind == TY_REF ? RR_REF_TYPE : RR_PTR_TYPE;
    return pointer_type(l, kind, ty->is_mutable, lower_ty(l, ty_arg(ty, 0)));
}

static RrNode *lower_slice(const Lowering *l, const Ty *ty)
{
    return NODE(l, RR_SLICE_TYPE, {RR_F_TY, lower_ty(l, ty_arg(ty, 0))});
}

static RrNode *lower_array(const Lowering *l, const Ty *ty)
{
    RrNode *element = lower_ty(l, ty_arg(ty, 0));
    RrNode *length = lower_ty(l, ty_arg(ty, 1));
    return NODE(l, RR_ARRAY_TYPE, {RR_F_TY, element}, {RR_F_LEN, length});
}

static RrNode *lower_tuple(const Lowering *l, const Ty *ty)
{
    return tuple_type(l, lower_ty_args(l, ty));
}

/* The type's arguments are the parameters and then the result. */
static RrNode *lower_fn_pointer(const Lowering *l, const Ty *ty)
{
    RrNode *node = NODE(l, RR_FN_PTR_TYPE, {RR_F_RETURN_TY, lower_ty(l, ty_arg(ty, -1))});
    rr_set_number(node, RR_F_UNSAFE, ty->is_unsafe);
    rr_set_text(node, RR_F_ABI, ty->abi);
    rr_set_number(node, RR_F_VARIADIC, ty->is_variadic);

    VfList params = lower_ty_range(l, ty->args, 0, ty->args.len - 1);
    return rr_set_list(l->arena, node, RR_F_PARAMS, params);
}

static RrNode *lower_fn_def(const Lowering *l, const Ty *ty)
{
    Definition function = definition_of_id(l, ty->def, "fn");
    return set_callee(l, rr_node(l->arena, RR_FN_DEF_TYPE), function, ty->args, NULL, NULL);
}

static RrNode *lower_closure_type(const Lowering *l, const Ty *ty)
{
    const HirDef *closure = definition_of_id(l, ty->def, NULL).local;
    if (!closure || !closure->parent)
        return placeholder(l, "type of a closure or future that the program doesn't write");

    RrKind kind = ty->kind == TY_COROUTINE ? RR_COROUTINE_TYPE : RR_CLOSURE_TYPE;
    RrNode *node = NODE(l, kind, {RR_F_OWNER, rr_def(l->arena, closure->parent)});
    return rr_set_number(node, RR_F_INDEX, closure->ordinal);
}

static RrNode *alias_type(const Lowering *l, const char *kind, Definition target, const Ty *ty)
{
    RrNode *node = NODE(l, RR_ALIAS_TYPE, {RR_F_TARGET, lower_def_in_type(l, target)});
    rr_set_text(node, RR_F_KIND, kind);
    return rr_set_list(l->arena, node, RR_F_TYPE_ARGS, lower_ty_args(l, ty));
}

/* The 1 of "f::{opaque#1}". */
static gint64 disambiguator_of(const char *path)
{
    const char *hash = strrchr(last_segment(path), '#');
    return hash ? strtol(hash + 1, NULL, 10) : 0;
}

/* A function's `impl Trait` result, or its future. */
static RrNode *lower_opaque(const Lowering *l, const Ty *ty)
{
    Definition opaque = definition_of_id(l, ty->def, NULL);
    Definition function = definition_parent(l, opaque, "fn");
    gint64 index = opaque.local ? opaque.local->ordinal : disambiguator_of(ty->def.path);
    return rr_set_number(alias_type(l, "opaque", function, ty), RR_F_INDEX, index);
}

/* `path` starts with the crate's name. NULL if the program has no such item. */
static const HirDef *find_local_item(const Lowering *l, const char *path)
{
    const char *crate = compiler_crate_name(l->program->compiler);
    g_autofree char *prefix = g_strconcat(crate, "::", NULL);
    if (!g_str_has_prefix(path, prefix))
        return NULL;

    for (guint i = 0; i < l->hir->items.len; i++) {
        const HirDef *item = l->hir->items.at[i];
        if (g_str_equal(item->path, path + strlen(prefix)))
            return item;
    }
    return NULL;
}

/* rustc desugars the `impl Trait` result of a trait's method to an associated type,
 * `Trait::method::{anon_assoc#0}`. HIR doesn't have it, so we find the method by its path. */
static RrNode *lower_opaque_in_trait(const Lowering *l, const Ty *ty)
{
    const char *method_path = definition_parent(l, (Definition){.path = ty->def.path}, "fn").path;
    const HirDef *method = ty->def.is_local ? find_local_item(l, method_path) : NULL;
    if (!method || !dump_is(method->kind, "Fn"))
        return placeholder(l, "opaque type of a trait's method");

    RrNode *node = alias_type(l, "opaque", (Definition){.local = method}, ty);
    return rr_set_number(node, RR_F_INDEX, disambiguator_of(ty->def.path));
}

static RrNode *lower_associated(const Lowering *l, const Ty *ty)
{
    bool is_anonymous = g_str_has_suffix(ty->def.path, "}");
    if (is_anonymous)
        return lower_opaque_in_trait(l, ty);
    return alias_type(l, "associated", definition_of_id(l, ty->def, "type_alias"), ty);
}

static RrNode *lower_foreign(const Lowering *l, const Ty *ty)
{
    Definition type = definition_of_id(l, ty->def, "type_alias");
    return NODE(l, RR_DEF_TYPE, {RR_F_TARGET, lower_def(l, type)});
}

static RrNode *const_ref(const Lowering *l, const char *kind, Definition target, const Ty *ty)
{
    RrNode *node = NODE(l, RR_CONST_REF, {RR_F_TARGET, lower_def(l, target)});
    rr_set_text(node, RR_F_KIND, kind);
    return rr_set_list(l->arena, node, RR_F_TYPE_ARGS, lower_ty_args(l, ty));
}

/* A const whose value depends on a parameter: `T::N`, or `f::{constant#1}` for an expression. */
static RrNode *lower_unevaluated(const Lowering *l, const Ty *ty)
{
    bool is_anonymous = g_str_has_suffix(ty->def.path, "}");
    if (!is_anonymous)
        return const_ref(l, "named", definition_of_id(l, ty->def, "const"), ty);

    const char *owner_path = definition_parent(l, (Definition){.path = ty->def.path}, NULL).path;
    const HirDef *owner = ty->def.is_local ? find_local_item(l, owner_path) : NULL;
    if (!owner)
        return placeholder(l, "generic const expression of another crate, a field or a closure");

    RrNode *node = const_ref(l, "anonymous", (Definition){.local = owner}, ty);
    return rr_set_number(node, RR_F_INDEX, disambiguator_of(ty->def.path));
}

static RrNode *lower_branch(const Lowering *l, const Ty *value)
{
    RrNode *node = NODE(l, RR_CONST_TREE, {RR_F_TY, lower_ty(l, ty_arg(value, -1))});
    VfList parts = lower_ty_range(l, value->args, 0, value->args.len - 1);
    return rr_set_list(l->arena, node, RR_F_ELEMENTS, parts);
}

static RrNode *lower_pattern_type(const Lowering *l, const Ty *ty)
{
    RrNode *node = NODE(l, RR_PATTERN_TYPE, {RR_F_TY, lower_ty(l, ty_arg(ty, 0))});
    VfList ranges = lower_ty_range(l, ty->args, 1, ty->args.len);
    return rr_set_list(l->arena, node, RR_F_ALTERNATIVES, ranges);
}

static RrNode *lower_const_range(const Lowering *l, const Ty *range)
{
    RrNode *node = NODE(l, RR_CONST_RANGE, {RR_F_START, lower_ty(l, ty_arg(range, 0))});
    if (range->args.len > 1)
        rr_set(node, RR_F_END, lower_ty(l, ty_arg(range, 1)));
    return node;
}

typedef RrNode *LowerTy(const Lowering *l, const Ty *ty);

static LowerTy *const RULES[TY_KIND_COUNT] = {
    [TY_PRIMITIVE] = lower_primitive,
    [TY_PATH] = lower_path,
    [TY_PARAM] = lower_inferred_param,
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
    [TY_DYN] = lower_trait_object,
    [TY_VALUE] = lower_const_value,
    [TY_BRANCH] = lower_branch,
    [TY_FOREIGN] = lower_foreign,
    [TY_UNEVALUATED] = lower_unevaluated,
    [TY_PATTERN] = lower_pattern_type,
    [TY_RANGE] = lower_const_range,
};

RrNode *lower_ty(const Lowering *l, const Ty *ty)
{
    LowerTy *lower = RULES[ty->kind];
    return lower ? lower(l, ty) : lower_unknown_type(l, ty);
}
