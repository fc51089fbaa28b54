/* What a call or a path names. rustc gives one list of generic arguments. The model splits it into
 * those of the callee's owner (its trait, impl or type) and the callee's own. */
#include "lowering.h"

enum {
    UNKNOWN_COUNT = -1,
};

RrNode *set_trait_callee(const Lowering *l, RrNode *node, Definition callee, VfList trait_args)
{
    rr_set(node, RR_F_TARGET, lower_def(l, callee));
    rr_set_list(l->arena, node, RR_F_OWNER_TYPE_ARGS, trait_args);
    if (!rr_has(node, RR_F_DISPATCH) || trait_args.len == 0)
        return node;

    RrNode *trait = lower_def(l, definition_parent(l, callee, "trait"));
    RrNode *dispatch =
        NODE(l, RR_STATIC_TRAIT, {RR_F_SELF_TY, trait_args.at[0]}, {RR_F_TRAIT_TARGET, trait});
    for (guint i = 1; i < trait_args.len; i++)
        rr_push(l->arena, dispatch, RR_F_TRAIT_TYPE_ARGS, trait_args.at[i]);
    return rr_set(node, RR_F_DISPATCH, dispatch);
}

/* NULL unless the type is a primitive or a type of another crate. */
static const char *head_of_hir_ty(const Lowering *l, const Dump *ty)
{
    const Dump *res = hir_res(ty);
    if (dump_is(res, "PrimTy")) {
        RrNode *primitive = lower_hir_ty(l, ty);
        return primitive->kind == RR_PRIMITIVE ? rr_get_text(primitive, RR_F_VALUE) : NULL;
    }

    /* Look through the program's own aliases, and through Self, which resolves to its impl. */
    Definition named = definition_of_res(l, res);
    if (named.local && dump_is(named.local->kind, "TyAlias"))
        return head_of_hir_ty(l, dump_find(named.local->kind, "Ty"));
    if (named.local && dump_is(named.local->kind, "Impl"))
        return head_of_hir_ty(l, dump_path(named.local->kind, "0.self_ty"));

    /* The dumps don't say what another crate's alias stands for. */
    if (!named.path || g_strcmp0(named.kind, "type_alias") == 0)
        return NULL;
    return last_segment(named.path);
}

const char *qself_head(const Lowering *l, const Dump *qpath)
{
    if (!dump_is(qpath, "TypeRelative"))
        return NULL;
    return head_of_hir_ty(l, qpath->first);
}

static const char *head_of_receiver(const Ty *ty)
{
    if (!ty)
        return NULL;
    if (ty->kind == TY_REF)
        ty = ty_arg(ty, 0);

    switch (ty->kind) {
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

/* Finds out what THIR's `core::num::{impl#8}::pow` doesn't say: which type the impl is for, and how
 * many of the generic arguments are the callee's own. The head is NULL if we can't tell. */
static MirCallee find_inherent_impl(const Lowering *l, Definition callee, VfList args,
                                    const TypedExpr *use, const Ty *receiver)
{
    /* The path says enough if the callee can have no arguments of its own. */
    const char *head = qself_head(l, hir_qpath(use->hir));
    if (head && (args.len == 0 || g_str_equal(callee.kind, "const")))
        return (MirCallee){.head = head};

    /* Otherwise MIR says. A span in a macro may have several callees, which the head tells apart.
     */
    if (!head)
        head = head_of_receiver(receiver);
    VfList candidates = program_callees(l->program, use->thir, last_segment(callee.path));
    for (guint i = 0; i < candidates.len; i++) {
        const MirCallee *candidate = candidates.at[i];
        if (candidates.len == 1 || g_strcmp0(candidate->head, head) == 0)
            return *candidate;
    }
    return (MirCallee){0};
}

static MirCallee find_inherent_impl_cached(const Lowering *l, Definition callee, VfList args,
                                           const TypedExpr *use, const Ty *receiver)
{
    const MirCallee *cached = g_hash_table_lookup(l->inherent_impls, callee.path);
    if (cached)
        return *cached;

    /* A function that is named in a type has no span to look up in MIR. If its path turns up later,
     * lower_program makes a second pass. */
    if (!use) {
        g_hash_table_add(l->missing_impls, (void *)callee.path);
        return (MirCallee){0};
    }

    MirCallee *found = VF_NEW(l->arena, MirCallee);
    *found = find_inherent_impl(l, callee, args, use, receiver);
    if (found->head)
        g_hash_table_insert(l->inherent_impls, (void *)callee.path, found);
    return *found;
}

RrNode *lower_def_in_type(const Lowering *l, Definition definition)
{
    if (!is_external_impl_item(definition))
        return lower_def(l, definition);

    MirCallee impl = find_inherent_impl_cached(l, definition, (VfList){0}, NULL, NULL);
    return lower_def_in_impl(l, definition, impl.head);
}

static bool is_constructor(Definition callee)
{
    if (callee.local)
        return dump_is(callee.local->kind, "Struct") || dump_is(callee.local->node, "Variant");
    return g_strcmp0(callee.kind, "struct") == 0 || g_strcmp0(callee.kind, "variant") == 0;
}

static bool is_trait_item(Definition callee)
{
    if (callee.local)
        return dump_is(callee.local->node, "TraitItem");
    return is_external_trait_item(callee);
}

/* How many of the generic arguments are the owner's, or UNKNOWN_COUNT. */
static int count_owner_args(const Lowering *l, Definition callee, guint arg_count)
{
    if (is_constructor(callee))
        return (int)arg_count;
    if (callee.local)
        return hir_inherited_params(callee.local);
    if (!is_external_trait_item(callee))
        return 0;

    /* A trait's first argument is Self, so a lone one needs no question to the library. */
    if (arg_count == 1)
        return 1;

    Definition trait = definition_parent(l, callee, "trait");
    int trait_params = library_arity(l->library, trait.path, /*is_trait=*/true);
    if (trait_params < 0)
        return UNKNOWN_COUNT;
    return 1 + trait_params;
}

RrNode *set_callee(const Lowering *l, RrNode *node, Definition callee, VfList args,
                   const TypedExpr *use, const Ty *receiver)
{
    MirCallee impl = {0};
    int owner_count = 0;
    if (is_external_impl_item(callee)) {
        impl = find_inherent_impl_cached(l, callee, args, use, receiver);
        owner_count = (int)(args.len - impl.own_args);
    } else {
        owner_count = count_owner_args(l, callee, args.len);
    }
    if (owner_count < 0)
        return rr_set(node, RR_F_TARGET, placeholder(l, "callee whose own generics are unknown"));

    VfList own_args = lower_ty_range(l, args, owner_count, args.len);
    VfList owner_args = lower_ty_range(l, args, 0, owner_count);
    rr_set_list(l->arena, node, RR_F_METHOD_TYPE_ARGS, own_args);
    if (is_trait_item(callee))
        return set_trait_callee(l, node, callee, owner_args);

    rr_set(node, RR_F_TARGET, lower_def_in_impl(l, callee, impl.head));
    return rr_set_list(l->arena, node, RR_F_OWNER_TYPE_ARGS, owner_args);
}
