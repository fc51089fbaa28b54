/* Built-in derives, which the model lists with their type and not as impls. */
#include "lowering.h"

/* The derives of PartialEq and Clone also implement these, which a stable program can't name. */
static const char *const INTERNAL_TRAITS[] = {"StructuralPartialEq", "TrivialClone", NULL};

/* A derive gives all that it generates the span of the trait's name, so the impl and its trait's
 * path have one span. The hygiene dump would tell too, but it costs a run of rustc. */
bool is_derived(Program *program, const HirDef *item)
{
    if (!dump_is(item->kind, "Impl"))
        return false;
    if (!same_place(item->node, dump_get(hir_impl_trait(item), "path")))
        return false;
    if (!program->compiler->runs_macros)
        return true;

    /* A procedural macro may do the same, but what it generates is shown like other code. */
    const Expansion *expansion = program_expansion(program, item->node);
    return expansion && expansion->is_derive && !is_procedural(expansion);
}

static bool is_written_after(const HirDef *a, const HirDef *b)
{
    Span span_a = span_read(dump_get(a->node, "span"));
    Span span_b = span_read(dump_get(b->node, "span"));
    if (span_a.line != span_b.line)
        return span_a.line > span_b.line;
    return span_a.column > span_b.column;
}

static VfList *derived_impls_of(const Lowering *l, RrNode *type)
{
    VfList *impls = g_hash_table_lookup(l->derived_impls, type);
    if (!impls) {
        impls = VF_NEW(l->arena, VfList);
        g_hash_table_insert(l->derived_impls, type, impls);
    }
    return impls;
}

/* rustc expands the last of several `derive` attributes first, and the model wants source order.
 * So this is one step of an insertion sort, on the impls and the traits in parallel. */
static void insert_derive(const Lowering *l, RrNode *type, RrNode *trait, const HirDef *impl)
{
    VfList *impls = derived_impls_of(l, type);
    vf_list_push(l->arena, impls, impl);
    rr_push(l->arena, type, RR_F_DERIVES, trait);
    VfList traits = rr_get_list(type, RR_F_DERIVES);

    guint index = impls->len - 1;
    while (index > 0 && is_written_after(impls->at[index - 1], impl)) {
        impls->at[index] = impls->at[index - 1];
        traits.at[index] = traits.at[index - 1];
        index--;
    }
    impls->at[index] = (void *)impl;
    traits.at[index] = trait;
}

RrNode *record_derive(const Lowering *l, const HirDef *impl)
{
    Definition trait = definition_of_trait_ref(l, hir_impl_trait(impl));
    const HirDef *self_def = hir_res_def(l->hir, hir_res(dump_path(impl->kind, "0.self_ty")));
    RrNode *type = g_hash_table_lookup(l->lowered_items, self_def);
    if (!trait.path || !type || !rr_has(type, RR_F_DERIVES))
        return placeholder(l, "derive for a type that is not shown");

    if (!g_strv_contains(INTERNAL_TRAITS, last_segment(trait.path)))
        insert_derive(l, type, lower_def(l, trait), impl);
    return NULL;
}
