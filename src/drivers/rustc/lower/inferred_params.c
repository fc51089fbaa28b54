/* Finds the generic parameter that an inferred type names. THIR gives a name and an index, but its
 * index counts lifetimes too, and the model's doesn't. So we go by the name. */
#include "lowering.h"

/* The parameters of that name, of the current item and of its trait or impl. */
static VfList params_named(const Lowering *l, const char *name)
{
    VfList found = {0};
    for (const HirDef *item = l->item; item; item = item->parent) {
        for (guint i = 0; i < item->params.len; i++) {
            const HirDef *param = item->params.at[i];
            if (g_str_equal(param->name, name))
                vf_list_push(l->arena, &found, param);
        }
    }
    return found;
}

bool is_param_in_scope(const Lowering *l, const char *name)
{
    return params_named(l, name).len > 0;
}

/* Adds rustc's index for each parameter of that name that occurs in `ty`. */
static void collect_indices(const Ty *ty, const char *name, GHashTable *indices)
{
    if (ty->kind == TY_PARAM && g_str_equal(ty->name, name))
        g_hash_table_add(indices, GINT_TO_POINTER(ty->index));
    for (guint i = 0; i < ty->args.len; i++)
        collect_indices(ty->args.at[i], name, indices);
}

/* In `fn f(a: impl Copy, b: impl Copy)`, two parameters have the name "impl Copy". The one with the
 * nth lowest of rustc's indices is the nth candidate. NULL if we can't find all the indices. */
static const HirDef *choose_by_index(const Lowering *l, const Ty *ty, VfList candidates)
{
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    const Dump *body = hir_body(l->hir, l->item->kind);
    DUMP_EACH (param, dump_get(body, "params")) {
        const Ty *param_ty = type_of(l, thir_find(l->program->thir, param).node);
        collect_indices(param_ty, ty->name, indices);
    }
    if (g_hash_table_size(indices) != candidates.len)
        return NULL;

    guint rank = 0;
    for (int index = 0; index < ty->index; index++)
        if (g_hash_table_contains(indices, GINT_TO_POINTER(index)))
            rank++;
    return rank < candidates.len ? candidates.at[rank] : NULL;
}

RrNode *lower_inferred_param(const Lowering *l, const Ty *ty)
{
    if (g_str_equal(ty->name, "Self"))
        return self_param_type(l);

    VfList candidates = params_named(l, ty->name);
    if (candidates.len == 1)
        return lower_param_type(l, candidates.at[0]);

    const HirDef *param = choose_by_index(l, ty, candidates);
    if (!param)
        return placeholder(l, "type parameter %s", ty->name);
    return lower_param_type(l, param);
}
