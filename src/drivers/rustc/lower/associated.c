/* Finds the trait behind `T::Name` and `Trait<Name = …>`, which HIR leaves to the type checker. */
#include "lowering.h"

/* Return type notation, `method(..)`, names the result of a method as if it were a type. */
#define RESULT_SUFFIX "(..)"

const char *associated_name(const Lowering *l, const Dump *ident, const Dump *generic_args)
{
    const char *name = ident_name(l->arena, ident);
    if (generic_args && dump_is(dump_get(generic_args, "parenthesized"), "ReturnTypeNotation"))
        return vf_arena_printf(l->arena, "%s" RESULT_SUFFIX, name);
    return name;
}

static bool declares_type(const HirDef *member, const char *name)
{
    if (!dump_is(member->kind, "Fn"))
        return dump_is(member->kind, "Type") && g_str_equal(member->name, name);

    g_autofree char *result = g_strconcat(member->name, RESULT_SUFFIX, NULL);
    return g_str_equal(result, name);
}

static void add_trait_refs(const Lowering *l, const Dump *bounds, VfList *trait_refs)
{
    DUMP_EACH (bound, bounds)
        if (dump_is(bound, "Trait"))
            vf_list_push(l->arena, trait_refs, dump_path(bound, "0.trait_ref"));
}

/* Adds the traits that the predicates of `item` require of `bounded`, which is a type parameter, or
 * a trait or impl that stands for its Self. */
static void add_predicate_traits(const Lowering *l, const HirDef *item, const HirDef *bounded,
                                 VfList *trait_refs)
{
    DUMP_EACH (predicate, dump_get(item->generics, "predicates")) {
        if (!dump_is(dump_get(predicate, "kind"), "BoundPredicate"))
            continue;

        const Dump *res = hir_res(dump_path(predicate, "kind.0.bounded_ty"));
        if (hir_res_def(l->hir, res) == bounded)
            add_trait_refs(l, dump_path(predicate, "kind.0.bounds"), trait_refs);
    }
}

/* The TraitRefs of B and C in `trait A: B where Self: C`. */
static VfList direct_supertraits(const Lowering *l, const HirDef *trait)
{
    VfList trait_refs = {0};
    add_trait_refs(l, supertrait_bounds(trait), &trait_refs);
    add_predicate_traits(l, trait, trait, &trait_refs);
    return trait_refs;
}

static Definition search_trait(const Lowering *l, Definition trait, const char *name,
                               GHashTable *visited)
{
    if (trait.path && !g_str_has_suffix(name, RESULT_SUFFIX)) {
        const char *path = library_associated_type(l->library, trait.path, name);
        return (Definition){.path = path, .kind = "type_alias"};
    }

    if (!trait.local || g_hash_table_contains(visited, trait.local))
        return (Definition){0};
    g_hash_table_add(visited, (void *)trait.local);

    for (guint i = 0; i < trait.local->members.len; i++) {
        const HirDef *member = trait.local->members.at[i];
        if (declares_type(member, name))
            return (Definition){.local = member};
    }

    VfList supertraits = direct_supertraits(l, trait.local);
    Definition found = {0};
    for (guint i = 0; i < supertraits.len && !definition_is_known(found); i++)
        found = search_trait(l, definition_of_trait_ref(l, supertraits.at[i]), name, visited);
    return found;
}

Definition find_associated_type(const Lowering *l, Definition trait, const char *name)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    return search_trait(l, trait, name, visited);
}

static bool has_associated_type(const Lowering *l, Definition trait, const char *name)
{
    return definition_is_known(find_associated_type(l, trait, name));
}

static RrNode *project_from_bounds(const Lowering *l, VfList trait_refs, RrNode *self_ty,
                                   const char *name);

/* Builds `<Self as Trait<…>>::name` for a trait that declares or inherits the type. `trait_args`
 * are Self and then the trait's arguments. */
static RrNode *project_from_trait(const Lowering *l, Definition trait, VfList trait_args,
                                  const char *name)
{
    Definition target = find_associated_type(l, trait, name);
    bool is_declared_here = target.local && target.local->parent == trait.local;

    /* With `trait A<T>: B<Vec<T>>`, the `Name` of `A<u8>` is that of `B<Vec<u8>>`. */
    if (trait.local && !is_declared_here) {
        Lowering in_trait = *l;
        in_trait.item = trait.local;
        in_trait.trait_args = &trait_args;
        VfList supertraits = direct_supertraits(l, trait.local);
        return project_from_bounds(&in_trait, supertraits, trait_args.at[0], name);
    }

    RrNode *node = NODE(l, RR_ALIAS_TYPE, {RR_F_TARGET, lower_def(l, target)});
    rr_set_text(node, RR_F_KIND, "associated");
    return rr_set_list(l->arena, node, RR_F_TYPE_ARGS, trait_args);
}

/* Uses the first of the traits that has the type. NULL if none has. */
static RrNode *project_from_bounds(const Lowering *l, VfList trait_refs, RrNode *self_ty,
                                   const char *name)
{
    for (guint i = 0; i < trait_refs.len; i++) {
        Definition trait = definition_of_trait_ref(l, trait_refs.at[i]);
        if (!has_associated_type(l, trait, name))
            continue;

        const Dump *segment = dump_last(dump_path(trait_refs.at[i], "path.segments"));
        VfList trait_args = {0};
        vf_list_push(l->arena, &trait_args, self_ty);
        lower_generic_args(l, dump_path(segment, "args.0"), &trait_args);
        return project_from_trait(l, trait, trait_args, name);
    }
    return NULL;
}

/* `base` is the parameter in `T::name`, or the trait or impl in which `Self::name` stands. NULL if
 * no trait in scope has the type. */
static RrNode *project_from_base(const Lowering *l, const HirDef *base, RrNode *self_ty,
                                 const char *name)
{
    Definition own_trait = {.local = base};
    if (dump_is(base->kind, "Trait") && has_associated_type(l, own_trait, name)) {
        VfList trait_args = {0};
        vf_list_push(l->arena, &trait_args, self_ty);
        for (guint i = 0; i < base->params.len; i++)
            vf_list_push(l->arena, &trait_args, lower_param_type(l, base->params.at[i]));
        return project_from_trait(l, own_trait, trait_args, name);
    }

    VfList trait_refs = {0};
    if (dump_is(base->kind, "Impl"))
        vf_list_push(l->arena, &trait_refs, hir_impl_trait(base));
    for (const HirDef *item = l->item; item; item = item->parent)
        add_predicate_traits(l, item, base, &trait_refs);
    return project_from_bounds(l, trait_refs, self_ty, name);
}

/* The definition that an inherent impl is for. NULL for any other item. */
static const HirDef *inherent_self_def(const Lowering *l, const HirDef *item)
{
    if (!item || !dump_is(item->kind, "Impl") || hir_impl_trait(item))
        return NULL;
    return hir_res_def(l->hir, hir_res(dump_path(item->kind, "0.self_ty")));
}

/* The type of that name in an inherent impl of `base`, which may be an impl that stands for its
 * Self. NULL if there is none, or if there are several, since only type checking can choose. */
static const HirDef *find_inherent_type(const Lowering *l, const HirDef *base, const char *name)
{
    if (dump_is(base->kind, "Impl"))
        base = inherent_self_def(l, base);
    if (!base)
        return NULL;

    const HirDef *found = NULL;
    for (guint i = 0; i < l->hir->items.len; i++) {
        const HirDef *item = l->hir->items.at[i];
        if (!dump_is(item->kind, "Type") || !g_str_equal(item->name, name))
            continue;
        if (inherent_self_def(l, item->parent) != base)
            continue;
        if (found)
            return NULL;
        found = item;
    }
    return found;
}

static RrNode *project_inherent(const Lowering *l, const HirDef *base, RrNode *self_ty,
                                const char *name)
{
    const HirDef *target = find_inherent_type(l, base, name);
    if (!target)
        return NULL;

    RrNode *node = NODE(l, RR_ALIAS_TYPE, {RR_F_TARGET, rr_def(l->arena, target)});
    rr_set_text(node, RR_F_KIND, "associated");
    return rr_push(l->arena, node, RR_F_TYPE_ARGS, self_ty);
}

RrNode *lower_projection(const Lowering *l, const Dump *base, const Dump *segment)
{
    const char *name = associated_name(l, dump_get(segment, "ident"), dump_path(segment, "args.0"));
    const HirDef *base_def = hir_res_def(l->hir, hir_res(base));

    RrNode *node = NULL;
    if (base_def) {
        RrNode *self_ty = lower_hir_ty(l, base);
        node = project_inherent(l, base_def, self_ty, name);
        if (!node)
            node = project_from_base(l, base_def, self_ty, name);
    }
    if (!node)
        return placeholder(l, "associated type %s of no known bound", name);

    /* A generic associated type has arguments of its own, which follow the trait's. */
    VfList args = rr_get_list(node, RR_F_TYPE_ARGS);
    lower_generic_args(l, dump_path(segment, "args.0"), &args);
    return rr_set_list(l->arena, node, RR_F_TYPE_ARGS, args);
}
