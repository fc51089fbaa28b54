#include "package.h"

static void push_all(VfArena *arena, VfList *list, VfList items)
{
    for (guint i = 0; i < items.len; i++)
        vf_list_push(arena, list, items.at[i]);
}

static guint count_named(VfList dependencies, const char *name)
{
    guint count = 0;
    for (guint i = 0; i < dependencies.len; i++) {
        const RrDependency *dependency = dependencies.at[i];
        if (g_str_equal(dependency->name, name))
            count++;
    }
    return count;
}

/* A probe names a definition by its own crate, which may be an indirect dependency. A name that two
 * versions of a crate share gets no answer. */
static void make_visible_to_probes(Compiler *compiler, const RrCrate *crate)
{
    VfArena *arena = compiler->arena;
    for (guint i = 0; i < crate->flags.len; i++) {
        if (vf_is_one_of(crate->flags.at[i], "-Ldependency=* --target=*"))
            vf_list_push(arena, &compiler->probe_flags, crate->flags.at[i]);
    }

    for (guint i = 0; i < crate->dependencies.len; i++) {
        const RrDependency *dependency = crate->dependencies.at[i];
        if (count_named(crate->dependencies, dependency->name) > 1)
            continue;

        const char *flag =
            vf_arena_printf(arena, "--extern=%s=%s", dependency->name, dependency->metadata);
        vf_list_push(arena, &compiler->probe_flags, flag);
    }
}

void package_configure(Compiler *compiler, const RrCrate *crate)
{
    VfArena *arena = compiler->arena;
    compiler->crate_name = crate->name;
    if (crate->runs_macros)
        compiler->runs_macros = true;

    for (guint i = 0; i < crate->cfgs.len; i++) {
        const char *cfg = crate->cfgs.at[i];
        vf_list_push(arena, &compiler->flags, vf_arena_printf(arena, "--cfg=%s", cfg));
    }
    push_all(arena, &compiler->flags, crate->flags);

    /* A directive's variables come last, and so win. */
    VfList environment = {0};
    push_all(arena, &environment, crate->environment);
    push_all(arena, &environment, compiler->environment);
    compiler->environment = environment;

    make_visible_to_probes(compiler, crate);
}
