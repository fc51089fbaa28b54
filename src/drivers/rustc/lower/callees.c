/* What a call or a path names. rustc gives one list of arguments, which we split between the item
 * and what holds it. */
#include "lowering.h"

#include <string.h>

RrNode *set_trait_callee(const Lowering *l, RrNode *node, Definition callee, VfList trait_args)
{
    rr_set(node, RR_F_TARGET, lower_def(l, callee));
    rr_set_list(l->arena, node, RR_F_OWNER_TYPE_ARGS, trait_args);
    if (!rr_has(node, RR_F_DISPATCH) || trait_args.len == 0)
        return node;
    RrNode *dispatch =
        NODE(l, RR_STATIC_TRAIT, {RR_F_SELF_TY, trait_args.at[0]},
             {RR_F_TRAIT_TARGET, lower_def(l, definition_parent(l, callee, "trait"))});
    for (guint i = 1; i < trait_args.len; i++)
        rr_push(l->arena, dispatch, RR_F_TRAIT_TYPE_ARGS, trait_args.at[i]);
    return rr_set(node, RR_F_DISPATCH, dispatch);
}

static const char *head_of_written(const Lowering *l, const Dump *ty)
{
    const Dump *res = hir_res(ty);
    if (dump_is(res, "PrimTy")) {
        RrNode *primitive = lower_hir_ty(l, ty);
        return primitive->kind == RR_PRIMITIVE ? rr_get_text(primitive, RR_F_VALUE) : NULL;
    }
    Definition named = definition_of_res(l, res);
    if (named.local && dump_is(named.local->kind, "TyAlias"))
        return head_of_written(l, dump_find(named.local->kind, "Ty"));
    if (named.local && dump_is(named.local->kind, "Impl"))
        return head_of_written(l, dump_path(named.local->kind, "0.self_ty"));
    return named.path && g_strcmp0(named.kind, "type_alias") != 0 ? last_segment(named.path) : NULL;
}

const char *qself_head(const Lowering *l, const Dump *qpath)
{
    return dump_is(qpath, "TypeRelative") ? head_of_written(l, qpath->first) : NULL;
}

static const char *head_of_receiver(const Ty *ty)
{
    if (ty && ty->kind == TY_REF)
        ty = ty_arg(ty, 0);
    switch (ty ? ty->kind : TY_UNKNOWN) {
    case TY_PRIMITIVE:
    case TY_PATH:
        return last_segment(ty->name);
    case TY_SLICE:
        return "slice";
    case TY_ARRAY:
        return "array";
    case TY_POINTER:
        return ty->is_mutable ? "mut_ptr" : "const_ptr";
    default:
        return NULL;
    }
}

/* For an item in an inherent impl of another crate. Its head is NULL if we can't tell. */
static MirCallee find_impl(const Lowering *l, Definition callee, VfList args, const TypedExpr *use,
                           const Ty *receiver)
{
    const char *written = qself_head(l, hir_qpath(use->hir));
    if (written && (args.len == 0 || g_str_equal(callee.kind, "const")))
        return (MirCallee){written};
    const char *hint = written ? written : head_of_receiver(receiver);
    VfList found = program_callees(l->program, use->thir, last_segment(callee.path));
    for (guint i = 0; i < found.len; i++) {
        const MirCallee *candidate = found.at[i];
        if (found.len == 1 || g_strcmp0(candidate->head, hint) == 0)
            return *candidate;
    }
    return (MirCallee){0};
}

/* A function's type has no place to look up, so it relies on a use of the function's path. */
static MirCallee recall_impl(const Lowering *l, Definition callee, VfList args,
                             const TypedExpr *use, const Ty *receiver)
{
    MirCallee *known = g_hash_table_lookup(l->callees, callee.path);
    if (known)
        return *known;
    if (!use) {
        g_hash_table_add(l->missed, (void *)callee.path);
        return (MirCallee){0};
    }
    known = VF_NEW(l->arena, MirCallee);
    *known = find_impl(l, callee, args, use, receiver);
    if (known->head)
        g_hash_table_insert(l->callees, (void *)callee.path, known);
    return *known;
}

static bool is_constructor(Definition callee)
{
    if (callee.local)
        return dump_is(callee.local->kind, "Struct") || dump_is(callee.local->node, "Variant");
    return g_strcmp0(callee.kind, "struct") == 0 || g_strcmp0(callee.kind, "variant") == 0;
}

/* How many of the arguments are those of what holds the callee, or -1. */
static int count_owner_args(const Lowering *l, Definition callee, guint count)
{
    if (is_constructor(callee))
        return (int)count;
    if (callee.local)
        return hir_inherited_params(callee.local);
    if (!is_external_trait_item(callee))
        return 0;
    if (count == 1)
        return 1;
    int arity = library_arity(l->library, definition_parent(l, callee, "trait").path, true);
    return arity < 0 ? -1 : 1 + arity;
}

static bool is_trait_item(Definition callee)
{
    if (callee.local)
        return dump_is(callee.local->node, "TraitItem");
    return is_external_trait_item(callee);
}

RrNode *set_callee(const Lowering *l, RrNode *node, Definition callee, VfList args,
                   const TypedExpr *use, const Ty *receiver)
{
    bool is_in_impl = callee.path && strstr(callee.path, "{impl#");
    MirCallee impl = is_in_impl ? recall_impl(l, callee, args, use, receiver) : (MirCallee){0};
    int owned =
        is_in_impl ? (int)(args.len - impl.own_args) : count_owner_args(l, callee, args.len);
    if (owned < 0)
        return rr_set(node, RR_F_TARGET, placeholder(l, "callee whose own generics are unknown"));
    rr_set_list(l->arena, node, RR_F_METHOD_TYPE_ARGS, lower_ty_args(l, args, owned, G_MAXUINT));
    VfList owner_args = lower_ty_args(l, args, 0, owned);
    if (is_trait_item(callee))
        return set_trait_callee(l, node, callee, owner_args);
    rr_set(node, RR_F_TARGET, lower_def_in_impl(l, callee, impl.head));
    return rr_set_list(l->arena, node, RR_F_OWNER_TYPE_ARGS, owner_args);
}
