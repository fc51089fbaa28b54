/* `reuse m::f;`. HIR has the function that rustc makes for it, with a body that calls `m::f`. But
 * each type in its signature is only InferDelegation(callee, …), so we take the types from THIR. */
#include "lowering.h"

static const Dump *result_kind(const Dump *fn_decl)
{
    const Dump *output = dump_get(fn_decl, "output");
    return dump_is(output, "Return") ? dump_path(output, "0.kind") : NULL;
}

bool is_delegation(const Dump *fn_decl)
{
    return dump_is(result_kind(fn_decl), "InferDelegation");
}

/* HIR lacks the generics that the function takes over from its callee, and their bounds. */
static bool may_inherit_generics(const Lowering *l, const Dump *fn_decl)
{
    DefId id = def_id_read(l->arena, dump_text(dump_at(result_kind(fn_decl), 0)));
    Definition callee = definition_of_id(l, id, "fn");
    bool is_free = l->item->parent == NULL;

    /* Another crate's parameters show in the call, as names that nothing declares. */
    if (!callee.local)
        return !callee.path || (is_free && is_external_trait_item(callee));
    if (callee.local->params.len > 0)
        return true;

    /* In a trait or an impl, the callee's Self becomes the function's own. */
    int inherited = hir_inherited_params(callee.local);
    bool implements_trait = !is_free && hir_impl_trait(l->item->parent);
    return !implements_trait && inherited > (is_free ? 0 : 1);
}

RrNode *lower_delegation(const Lowering *l, RrNode *function, const Dump *fn_decl)
{
    if (rr_get_number(function, RR_F_ASYNC))
        return placeholder(l, "delegation to an `async fn`");
    if (may_inherit_generics(l, fn_decl))
        return placeholder(l, "delegation to a generic function");

    const Dump *body = hir_body(l->hir, l->item->kind);
    DUMP_EACH (hir_param, dump_get(body, "params")) {
        const Dump *thir_param = thir_find(l->program->thir, hir_param).node;
        const Dump *thir_pattern = dump_some(dump_get(thir_param, "pat"));
        RrNode *pattern = lower_pattern(l, dump_get(hir_param, "pat"), thir_pattern);
        RrNode *param = param_from_pattern(l, pattern, lower_type_of(l, thir_param));
        rr_push(l->arena, function, RR_F_PARAMS, param);
    }

    const Dump *value = dump_get(body, "value");
    rr_set(function, RR_F_RETURN_TY, lower_type_of(l, typed_expr_of(l, value).thir));
    return rr_set(function, RR_F_BODY, lower_expr(l, value));
}
