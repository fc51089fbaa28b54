/* Generic parameters, bounds and `where` clauses. */
#include "lowering.h"

bool is_impl_trait_param(const HirDef *param)
{
    return dump_flag(dump_get(param->node, "kind"), "synthetic");
}

static RrNode *lower_binding(const Lowering *l, Definition trait, const Dump *constraint)
{
    const char *name = ident_name(l->arena, dump_get(constraint, "ident"));
    RrNode *node = NODE(l, RR_ASSOC_BINDING,
                        {RR_F_TARGET, lower_def(l, find_associated_type(l, trait, name))});
    VfList args = {0};
    lower_generic_args(l, dump_get(constraint, "gen_args"), &args);
    rr_set_list(l->arena, node, RR_F_TYPE_ARGS, args);
    const Dump *kind = dump_get(constraint, "kind");
    if (dump_is(kind, "Equality"))
        return rr_set(node, RR_F_TY, lower_hir_ty(l, dump_path(kind, "term.0")));
    return rr_set_list(l->arena, node, RR_F_BOUNDS, lower_bounds(l, dump_get(kind, "bounds")));
}

RrNode *lower_trait_ref(const Lowering *l, const Dump *trait_ref)
{
    Definition trait = definition_of_res(l, dump_path(trait_ref, "path.res"));
    const Dump *generic_args =
        dump_path(dump_last(dump_path(trait_ref, "path.segments")), "args.0");
    RrNode *node = NODE(l, RR_BOUND, {RR_F_TARGET, lower_def(l, trait)});
    VfList args = {0};
    lower_generic_args(l, generic_args, &args);
    DUMP_EACH (constraint, dump_get(generic_args, "constraints"))
        rr_push(l->arena, node, RR_F_BINDINGS, lower_binding(l, trait, constraint));
    return set_span(l, rr_set_list(l->arena, node, RR_F_TYPE_ARGS, args),
                    dump_get(trait_ref, "path"));
}

/* `use<…>` lists what an opaque type captures: every type parameter, and a choice of lifetimes. */
static void add_bounds(const Lowering *l, const Dump *bounds, VfList *list)
{
    DUMP_EACH (bound, bounds) {
        if (dump_is(bound, "Outlives") || dump_is(bound, "Use"))
            continue;
        const Dump *poly = dump_is(bound, "Trait") ? bound->first : bound;
        RrNode *node = lower_trait_ref(l, dump_get(poly, "trait_ref"));
        rr_set_number(node, RR_F_MAYBE, dump_is(dump_path(poly, "modifiers.polarity"), "Maybe"));
        vf_list_push(l->arena, list, node);
    }
}

VfList lower_bounds(const Lowering *l, const Dump *bounds)
{
    VfList list = {0};
    add_bounds(l, bounds, &list);
    return list;
}

static bool is_where_clause(const Dump *predicate)
{
    return dump_is(dump_get(predicate, "origin"), "WhereClause");
}

/* HIR keeps a parameter's own bounds among the predicates. */
VfList lower_param_bounds(const Lowering *l, const HirDef *param)
{
    VfList list = {0};
    DUMP_EACH (entry, dump_get(param->parent->generics, "predicates")) {
        const Dump *predicate = dump_path(entry, "kind.0");
        if (!is_where_clause(predicate) &&
            hir_res_def(l->hir, hir_res(dump_get(predicate, "bounded_ty"))) == param)
            add_bounds(l, dump_get(predicate, "bounds"), &list);
    }
    return list;
}

static RrNode *lower_generic_param(const Lowering *l, const HirDef *param)
{
    const Dump *kind = dump_get(param->node, "kind");
    const Dump *fallback = dump_some(dump_get(kind, "default"));
    RrNode *node = NULL;
    if (dump_is(kind, "Const")) {
        node = NODE(l, RR_CONST_PARAM, {RR_F_TY, lower_hir_ty(l, dump_get(kind, "ty"))},
                    {RR_F_DEFAULT, fallback ? lower_const_arg(l, fallback) : NULL});
    } else {
        node = NODE(l, RR_TYPE_PARAM, {RR_F_DEFAULT, fallback ? lower_hir_ty(l, fallback) : NULL});
        rr_set_list(l->arena, node, RR_F_BOUNDS, lower_param_bounds(l, param));
    }
    return set_span(l, rr_set_text(node, RR_F_NAME, param->name), param->node);
}

RrNode *lower_generics(const Lowering *l, RrNode *item)
{
    for (guint i = 0; i < l->item->params.len; i++)
        if (!is_impl_trait_param(l->item->params.at[i]))
            rr_push(l->arena, item, RR_F_GENERICS, lower_generic_param(l, l->item->params.at[i]));
    DUMP_EACH (entry, dump_get(l->item->generics, "predicates")) {
        const Dump *predicate = dump_path(entry, "kind.0");
        if (!is_where_clause(predicate))
            continue;
        VfList bounds = lower_bounds(l, dump_get(predicate, "bounds"));
        if (bounds.len == 0)
            continue;
        RrNode *clause =
            NODE(l, RR_WHERE, {RR_F_TY, lower_hir_ty(l, dump_get(predicate, "bounded_ty"))});
        rr_push(l->arena, item, RR_F_WHERE, rr_set_list(l->arena, clause, RR_F_BOUNDS, bounds));
    }
    return item;
}
