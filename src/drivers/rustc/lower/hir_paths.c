/* The types of a signature that are written as paths, and their generic arguments. */
#include "lowering.h"

/* `Self` in a trait. */
static RrNode *lower_self_param(const Lowering *l)
{
    if (l->trait_args)
        return l->trait_args->at[0];
    return self_param_type(l);
}

/* `Self` in an impl, or in the definition of a struct, union or enum. */
static RrNode *lower_self_alias(const Lowering *l, const HirDef *owner)
{
    if (owner && dump_is(owner->kind, "Impl"))
        return lower_hir_ty(l, dump_path(owner->kind, "0.self_ty"));

    RrNode *node = NODE(l, RR_DEF_TYPE, {RR_F_TARGET, lower_def(l, (Definition){.local = owner})});
    if (!owner)
        return node;

    for (guint i = 0; i < owner->params.len; i++)
        rr_push(l->arena, node, RR_F_TYPE_ARGS, lower_param_type(l, owner->params.at[i]));
    return node;
}

/* The argument that `l->trait_args` has for a trait's parameter, or else its default. */
static RrNode *substitute_param(const Lowering *l, const HirDef *param, guint index)
{
    if (index < l->trait_args->len)
        return l->trait_args->at[index];

    const Dump *default_arg = dump_path(param->node, "kind.default.0");
    if (dump_is(default_arg, "Ty"))
        return lower_hir_ty(l, default_arg);
    return lower_const_arg(l, default_arg);
}

RrNode *lower_param_type(const Lowering *l, const HirDef *param)
{
    if (!param || !param->parent)
        return placeholder(l, "parameter that nothing declares");

    guint index = hir_inherited_params(param->parent) + param->ordinal;
    if (l->trait_args)
        return substitute_param(l, param, index);

    RrNode *node = rr_node(l->arena, RR_PARAM_TYPE);
    rr_set_number(node, RR_F_INDEX, index);
    return rr_set_text(node, RR_F_NAME, is_impl_trait_param(param) ? "impl" : param->name);
}

/* HIR has the `impl Trait` of `fn f(x: impl Trait)` as a path to a synthetic parameter. */
static RrNode *lower_param_path(const Lowering *l, const HirDef *param)
{
    if (param && is_impl_trait_param(param))
        return node_with_list(l, RR_IMPL_TYPE, RR_F_BOUNDS, lower_param_bounds(l, param));
    return lower_param_type(l, param);
}

static RrNode *lower_literal_arg(const Lowering *l, const Dump *lit, bool is_negative)
{
    RrNode *literal = lower_literal(l, lit, is_negative, NULL);
    if (literal->kind != RR_LITERAL)
        return literal;

    /* The one literal here that reads as an empty C string is the character '\0'. */
    RrNode *node = rr_node(l->arena, RR_CONST_VALUE);
    const char *text = rr_get_text(literal, RR_F_VALUE);
    if (!*text)
        return rr_set_bytes(node, RR_F_VALUE, text, 1);
    return rr_set_text(node, RR_F_VALUE, text);
}

/* The arguments of `<T as Trait<A>>::Name<B>` are T, A and B. */
static VfList lower_path_args(const Lowering *l, const Dump *qpath)
{
    const Dump *qself = dump_some(dump_at(qpath, 0));

    VfList args = {0};
    if (qself)
        vf_list_push(l->arena, &args, lower_hir_ty(l, qself));
    DUMP_EACH (segment, dump_path(qpath, "1.segments"))
        lower_generic_args(l, dump_path(segment, "args.0"), &args);
    return args;
}

static bool is_const_item(const Dump *res)
{
    return dump_is(dump_at(res, 0), "Const") || dump_is(dump_at(res, 0), "AssocConst");
}

static RrNode *lower_named_const(const Lowering *l, const Dump *qpath)
{
    RrNode *target = lower_def(l, definition_of_res(l, hir_res(qpath)));
    RrNode *node = rr_set_text(NODE(l, RR_CONST_REF, {RR_F_TARGET, target}), RR_F_KIND, "named");
    return rr_set_list(l->arena, node, RR_F_TYPE_ARGS, lower_path_args(l, qpath));
}

/* The argument is a path, or an anonymous const with a Body. Either may name a const parameter.
 * With `min_generic_const_args`, a literal has no Body. */
RrNode *lower_const_arg(const Lowering *l, const Dump *arg)
{
    const Dump *kind = dump_get(arg, "kind");
    if (dump_is(kind, "Literal"))
        return lower_literal_arg(l, dump_get(kind, "lit"), dump_flag(kind, "negated"));

    const Dump *anon_const = dump_path(arg, "kind.0");
    const Dump *value = dump_get(hir_body(l->hir, anon_const), "value");

    const Dump *res = hir_res(value ? value : arg);
    if (dump_is(dump_at(res, 0), "ConstParam"))
        return lower_param_type(l, hir_res_def(l->hir, res));

    if (!value && is_const_item(res))
        return lower_named_const(l, dump_path(arg, "kind.0"));
    if (!value)
        return placeholder(l, "const argument %s", dump_text(dump_get(arg, "kind")));
    if (dump_is(dump_get(value, "kind"), "Lit"))
        return lower_literal_arg(l, dump_path(value, "kind.0.node"), /*is_negative=*/false);
    return NODE(l, RR_CONST_EXPR, {RR_F_BODY, lower_expr(l, value)});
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

/* rustc's PrimTy is a word such as Bool, or has the width inside: Uint(u8) or Uint(U8). */
static RrNode *lower_primitive(const Lowering *l, const Dump *prim_ty)
{
    const Dump *word = prim_ty->first ? prim_ty->first : prim_ty;
    g_autofree char *name = g_ascii_strdown(dump_text(word), -1);
    return rr_primitive(l->arena, vf_arena_strdup(l->arena, name));
}

/* `Name<A>` is Resolved(None, path), and `<T as Trait<A>>::Name<B>` is Resolved(Some(T), path). */
static RrNode *lower_item_path(const Lowering *l, const Dump *qpath)
{
    const Dump *res = hir_res(qpath);
    const Dump *qself = dump_some(dump_at(qpath, 0));

    VfList args = lower_path_args(l, qpath);

    RrNode *node = NULL;
    if (qself)
        node = rr_set_text(rr_node(l->arena, RR_ALIAS_TYPE), RR_F_KIND, "associated");
    else if (dump_is(dump_at(res, 0), "TyAlias"))
        node = rr_set_text(rr_node(l->arena, RR_ALIAS_TYPE), RR_F_KIND, "named");
    else
        node = rr_node(l->arena, RR_DEF_TYPE);

    rr_set(node, RR_F_TARGET, lower_def(l, definition_of_res(l, res)));
    return rr_set_list(l->arena, node, RR_F_TYPE_ARGS, args);
}

RrNode *lower_path_ty(const Lowering *l, const Dump *qpath)
{
    /* `T::Name` is TypeRelative(T, segment). */
    if (dump_is(qpath, "TypeRelative"))
        return lower_projection(l, dump_at(qpath, 0), dump_at(qpath, 1));

    const Dump *res = hir_res(qpath);
    if (dump_is(res, "PrimTy") && res->first)
        return lower_primitive(l, res->first);
    if (dump_is(res, "SelfTyParam"))
        return lower_self_param(l);
    if (dump_is(res, "SelfTyAlias"))
        return lower_self_alias(l, hir_res_def(l->hir, res));
    if (dump_is(dump_at(res, 0), "TyParam"))
        return lower_param_path(l, hir_res_def(l->hir, res));
    return lower_item_path(l, qpath);
}
