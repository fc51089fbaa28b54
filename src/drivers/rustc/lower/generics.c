/* Generic parameters, bounds and `where` clauses. */
#include "lowering.h"

/* rustc desugars `fn f(x: impl Trait)` to a type parameter that it marks as synthetic. */
bool is_impl_trait_param(const HirDef *param)
{
    const Dump *kind = dump_get(param->node, "kind");
    return dump_is(kind, "Type") && dump_flag(kind, "synthetic");
}

/* In HIR's Trait(…, generics, bounds, items), the bounds follow the generics in every release. */
const Dump *supertrait_bounds(const HirDef *trait)
{
    return trait->generics ? trait->generics->next : NULL;
}

/* The `Item = u8` of `Iterator<Item = u8>`, or the `Item: Copy` of `Iterator<Item: Copy>`. */
static RrNode *lower_constraint(const Lowering *l, Definition trait, const Dump *constraint)
{
    const char *name =
        associated_name(l, dump_get(constraint, "ident"), dump_get(constraint, "gen_args"));
    Definition target = find_associated_type(l, trait, name);
    RrNode *node = NODE(l, RR_ASSOC_BINDING, {RR_F_TARGET, lower_def(l, target)});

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
    const Dump *path = dump_get(trait_ref, "path");
    const Dump *segment = dump_last(dump_get(path, "segments"));
    const Dump *generic_args = dump_path(segment, "args.0");

    Definition trait = definition_of_trait_ref(l, trait_ref);
    RrNode *node = NODE(l, RR_BOUND, {RR_F_TARGET, lower_def(l, trait)});

    VfList args = {0};
    lower_generic_args(l, generic_args, &args);
    rr_set_list(l->arena, node, RR_F_TYPE_ARGS, args);

    DUMP_EACH (constraint, dump_get(generic_args, "constraints"))
        rr_push(l->arena, node, RR_F_BINDINGS, lower_constraint(l, trait, constraint));
    return set_span(l, node, path);
}

static void set_modifiers(RrNode *bound, const Dump *modifiers)
{
    const Dump *polarity = dump_get(modifiers, "polarity");
    rr_set_number(bound, RR_F_MAYBE, dump_is(polarity, "Maybe"));
    rr_set_number(bound, RR_F_NEGATIVE, dump_is(polarity, "Negative"));

    const Dump *constness = dump_get(modifiers, "constness");
    if (dump_is(constness, "Always"))
        rr_set_text(bound, RR_F_CONST, "always");
    else if (dump_is(constness, "Maybe"))
        rr_set_text(bound, RR_F_CONST, "maybe");
}

static void add_bounds(const Lowering *l, const Dump *bounds, VfList *lowered)
{
    DUMP_EACH (bound, bounds) {
        /* The model has no lifetimes. `use<…>` must list every type parameter, so it too says
         * something only about lifetimes. */
        if (dump_is(bound, "Outlives") || dump_is(bound, "Use"))
            continue;

        /* A `dyn` lists its PolyTraitRefs directly. Elsewhere each is wrapped in Trait(…). */
        const Dump *poly_trait_ref = dump_is(bound, "Trait") ? bound->first : bound;
        RrNode *node = lower_trait_ref(l, dump_get(poly_trait_ref, "trait_ref"));
        set_modifiers(node, dump_get(poly_trait_ref, "modifiers"));
        vf_list_push(l->arena, lowered, node);
    }
}

VfList lower_bounds(const Lowering *l, const Dump *bounds)
{
    VfList lowered = {0};
    add_bounds(l, bounds, &lowered);
    return lowered;
}

/* HIR turns `<T: Copy>` into a predicate too. Only its origin tells it from `where T: Copy`. */
/* The other kind of predicate bounds a lifetime, which the model doesn't show. */
static bool bounds_a_type(const Dump *entry)
{
    return !dump_is(dump_get(entry, "kind"), "RegionPredicate");
}

static bool is_where_clause(const Dump *predicate)
{
    return dump_is(dump_get(predicate, "origin"), "WhereClause");
}

VfList lower_param_bounds(const Lowering *l, const HirDef *param)
{
    VfList lowered = {0};
    DUMP_EACH (entry, dump_get(param->parent->generics, "predicates")) {
        const Dump *predicate = dump_path(entry, "kind.0");
        if (!bounds_a_type(entry) || is_where_clause(predicate))
            continue;

        const HirDef *bounded = hir_res_def(l->hir, hir_res(dump_get(predicate, "bounded_ty")));
        if (bounded == param)
            add_bounds(l, dump_get(predicate, "bounds"), &lowered);
    }
    return lowered;
}

static RrNode *lower_generic_param(const Lowering *l, const HirDef *param)
{
    if (dump_is(dump_get(param->node, "source"), "Binder"))
        return placeholder(l, "type or const parameter of a `for<…>`");

    const Dump *kind = dump_get(param->node, "kind");
    const Dump *default_arg = dump_some(dump_get(kind, "default"));

    RrNode *node = NULL;
    if (dump_is(kind, "Const")) {
        node = NODE(l, RR_CONST_PARAM, {RR_F_TY, lower_hir_ty(l, dump_get(kind, "ty"))});
        if (default_arg)
            rr_set(node, RR_F_DEFAULT, lower_const_arg(l, default_arg));
    } else {
        node = rr_node(l->arena, RR_TYPE_PARAM);
        if (default_arg)
            rr_set(node, RR_F_DEFAULT, lower_hir_ty(l, default_arg));
        rr_set_list(l->arena, node, RR_F_BOUNDS, lower_param_bounds(l, param));
    }

    rr_set_text(node, RR_F_NAME, param->name);
    return set_span(l, node, param->node);
}

static void add_where_clause(const Lowering *l, RrNode *item, const Dump *predicate)
{
    /* A clause such as `T: 'a` is left with no bound, and prints nothing. */
    VfList bounds = lower_bounds(l, dump_get(predicate, "bounds"));
    if (bounds.len == 0)
        return;

    RrNode *clause = node_with_list(l, RR_WHERE, RR_F_BOUNDS, bounds);
    rr_set(clause, RR_F_TY, lower_hir_ty(l, dump_get(predicate, "bounded_ty")));
    rr_push(l->arena, item, RR_F_WHERE, clause);
}

RrNode *lower_generics(const Lowering *l, RrNode *item)
{
    for (guint i = 0; i < l->item->params.len; i++) {
        const HirDef *param = l->item->params.at[i];
        if (!is_impl_trait_param(param))
            rr_push(l->arena, item, RR_F_GENERICS, lower_generic_param(l, param));
    }

    DUMP_EACH (entry, dump_get(l->item->generics, "predicates")) {
        const Dump *predicate = dump_path(entry, "kind.0");
        if (bounds_a_type(entry) && is_where_clause(predicate))
            add_where_clause(l, item, predicate);
    }
    return item;
}
