/* Built-in derives, which the model lists with their type and not as impls. */
#include "lowering.h"

/* A derive gives all that it writes the span of the trait's name. Telling it by that saves a run.
 */
bool is_derived(const HirDef *item)
{
    return dump_is(item->kind, "Impl") &&
           same_place(item->node, dump_get(hir_impl_trait(item), "path"));
}

static gint64 position_of(const HirDef *impl)
{
    Span span = span_read(dump_get(impl->node, "span"));
    return (gint64)span.line << 32 | span.column;
}

/* rustc expands the last of several `derive` attributes first. */
static void add_derive(const Lowering *l, RrNode *type, RrNode *trait, const HirDef *impl)
{
    VfList *impls = g_hash_table_lookup(l->derives, type);
    if (!impls) {
        impls = VF_NEW(l->arena, VfList);
        g_hash_table_insert(l->derives, type, impls);
    }
    vf_list_push(l->arena, impls, impl);
    VfList traits = rr_get_list(rr_push(l->arena, type, RR_F_DERIVES, trait), RR_F_DERIVES);
    guint at = impls->len - 1;
    for (; at > 0 && position_of(impls->at[at - 1]) > position_of(impl); at--) {
        impls->at[at] = impls->at[at - 1];
        traits.at[at] = traits.at[at - 1];
    }
    impls->at[at] = (void *)impl;
    traits.at[at] = trait;
}

RrNode *record_derive(const Lowering *l, const HirDef *impl)
{
    static const char *const unstable[] = {"StructuralPartialEq", "TrivialClone", NULL};
    Definition trait = definition_of_res(l, dump_path(hir_impl_trait(impl), "path.res"));
    const HirDef *type = hir_res_def(l->hir, hir_res(dump_path(impl->kind, "0.self_ty")));
    RrNode *node = g_hash_table_lookup(l->shown, type);
    if (!trait.path || !node || !rr_has(node, RR_F_DERIVES))
        return placeholder(l, "derive for a type that is not shown");
    if (!g_strv_contains(unstable, last_segment(trait.path)))
        add_derive(l, node, lower_def(l, trait), impl);
    return NULL;
}
