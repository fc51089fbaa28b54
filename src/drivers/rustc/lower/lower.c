/* The entry point: sets up the context, and lowers the crate once or twice. */
#include "lowering.h"

Lowering lowering_start(Program *program, Library *library)
{
    return (Lowering){
        .arena = program->compiler->arena,
        .program = program,
        .hir = program->hir,
        .library = library,
        .lowered_items = g_hash_table_new(NULL, NULL),
        .external_defs = g_hash_table_new(g_str_hash, g_str_equal),
        .inherent_impls = g_hash_table_new(g_str_hash, g_str_equal),
        .missing_impls = g_hash_table_new(g_str_hash, g_str_equal),
        .derived_impls = g_hash_table_new(NULL, NULL),
        .item = program->hir->root,
    };
}

void lowering_clear(Lowering *l)
{
    g_hash_table_unref(l->lowered_items);
    g_hash_table_unref(l->external_defs);
    g_hash_table_unref(l->inherent_impls);
    g_hash_table_unref(l->missing_impls);
    g_hash_table_unref(l->derived_impls);
}

static bool found_impl_too_late(const Lowering *l)
{
    GHashTableIter iter;
    gpointer path = NULL;
    g_hash_table_iter_init(&iter, l->missing_impls);
    while (g_hash_table_iter_next(&iter, &path, NULL))
        if (g_hash_table_contains(l->inherent_impls, path))
            return true;
    return false;
}

RrNode *lower_program(Program *program, Library *library)
{
    g_auto(Lowering) first_pass = lowering_start(program, library);
    RrNode *root = lower_crate_root(&first_pass);
    if (!found_impl_too_late(&first_pass))
        return root;

    /* In `words.map(str::trim)`, we meet `trim` as a type argument of `map` before we meet its
     * path, and only the path tells which impl it is in. The second pass knows from the start. */
    g_auto(Lowering) second_pass = lowering_start(program, library);
    g_hash_table_unref(second_pass.inherent_impls);
    second_pass.inherent_impls = g_hash_table_ref(first_pass.inherent_impls);
    return lower_crate_root(&second_pass);
}
