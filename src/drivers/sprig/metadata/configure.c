#include "metadata/configure.h"

/* These change neither a cfg nor whether a program compiles. Only clippy knows its own lints. */
static const char HARMLESS_FLAGS[] =
    "--check-cfg=* -Cdebuginfo=* -Cembed-bitcode=* -Cmetadata=* -Csplit-debuginfo=* -Cstrip=* "
    "-Ldependency=* --allow=clippy::* --warn=clippy::* --deny=clippy::* --forbid=clippy::*";

const char *configure_obstacle(VfArena *arena, const RrCrate *crate)
{
    if (crate->needs_cargo_build)
        return "package with a dependency or a build script";

    const RrBuild *build = crate->build;
    if (build->flags.len > 0 || build->environment.len > 0)
        return vf_arena_printf(arena, "//@ %s", build->needs_more);

    for (guint i = 0; i < crate->flags.len; i++) {
        const char *flag = crate->flags.at[i];
        if (!vf_is_one_of(flag, HARMLESS_FLAGS))
            return vf_arena_printf(arena, "package that cargo compiles with %s", flag);
    }

    /* The cfgs of a `rustflags` setting may be spelled with spaces or escapes. */
    for (guint i = 0; i < crate->cfgs.len; i++) {
        const char *cfg = crate->cfgs.at[i];
        if (strpbrk(cfg, " \t\\#"))
            return vf_arena_printf(arena, "package with the cfg %s", cfg);
    }
    return NULL;
}

void configure_session(Session *session, const RrCrate *crate)
{
    if (crate->name)
        session->crate_name = crate->name;
    session->cfgs = crate->cfgs;
}
