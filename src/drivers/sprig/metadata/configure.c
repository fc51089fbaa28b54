#include "metadata/configure.h"

#include "metadata/target.h"
#include "syntax/ast.h"

/* These change neither a cfg nor whether a program compiles. */
static const char HARMLESS_FLAGS[] =
    "-Cdebuginfo=* -Cembed-bitcode=* -Cmetadata=* -Csplit-debuginfo=* -Cstrip=* -Cprefer-dynamic "
    "-Ccodegen-units=* -Clto -Clto=* -Clinker=* -Clinker-plugin-lto -Clink-arg=* -Clink-args=* "
    "-Crpath -Cforce-frame-pointers=* -Ldependency=* -Lnative=* -l*";

/* These change only the cfgs that rustc sets. */
static const char TARGET_FLAGS[] = "-O -Copt-level=* -Cdebug-assertions -Cdebug-assertions=* "
                                   "-Coverflow-checks -Coverflow-checks=* -Cpanic=* "
                                   "-Ctarget-feature=*";

static const struct {
    const char *prefix;
    const char *level;
} LINT_FLAGS[] = {
    {"--allow=", "allow"},   {"-A", "allow"},     {"--warn=", "warn"},
    {"-W", "warn"},          {"--deny=", "deny"}, {"-D", "deny"},
    {"--forbid=", "forbid"}, {"-F", "forbid"},    {"--force-warn=", "force-warn"},
};

/* The rest of `flag` after `prefix`, or NULL. */
static const char *value_after(const char *flag, const char *prefix)
{
    return g_str_has_prefix(flag, prefix) ? flag + strlen(prefix) : NULL;
}

/* False if the flag sets no lint's level. */
static bool add_lint_flag(Session *session, const char *flag)
{
    for (size_t i = 0; i < G_N_ELEMENTS(LINT_FLAGS); i++) {
        const char *name = value_after(flag, LINT_FLAGS[i].prefix);
        if (!name)
            continue;

        /* Only a tool, such as clippy, knows its own lints. */
        if (strstr(name, "::"))
            return true;

        LintFlag *lint = VF_NEW(session->arena, LintFlag);
        *lint = (LintFlag){
            .level = LINT_FLAGS[i].level,
            .name = g_strdelimit(vf_arena_strdup(session->arena, name), "-", '_'),
        };
        vf_list_push(session->arena, &session->lint_flags, lint);
        return true;
    }
    return false;
}

/* Of several caps, rustc takes the first. */
static void cap_lints(Session *session, VfList flags, const char *last_cap)
{
    const char *cap = NULL;
    EACH (char, flag, flags) {
        if (!cap)
            cap = value_after(flag, "--cap-lints=");
    }
    if (!cap)
        cap = last_cap;

    session->lints_are_capped = cap && vf_is_one_of(cap, "allow warn");
}

/* Adds `name` or `name="value"`, spelled without spaces. False for any other form, such as one with
 * an escape. */
static bool add_cfg(Session *session, const char *spec)
{
    g_autoptr(GRegex) form =
        g_regex_new("^ *([A-Za-z_]\\w*) *(?:= *(\"[^\"\\\\]*\") *)?$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, spec, 0, &match))
        return false;

    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *value = g_match_info_fetch(match, 2);
    const char *cfg = vf_arena_strdup(session->arena, name);
    if (value && *value)
        cfg = vf_arena_printf(session->arena, "%s=%s", name, value);

    vf_list_push(session->arena, &session->cfgs, cfg);
    return true;
}

/* `--extern=alloc` */
static bool add_standard_crate(Session *session, const char *name)
{
    if (!vf_is_one_of(name, "core alloc std proc_macro"))
        return false;

    ExternName *extern_name = VF_NEW(session->arena, ExternName);
    *extern_name = (ExternName){.name = intern(session, name), .crate = intern(session, name)};
    vf_list_push(session->arena, &session->extern_names, extern_name);
    return true;
}

/* False if sprig can't follow it. */
static bool apply_flag(Session *session, const RrCrate *crate, const char *flag,
                       VfList *target_flags)
{
    if (vf_is_one_of(flag, TARGET_FLAGS)) {
        vf_list_push(session->arena, target_flags, flag);
        return true;
    }

    const char *cfg = value_after(flag, "--cfg=");
    if (cfg)
        return add_cfg(session, cfg);

    /* load_dependencies() follows those that name a file. */
    const char *extern_name = value_after(flag, "--extern=");
    if (extern_name)
        return strchr(extern_name, '=') || add_standard_crate(session, extern_name);

    /* Cargo's are well formed, and only turn a lint on. A test's own may be in error. */
    if (g_str_has_prefix(flag, "--check-cfg="))
        return crate->build->flags.len == 0;

    if (g_str_has_prefix(flag, "--cap-lints=") || vf_is_one_of(flag, HARMLESS_FLAGS))
        return true;
    return add_lint_flag(session, flag);
}

const char *configure_session(Session *session, const Toolchain *toolchain, const RrCrate *crate)
{
    VfArena *arena = session->arena;
    if (crate->name)
        session->crate_name = crate->name;
    session->environment = crate->environment;

    EACH (char, cfg, crate->cfgs) {
        if (!add_cfg(session, cfg))
            return vf_arena_printf(arena, "the cfg %s", cfg);
    }

    VfList target_flags = {0};
    EACH (char, flag, crate->flags) {
        if (!apply_flag(session, crate, flag, &target_flags))
            return vf_arena_printf(arena, "rustc's flag %s", flag);
    }
    cap_lints(session, crate->flags, crate->build->cap_lints);

    if (session->is_proc_macro)
        add_cfg(session, "proc_macro");
    if (!add_target_cfgs(arena, toolchain, target_flags, &session->cfgs))
        return "flags for the target that rustc refuses";
    return NULL;
}
