#include "package.h"

/* These change neither a cfg nor whether a program compiles. Only clippy knows its own lints. */
static const char HARMLESS_FLAGS[] =
    "--check-cfg=* -Cdebuginfo=* -Cembed-bitcode=* -Cmetadata=* -Csplit-debuginfo=* -Cstrip=* "
    "-Ldependency=* --allow=clippy::* --warn=clippy::* --deny=clippy::* --forbid=clippy::*";

const char *package_configure(Session *session, const RrCrate *crate)
{
    if (crate->has_dependencies)
        return "package with a dependency or a build script";

    for (guint i = 0; i < crate->flags.len; i++) {
        const char *flag = crate->flags.at[i];
        if (!vf_is_one_of(flag, HARMLESS_FLAGS))
            return vf_arena_printf(session->arena, "package that cargo compiles with %s", flag);
    }

    /* The cfgs of a `rustflags` setting may be spelled with spaces or escapes. */
    for (guint i = 0; i < crate->cfgs.len; i++) {
        const char *cfg = crate->cfgs.at[i];
        if (strpbrk(cfg, " \t\\#"))
            return vf_arena_printf(session->arena, "package with the cfg %s", cfg);
    }

    session->crate_name = crate->name;
    session->package_cfgs = crate->cfgs;
    return NULL;
}

bool package_has_cfg(const Session *session, const char *name, const char *value)
{
    g_autofree char *cfg = value ? g_strdup_printf("%s=\"%s\"", name, value) : g_strdup(name);
    for (guint i = 0; i < session->package_cfgs.len; i++) {
        if (g_str_equal(session->package_cfgs.at[i], cfg))
            return true;
    }
    return false;
}
