/* The types of a signature, as they are written. */
#include "lowering.h"

static RrNode *lower_self_param(const Lowering *l)
{
    if (l->trait_args)
        return l->trait_args->at[0];
    return rr_set_text(rr_node(l->arena, RR_PARAM_TYPE), RR_F_NAME, "Self");
}

static RrNode *lower_default(const Lowering *l, const HirDef *param)
{
    const Dump *value = dump_path(param->node, "kind.default.0");
    return dump_is(value, "Ty") ? lower_hir_ty(l, value) : lower_const_arg(l, value);
}

RrNode *lower_param_type(const Lowering *l, const HirDef *param)
{
    if (!param || !param->parent)
        return placeholder(l, "parameter that nothing declares");
    guint index = hir_inherited_params(param->parent) + param->ordinal;
    if (l->trait_args)
        return index < l->trait_args->len ? l->trait_args->at[index] : lower_default(l, param);
    RrNode *node = rr_set_number(rr_node(l->arena, RR_PARAM_TYPE), RR_F_INDEX, index);
    return rr_set_text(node, RR_F_NAME, is_impl_trait_param(param) ? "impl" : param->name);
}

RrNode *lower_const_arg(const Lowering *l, const Dump *arg)
{
    const Dump *anonymous = dump_path(arg, "kind.0");
    const Dump *value = dump_get(hir_body(l->hir, anonymous), "value");
    const Dump *res = hir_res(value ? value : arg);
    if (dump_is(dump_at(res, 0), "ConstParam"))
        return lower_param_type(l, hir_res_def(l->hir, res));
    if (!value)
        return placeholder(l, "const argument %s", dump_text(dump_get(arg, "kind")));
    if (!dump_is(dump_get(value, "kind"), "Lit"))
        return NODE(l, RR_CONST_EXPR, {RR_F_BODY, lower_expr(l, value)});
    RrNode *literal = lower_literal(l, dump_path(value, "kind.0.node"), false, NULL);
    if (literal->kind != RR_LITERAL)
        return literal;
    RrNode *node = rr_node(l->arena, RR_CONST_VALUE);
    const char *text = rr_get_text(literal, RR_F_VALUE);
    /* Only the character NUL is empty as a C string. */
    return *text ? rr_set_text(node, RR_F_VALUE, text) : rr_set_bytes(node, RR_F_VALUE, text, 1);
}

void lower_generic_args(const Lowering *l, const Dump *generic_args, VfList *args)
{
    DUMP_EACH (arg, dump_get(generic_args, "args")) {
        if (dump_is(arg, "Const"))
            vf_list_push(l->arena, args, lower_const_arg(l, arg->first));
        else if (!dump_is(arg, "Lifetime"))
            vf_list_push(l->arena, args, lower_hir_ty(l, arg->first));
    }
}

static RrNode *lower_self_alias(const Lowering *l, const HirDef *holder)
{
    if (holder && dump_is(holder->kind, "Impl"))
        return lower_hir_ty(l, dump_path(holder->kind, "0.self_ty"));
    RrNode *node = NODE(l, RR_DEF_TYPE, {RR_F_TARGET, lower_def(l, (Definition){holder})});
    for (guint i = 0; holder && i < holder->params.len; i++)
        rr_push(l->arena, node, RR_F_TYPE_ARGS, lower_param_type(l, holder->params.at[i]));
    return node;
}

static RrNode *lower_param_use(const Lowering *l, const HirDef *param)
{
    if (!param || !is_impl_trait_param(param))
        return lower_param_type(l, param);
    return rr_set_list(l->arena, rr_node(l->arena, RR_IMPL_TYPE), RR_F_BOUNDS,
                       lower_param_bounds(l, param));
}

static RrNode *lower_primitive(const Lowering *l, const Dump *primitive)
{
    g_autofree char *name =
        g_ascii_strdown(dump_text(primitive->first ? primitive->first : primitive), -1);
    return rr_primitive(l->arena, vf_arena_strdup(l->arena, name));
}

/* `Name<A>`, or `<T as Trait<A>>::Name<B>` */
static RrNode *lower_item_type(const Lowering *l, const Dump *qpath)
{
    const Dump *res = hir_res(qpath), *self = dump_some(dump_at(qpath, 0));
    VfList args = {0};
    if (self)
        vf_list_push(l->arena, &args, lower_hir_ty(l, self));
    DUMP_EACH (segment, dump_path(qpath, "1.segments"))
        lower_generic_args(l, dump_path(segment, "args.0"), &args);
    bool is_alias = self || dump_is(dump_at(res, 0), "TyAlias");
    RrNode *node = NODE(l, is_alias ? RR_ALIAS_TYPE : RR_DEF_TYPE,
                        {RR_F_TARGET, lower_def(l, definition_of_res(l, res))});
    if (is_alias)
        rr_set_text(node, RR_F_KIND, self ? "associated" : "named");
    return rr_set_list(l->arena, node, RR_F_TYPE_ARGS, args);
}

static RrNode *lower_path(const Lowering *l, const Dump *kind)
{
    const Dump *qpath = kind->first, *res = hir_res(qpath);
    if (dump_is(qpath, "TypeRelative"))
        return lower_projection(l, dump_at(qpath, 0), dump_at(qpath, 1));
    if (dump_is(res, "PrimTy") && res->first)
        return lower_primitive(l, res->first);
    if (dump_is(res, "SelfTyParam"))
        return lower_self_param(l);
    if (dump_is(res, "SelfTyAlias"))
        return lower_self_alias(l, hir_res_def(l->hir, res));
    if (dump_is(dump_at(res, 0), "TyParam"))
        return lower_param_use(l, hir_res_def(l->hir, res));
    return lower_item_type(l, qpath);
}

static RrNode *lower_pointer(const Lowering *l, const Dump *kind)
{
    const Dump *target = dump_find(kind, "MutTy");
    return pointer_type(l, dump_is(kind, "Ref") ? RR_REF_TYPE : RR_PTR_TYPE,
                        dump_is(dump_get(target, "mutbl"), "Mut"),
                        lower_hir_ty(l, dump_get(target, "ty")));
}

static VfList lower_each(const Lowering *l, const Dump *types)
{
    VfList list = {0};
    DUMP_EACH (ty, types)
        vf_list_push(l->arena, &list, lower_hir_ty(l, ty));
    return list;
}

static RrNode *lower_tuple(const Lowering *l, const Dump *kind)
{
    return tuple_type(l, lower_each(l, kind->first));
}

static RrNode *lower_slice(const Lowering *l, const Dump *kind)
{
    return NODE(l, RR_SLICE_TYPE, {RR_F_TY, lower_hir_ty(l, kind->first)});
}

static RrNode *lower_array(const Lowering *l, const Dump *kind)
{
    return NODE(l, RR_ARRAY_TYPE, {RR_F_TY, lower_hir_ty(l, kind->first)},
                {RR_F_LEN, lower_const_arg(l, dump_at(kind, 1))});
}

static RrNode *lower_never(const Lowering *l, const Dump *kind G_GNUC_UNUSED)
{
    return rr_primitive(l->arena, "!");
}

const char *lower_abi(const Lowering *l, const Dump *abi)
{
    g_autoptr(GString) text = g_string_new(NULL);
    dump_flatten(text, abi);
    return dump_is(abi, "Rust") ? NULL : abi_name(l->arena, text->str);
}

RrNode *lower_return_type(const Lowering *l, const Dump *decl)
{
    const Dump *output = dump_get(decl, "output");
    return dump_is(output, "DefaultReturn") ? rr_node(l->arena, RR_UNIT)
                                            : lower_hir_ty(l, dump_at(output, 0));
}

static RrNode *lower_fn_pointer(const Lowering *l, const Dump *kind)
{
    const Dump *decl = dump_path(kind, "0.decl");
    RrNode *node = NODE(l, RR_FN_PTR_TYPE, {RR_F_RETURN_TY, lower_return_type(l, decl)});
    rr_set_number(node, RR_F_UNSAFE, dump_is(dump_path(kind, "0.safety"), "Unsafe"));
    rr_set_text(node, RR_F_ABI, lower_abi(l, dump_path(kind, "0.abi")));
    rr_set_number(node, RR_F_VARIADIC, dump_flag(decl, "c_variadic"));
    return rr_set_list(l->arena, node, RR_F_PARAMS, lower_each(l, dump_get(decl, "inputs")));
}

static RrNode *lower_dyn(const Lowering *l, const Dump *kind)
{
    return rr_set_list(l->arena, rr_node(l->arena, RR_DYN_TYPE), RR_F_BOUNDS,
                       lower_bounds(l, kind->first));
}

/* The result of an `async fn` is wrapped in `impl Future<Output = …>`. */
static RrNode *lower_opaque(const Lowering *l, const Dump *kind)
{
    const Dump *bounds = dump_path(kind, "0.bounds");
    if (!dump_is(dump_path(kind, "0.origin"), "AsyncFn"))
        return rr_set_list(l->arena, rr_node(l->arena, RR_IMPL_TYPE), RR_F_BOUNDS,
                           lower_bounds(l, bounds));
    const Dump *future = dump_path(bounds, "0.0.trait_ref.path.segments.0");
    return lower_hir_ty(l, dump_path(future, "args.0.constraints.0.kind.term.0"));
}

typedef struct {
    const char *name;
    RrNode *(*lower)(const Lowering *l, const Dump *kind);
} TypeRule;

static const TypeRule RULES[] = {
    {"Path", lower_path},       {"Ref", lower_pointer},      {"Ptr", lower_pointer},
    {"Tup", lower_tuple},       {"Slice", lower_slice},      {"Array", lower_array},
    {"Never", lower_never},     {"FnPtr", lower_fn_pointer}, {"BareFn", lower_fn_pointer},
    {"TraitObject", lower_dyn}, {"OpaqueDef", lower_opaque},
};

RrNode *lower_hir_ty(const Lowering *l, const Dump *ty)
{
    const Dump *kind = dump_get(ty, "kind");
    const TypeRule *rule = DUMP_ROW(kind, RULES);
    RrNode *node = rule ? rule->lower(l, kind) : placeholder(l, "written type %s", dump_text(kind));
    /* `Self` comes with the position of the type that it stands for. */
    node->span = (RrSpan){0};
    return set_span(l, node, ty);
}
