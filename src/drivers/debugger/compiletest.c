/* Choosing and building the revisions of a test as compiletest does for tests/debuginfo. */
#include "debugger.h"
#include "verdictfs/rustref/options.h"

#include <string.h>

enum {
    DEFAULT_EDITION = 2015
};

/* As in "lldb version 19.1.7" and "GNU gdb (Debian 13.1-3) 13.1", where the brackets hold a
 * package's version. NULL if there is none. */
static const char *debugger_version(const Job *job)
{
    const char *line = first_line_of(job->arena, job->debugger, "--version");
    if (!line)
        return NULL;

    g_autoptr(GRegex) pattern = g_regex_new("\\(.*?\\)(*SKIP)(*FAIL)|\\d+\\.[\\d.]+", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, line, 0, &match))
        return NULL;

    g_autofree char *version = g_match_info_fetch(match, 0);
    return vf_arena_strdup(job->arena, version);
}

/* NULL, or the reason why the revision has nothing to do. */
static const char *reason_to_skip(const Job *job, const Debugger *debugger, const RrBuild *build)
{
    if (build->skip)
        return build->skip;
    if (build->debugger_commands.len == 0 && job->variables.len == 0)
        return vf_arena_printf(job->arena, "it has no '//@ %s-command:'", debugger->name);
    return NULL;
}

int read_revisions(const Job *job, const Debugger *debugger, VfList *crates)
{
    RrDebugger installed = {.name = debugger->name, .version = debugger_version(job)};
    if (!installed.version)
        return vf_driver_trouble("'%s --version' gives no version", job->debugger);

    RrOptions options = {
        .entry = job->entry,
        .default_edition = DEFAULT_EDITION,
        .compiletest = true,
        .run_build_code = true, /* the test itself runs, too */
        .debugger = &installed,
    };
    VfList builds = rr_builds_read(job->arena, job->source, rr_options_mode(&options));

    const char *skip = NULL;
    for (guint i = 0; i < builds.len; i++) {
        const RrBuild *build = builds.at[i];
        skip = reason_to_skip(job, debugger, build);
        if (skip)
            continue;
        if (build->debugger_commands.len > 0 && job->variables.len > 0)
            return vf_driver_trouble("%s has both 'inspect' and '%s-command'; keep one of them",
                                     job->entry, debugger->name);

        vf_list_push(job->arena, crates, rr_options_crate_graph(job->arena, &options, build));
    }

    if (crates->len == 0)
        return vf_driver_skip("%s: %s", job->entry, skip);
    return 0;
}

static GStrv environment_for(const RrCrate *crate)
{
    /* The suite is written for a nightly compiler. */
    GStrv environment = g_environ_setenv(g_get_environ(), "RUSTC_BOOTSTRAP", "1", true);
    return rr_change_environment(environment, crate->environment);
}

static const char *output_of(const Job *job, const RrCrate *crate)
{
    if (crate == job->crate)
        return vf_arena_printf(job->arena, "%s/program", job->folder);

    const char *suffix = rr_crate_is_proc_macro(crate) ? "so" : "rlib";
    return vf_arena_printf(job->arena, "%s/lib%s.%s", job->folder, crate->name, suffix);
}

static void add_output_flags(GStrvBuilder *words, const Job *job, const RrCrate *crate)
{
    if (crate != job->crate) {
        g_strv_builder_add_many(words, "--out-dir", job->folder, NULL);
        if (!has_flag(crate->flags, "--crate-type"))
            g_strv_builder_add_many(words, "--crate-type", crate->crate_type, NULL);
        if (rr_crate_is_proc_macro(crate))
            g_strv_builder_add(words, "--extern=proc_macro");
        return;
    }

    g_strv_builder_add_many(words, "-o", output_of(job, crate), NULL);
    if (!crate->build->links_statically)
        g_strv_builder_add_many(words, "-Cprefer-dynamic", "-Crpath", NULL);
}

static void add_crate_flags(GStrvBuilder *words, const Job *job, const RrCrate *crate)
{
    VfArena *arena = job->arena;
    if (!has_flag(crate->flags, "--edition"))
        g_strv_builder_add(words, vf_arena_printf(arena, "--edition=%d", crate->edition));

    /* A test with commands asks for the debug information that it wants. */
    if (job->variables.len > 0 && !has_flag(crate->flags, "-g"))
        g_strv_builder_add(words, "-Cdebuginfo=2");

    for (guint i = 0; i < crate->cfgs.len; i++)
        g_strv_builder_add_many(words, "--cfg", crate->cfgs.at[i], NULL);
    for (guint i = 0; i < crate->flags.len; i++)
        g_strv_builder_add(words, crate->flags.at[i]);

    for (guint i = 0; i < crate->dependencies.len; i++) {
        const RrDependency *dependency = crate->dependencies.at[i];
        if (!dependency->extern_name)
            continue;

        const char *library = output_of(job, dependency->crate);
        g_strv_builder_add(
            words, vf_arena_printf(arena, "--extern=%s=%s", dependency->extern_name, library));
    }
}

static const char *path_of(const Job *job, const RrCrate *crate)
{
    const char *slash = strrchr(job->entry, '/');
    int folder_length = slash ? (int)(slash + 1 - job->entry) : 0;
    return vf_arena_printf(job->arena, "%.*s%s", folder_length, job->entry, crate->root_file);
}

/* `seen` has the crates that are built or being built, so that a cycle ends. */
static int compile_crate(const Job *job, const RrCrate *crate, GHashTable *seen)
{
    const char *file = path_of(job, crate);
    if (!g_hash_table_add(seen, (void *)crate))
        return 0;
    if (crate->skip && !crate->build)
        return vf_driver_trouble("%s", crate->skip);
    if (crate->skip)
        return vf_driver_skip("%s: %s", file, crate->skip);

    for (guint i = 0; i < crate->dependencies.len; i++) {
        const RrDependency *dependency = crate->dependencies.at[i];
        int status = compile_crate(job, dependency->crate, seen);
        if (status)
            return status;
    }

    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, job->compiler, file, "-Awarnings", "-L", job->folder, NULL);
    add_output_flags(words, job, crate);
    add_crate_flags(words, job, crate);

    g_auto(GStrv) environment = environment_for(crate);
    return run_compiler(job, file, words, environment);
}

int compile_crates(const Job *job)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return compile_crate(job, job->crate, seen);
}
