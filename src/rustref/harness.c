/* The flags that compiletest gives rustc of its own accord, before those that a test asks for. */
#include "compiletest.h"

static void add_flag(VfArena *arena, RrBuild *build, const char *flag)
{
    vf_list_push(arena, &build->harness_flags, flag);
}

static void add_lint_levels(VfArena *arena, RrBuild *build)
{
    /* A test that only exercises the compiler is full of code that nothing uses. */
    if (!build->is_run_pass) {
        add_flag(arena, build, "-Aunused");
        add_flag(arena, build, "-Wunused_attributes");
    }

    add_flag(arena, build, "-Ainternal_features");
    add_flag(arena, build, "-Aincomplete_features");
    add_flag(arena, build, "-Aunused_parens");
    add_flag(arena, build, "-Aunused_braces");
}

static void add_expected_cfgs(VfArena *arena, RrBuild *build, VfList revisions)
{
    g_autoptr(GString) names = g_string_new("test,FALSE");
    for (guint i = 0; i < revisions.len; i++)
        g_string_append_printf(names, ",%s", rr_cfg_name_of_revision(arena, revisions.at[i]));

    add_flag(arena, build, vf_arena_printf(arena, "--check-cfg=cfg(%s)", names->str));
}

void rr_add_harness_flags(VfArena *arena, RrBuild *build, VfList revisions)
{
    add_lint_levels(arena, build);
    if (!build->has_own_check_cfg)
        add_expected_cfgs(arena, build, revisions);
}
