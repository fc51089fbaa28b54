/* Finds the trait behind `T::Name` and `Trait<Name = …>`, which HIR leaves to the type checker. */
#include "lowering.h"

static bool is_known(Definition definition)
{
    return definition.local || definition.path;
}

static Definition trait_of(const Lowering *l, const Dump *trait_ref)
{
    return definition_of_res(l, dump_path(trait_ref, "path.res"));
}

static void add_trait_refs(const Lowering *l, const Dump *bounds, VfList *refs)
{
    DUMP_EACH (bound, bounds)
        if (dump_is(bound, "Trait"))
            vf_list_push(l->arena, refs, dump_path(bound, "0.trait_ref"));
}

/* `subject` is a parameter, or a trait for its Self. */
static void add_predicates(const Lowering *l, const HirDef *item, const HirDef *subject,
                           VfList *refs)
{
    DUMP_EACH (entry, dump_get(item->generics, "predicates")) {
        const Dump *res = hir_res(dump_path(entry, "kind.0.bounded_ty"));
        if (hir_res_def(l->hir, res) == subject)
            add_trait_refs(l, dump_path(entry, "kind.0.bounds"), refs);
    }
}

static VfList supertraits(const Lowering *l, const HirDef *trait)
{
    VfList refs = {0};
    add_trait_refs(l, trait->generics ? trait->generics->next : NULL, &refs);
    add_predicates(l, trait, trait, &refs);
    return refs;
}

static Definition search(const Lowering *l, Definition trait, const char *name, GHashTable *seen)
{
    if (trait.path)
        return (Definition){.path = library_associated_type(l->library, trait.path, name),
                            .kind = "type_alias"};
    if (!trait.local || !g_hash_table_add(seen, (void *)trait.local))
        return (Definition){0};
    for (guint i = 0; i < trait.local->members.len; i++) {
        const HirDef *member = trait.local->members.at[i];
        if (dump_is(member->kind, "Type") && g_str_equal(member->name, name))
            return (Definition){member};
    }
    VfList refs = supertraits(l, trait.local);
    Definition found = {0};
    for (guint i = 0; i < refs.len && !is_known(found); i++)
        found = search(l, trait_of(l, refs.at[i]), name, seen);
    return found;
}

Definition find_associated_type(const Lowering *l, Definition trait, const char *name)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return search(l, trait, name, seen);
}

static RrNode *project_bounds(const Lowering *l, VfList refs, RrNode *self, const char *name);

/* `args` are Self and the arguments of a trait that has the type, or inherits it. */
static RrNode *project(const Lowering *l, Definition trait, VfList args, const char *name)
{
    Definition target = find_associated_type(l, trait, name);
    if (trait.local && !(target.local && target.local->parent == trait.local)) {
        Lowering inside = *l;
        inside.item = trait.local;
        inside.trait_args = &args;
        return project_bounds(&inside, supertraits(l, trait.local), args.at[0], name);
    }
    RrNode *node = NODE(l, RR_ALIAS_TYPE, {RR_F_TARGET, lower_def(l, target)});
    return rr_set_list(l->arena, rr_set_text(node, RR_F_KIND, "associated"), RR_F_TYPE_ARGS, args);
}

/* NULL if none of the traits has the type. */
static RrNode *project_bounds(const Lowering *l, VfList refs, RrNode *self, const char *name)
{
    for (guint i = 0; i < refs.len; i++) {
        Definition trait = trait_of(l, refs.at[i]);
        if (!is_known(find_associated_type(l, trait, name)))
            continue;
        VfList args = {0};
        vf_list_push(l->arena, &args, self);
        const Dump *segment = dump_last(dump_path(refs.at[i], "path.segments"));
        lower_generic_args(l, dump_path(segment, "args.0"), &args);
        return project(l, trait, args, name);
    }
    return NULL;
}

static RrNode *project_subject(const Lowering *l, const HirDef *subject, RrNode *self,
                               const char *name)
{
    Definition own = {subject};
    if (dump_is(subject->kind, "Trait") && is_known(find_associated_type(l, own, name))) {
        VfList args = {0};
        vf_list_push(l->arena, &args, self);
        for (guint i = 0; i < subject->params.len; i++)
            vf_list_push(l->arena, &args, lower_param_type(l, subject->params.at[i]));
        return project(l, own, args, name);
    }
    VfList refs = {0};
    if (dump_is(subject->kind, "Impl"))
        vf_list_push(l->arena, &refs, hir_impl_trait(subject));
    for (const HirDef *item = l->item; item; item = item->parent)
        add_predicates(l, item, subject, &refs);
    return project_bounds(l, refs, self, name);
}

RrNode *lower_projection(const Lowering *l, const Dump *base, const Dump *segment)
{
    const char *name = ident_name(l->arena, dump_get(segment, "ident"));
    const HirDef *subject = hir_res_def(l->hir, hir_res(base));
    RrNode *node = subject ? project_subject(l, subject, lower_hir_ty(l, base), name) : NULL;
    if (!node)
        return placeholder(l, "associated type %s of no known bound", name);
    VfList args = rr_get_list(node, RR_F_TYPE_ARGS);
    lower_generic_args(l, dump_path(segment, "args.0"), &args);
    return rr_set_list(l->arena, node, RR_F_TYPE_ARGS, args);
}
