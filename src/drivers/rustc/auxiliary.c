#include "auxiliary.h"

#include "diagnostics.h"

#include <stdlib.h>
#include <string.h>

/* In this file, a function that can fail returns NULL on success, and else the reason why the
 * fixture is a skip. */

typedef struct {
    Compiler *compiler; /* the fixture's */
    RrOptions *options;
    const char *folder;  /* for the crates' metadata */
    GHashTable *started; /* the files met so far, so that each is built once and a cycle ends */
    bool needs_code;     /* a full build or a procedural macro needs more than their metadata */
} Builder;

static const char *configure(Builder *builder, Compiler *crate, const RrBuild *build);

/* As rustc names a crate that doesn't name itself. */
static const char *crate_name(VfArena *arena, const char *file)
{
    const char *name = strrchr(file, '/') + 1;
    char *stem = vf_arena_strndup(arena, name, strcspn(name, "."));
    return g_strdelimit(stem, "-", '_');
}

static void add_flag(Compiler *crate, const char *flag)
{
    vf_list_push(crate->arena, &crate->flags, flag);
}

static void add_probe_flag(const Builder *builder, const char *flag)
{
    vf_list_push(builder->compiler->arena, &builder->compiler->probe_flags, flag);
}

/* Metadata holds absolute paths, which would otherwise show in spans. */
static void make_paths_relative(Compiler *crate)
{
    g_autofree char *folder = realpath(crate->folder, NULL);
    if (folder)
        add_flag(crate, vf_arena_printf(crate->arena, "--remap-path-prefix=%s=", folder));
}

static const char *compile_auxiliary(Builder *builder, const RrAuxiliary *auxiliary,
                                     const RrBuild *build)
{
    const char *file = auxiliary->file;
    Compiler *compiler = builder->compiler;
    Compiler crate = {
        .arena = compiler->arena,
        .folder = compiler->folder,
        .file = file,
        .edition = build->edition ? build->edition : builder->options->default_edition,
        .crate_type = auxiliary->is_proc_macro ? "proc-macro" : "rlib",
        .allows_features = compiler->allows_features,
    };
    const char *skip = configure(builder, &crate, build);
    if (skip)
        return skip;
    make_paths_relative(&crate);

    /* It may use a crate that the test names before it, with no directive of its own. */
    add_flag(&crate, vf_arena_printf(crate.arena, "-Lall=%s", builder->folder));
    if (auxiliary->is_proc_macro)
        add_flag(&crate, "--extern=proc_macro");

    RunKind kind = builder->needs_code || auxiliary->is_proc_macro ? RUN_LINK : RUN_CHECK;
    const VfOutput *output = compiler_run_other(compiler, &crate, kind, builder->folder);
    if (vf_output_succeeded(output))
        return NULL;

    compiler_demand_working(compiler);
    diagnostics_show(diagnostics_read(compiler->arena, output->err), compiler->scratch);
    return vf_arena_printf(compiler->arena, "%s doesn't compile as a library", file);
}

static const char *build_auxiliary(Builder *builder, const RrAuxiliary *auxiliary,
                                   const char *revision)
{
    const char *file = auxiliary->file;
    if (g_hash_table_contains(builder->started, file))
        return NULL;
    g_hash_table_add(builder->started, (void *)file);

    VfArena *arena = builder->compiler->arena;
    const char *path = vf_arena_printf(arena, "%s%s", builder->compiler->folder, file);
    vf_list_push(arena, &builder->options->inputs, path);

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) source = vf_read_file(path, RR_MAX_SOURCE_SIZE, &error);
    if (!source)
        return vf_arena_strdup(arena, error->message);
    vf_text_clean(source);

    RrMode mode = rr_options_mode(builder->options);
    return compile_auxiliary(builder, auxiliary, rr_build_read(arena, source->str, revision, mode));
}

static const char *library_extension(const Builder *builder, const RrAuxiliary *auxiliary)
{
    if (auxiliary->is_proc_macro)
        return "so";
    return builder->needs_code ? "rlib" : "rmeta";
}

static const char *add_auxiliary(Builder *builder, Compiler *crate, const RrAuxiliary *auxiliary,
                                 const char *revision)
{
    VfArena *arena = crate->arena;
    const char *skip = build_auxiliary(builder, auxiliary, revision);
    if (skip)
        return vf_arena_printf(arena, "//@ %s: %s", auxiliary->directive, skip);

    /* `aux-crate` gives the crate a name. With `aux-build`, rustc finds it on the search path. */
    if (auxiliary->extern_name) {
        const char *flag = vf_arena_printf(arena, "--extern=%s=%s/lib%s.%s", auxiliary->extern_name,
                                           builder->folder, crate_name(arena, auxiliary->file),
                                           library_extension(builder, auxiliary));
        add_flag(crate, flag);
        add_probe_flag(builder, flag);
    }
    return NULL;
}

/* Applies a file's directives to `crate`, and builds the auxiliary crates that they name. */
static const char *configure(Builder *builder, Compiler *crate, const RrBuild *build)
{
    if (build->skip)
        return build->skip;

    VfArena *arena = crate->arena;
    crate->environment = build->environment;
    for (guint i = 0; i < build->harness_flags.len; i++)
        add_flag(crate, build->harness_flags.at[i]);
    if (build->cap_lints)
        add_flag(crate, vf_arena_printf(arena, "--cap-lints=%s", build->cap_lints));
    for (guint i = 0; i < build->cfg_names.len; i++)
        add_flag(crate, vf_arena_printf(arena, "--cfg=%s", (char *)build->cfg_names.at[i]));
    for (guint i = 0; i < build->flags.len; i++)
        add_flag(crate, build->flags.at[i]);
    if (build->auxiliaries.len > 0)
        add_flag(crate, vf_arena_printf(arena, "-Lall=%s", builder->folder));

    for (guint i = 0; i < build->auxiliaries.len; i++) {
        const char *skip = add_auxiliary(builder, crate, build->auxiliaries.at[i], build->revision);
        if (skip)
            return skip;
    }
    return NULL;
}

/* A probe may name any of the auxiliary crates. A crate can choose its own name, so we take the
 * names from the files that rustc wrote, `libNAME.rmeta`. */
static void make_visible_to_probes(const Builder *builder)
{
    VfArena *arena = builder->compiler->arena;
    add_probe_flag(builder, vf_arena_printf(arena, "-Lall=%s", builder->folder));

    g_autoptr(GDir) folder = g_dir_open(builder->folder, 0, NULL);
    if (!folder)
        return;

    for (const char *file = g_dir_read_name(folder); file; file = g_dir_read_name(folder)) {
        if (!g_str_has_prefix(file, "lib") || !g_str_has_suffix(file, ".rmeta"))
            continue;

        const char *name = file + strlen("lib");
        int length = (int)strcspn(name, ".");
        add_probe_flag(builder, vf_arena_printf(arena, "--extern=%.*s=%s/%s", length, name,
                                                builder->folder, file));
    }
}

static bool has_proc_macro(const RrBuild *build)
{
    for (guint i = 0; i < build->auxiliaries.len; i++) {
        const RrAuxiliary *auxiliary = build->auxiliaries.at[i];
        if (auxiliary->is_proc_macro)
            return true;
    }
    return false;
}

const char *prepare_build(Compiler *compiler, RrOptions *options, const RrBuild *build)
{
    compiler->edition = build->edition;
    compiler->crate_type = build->crate_type;
    compiler->crate_name = build->crate_name;
    compiler->flags = (VfList){0};
    compiler->probe_flags = (VfList){0};

    g_autoptr(GHashTable) started = g_hash_table_new(g_str_hash, g_str_equal);
    Builder builder = {
        .compiler = compiler,
        .options = options,
        .folder = vf_arena_printf(compiler->arena, "%s/crates", compiler->scratch),
        .started = started,
        .needs_code = build->is_full_build || has_proc_macro(build),
    };
    const char *skip = configure(&builder, compiler, build);
    if (skip)
        return skip;

    if (build->auxiliaries.len > 0)
        make_visible_to_probes(&builder);
    return NULL;
}
