#include "crates.h"

#include "diagnostics.h"

#include <stdlib.h>
#include <string.h>

/* In this file, a function that can fail returns NULL on success, and else the reason why the
 * fixture is a skip. */

typedef struct {
    Compiler *compiler;  /* the fixture's */
    const char *folder;  /* for the crates' metadata */
    GHashTable *started; /* the crates met so far, so that each is built once and a cycle ends */
    bool needs_code;     /* a full build or a procedural macro needs more than their metadata */
} Builder;

static const char *configure(Builder *builder, Compiler *compiler, const RrCrate *crate);

static void add_flag(Compiler *compiler, const char *flag)
{
    vf_list_push(compiler->arena, &compiler->flags, flag);
}

static void add_probe_flag(const Builder *builder, const char *flag)
{
    vf_list_push(builder->compiler->arena, &builder->compiler->probe_flags, flag);
}

/* Metadata holds absolute paths, which would otherwise show in spans. */
static void make_paths_relative(Compiler *compiler)
{
    g_autofree char *folder = realpath(compiler->folder, NULL);
    if (folder)
        add_flag(compiler, vf_arena_printf(compiler->arena, "--remap-path-prefix=%s=", folder));
}

static const char *compile_dependency(Builder *builder, const RrCrate *crate)
{
    if (g_hash_table_contains(builder->started, crate))
        return NULL;
    g_hash_table_add(builder->started, (void *)crate);

    Compiler *compiler = builder->compiler;
    Compiler other = {
        .arena = compiler->arena,
        .folder = compiler->folder,
        .file = crate->root_file,
        .allows_features = compiler->allows_features,
    };
    const char *skip = configure(builder, &other, crate);
    if (skip)
        return skip;
    make_paths_relative(&other);

    /* It may use a crate that the test names before it, with no directive of its own. */
    add_flag(&other, vf_arena_printf(other.arena, "-Lall=%s", builder->folder));
    bool is_proc_macro = rr_crate_is_proc_macro(crate);
    if (is_proc_macro)
        add_flag(&other, "--extern=proc_macro");

    RunKind kind = builder->needs_code || is_proc_macro ? RUN_LINK : RUN_CHECK;
    const VfOutput *output = compiler_run_other(compiler, &other, kind, builder->folder);
    if (vf_output_succeeded(output))
        return NULL;

    compiler_demand_working(compiler);
    diagnostics_show(diagnostics_read(compiler->arena, output->err), compiler->scratch);
    return vf_arena_printf(compiler->arena, "%s doesn't compile as a library", crate->root_file);
}

static const char *library_extension(const Builder *builder, const RrCrate *crate)
{
    if (rr_crate_is_proc_macro(crate))
        return "so";
    return builder->needs_code ? "rlib" : "rmeta";
}

static const char *add_dependency(Builder *builder, Compiler *user, const RrDependency *dependency)
{
    const RrCrate *crate = dependency->crate;
    if (crate->metadata)
        return NULL;

    VfArena *arena = user->arena;
    const char *skip = compile_dependency(builder, crate);
    if (skip)
        return vf_arena_printf(arena, "//@ %s: %s", dependency->directive, skip);

    /* `aux-crate` gives the crate a name. With `aux-build`, rustc finds it on the search path. */
    if (dependency->extern_name) {
        const char *flag =
            vf_arena_printf(arena, "--extern=%s=%s/lib%s.%s", dependency->extern_name,
                            builder->folder, crate->name, library_extension(builder, crate));
        add_flag(user, flag);
        add_probe_flag(builder, flag);
    }
    return NULL;
}

/* Sets `compiler` up for the crate, and builds the crates that it depends on. */
static const char *configure(Builder *builder, Compiler *compiler, const RrCrate *crate)
{
    if (crate->skip)
        return crate->skip;

    compiler->edition = crate->edition;
    compiler->crate_type = crate->crate_type;
    compiler->environment = crate->environment;
    if (crate->runs_macros)
        compiler->runs_macros = true;

    VfArena *arena = compiler->arena;
    const RrBuild *build = crate->build;
    for (guint i = 0; i < build->harness_flags.len; i++)
        add_flag(compiler, build->harness_flags.at[i]);
    if (build->cap_lints)
        add_flag(compiler, vf_arena_printf(arena, "--cap-lints=%s", build->cap_lints));
    for (guint i = 0; i < crate->cfgs.len; i++)
        add_flag(compiler, vf_arena_printf(arena, "--cfg=%s", (char *)crate->cfgs.at[i]));
    for (guint i = 0; i < crate->flags.len; i++)
        add_flag(compiler, crate->flags.at[i]);
    if (build->auxiliaries.len > 0)
        add_flag(compiler, vf_arena_printf(arena, "-Lall=%s", builder->folder));

    for (guint i = 0; i < crate->dependencies.len; i++) {
        const char *skip = add_dependency(builder, compiler, crate->dependencies.at[i]);
        if (skip)
            return skip;
    }
    return NULL;
}

/* A probe may name any of the auxiliary crates. A crate can choose its own name, so we take the
 * names from the files that rustc wrote, `libNAME.rmeta`. */
static void show_auxiliaries_to_probes(const Builder *builder)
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

static guint count_named(VfList dependencies, const char *name)
{
    guint count = 0;
    for (guint i = 0; i < dependencies.len; i++) {
        const RrDependency *dependency = dependencies.at[i];
        if (g_str_equal(dependency->crate->name, name))
            count++;
    }
    return count;
}

/* A probe names a definition by its own crate, which may be an indirect dependency. A name that two
 * versions of a crate share gets no answer. */
static void show_packages_to_probes(const Builder *builder, const RrCrate *root)
{
    for (guint i = 0; i < root->flags.len; i++) {
        if (vf_is_one_of(root->flags.at[i], "-Ldependency=* --target=*"))
            add_probe_flag(builder, root->flags.at[i]);
    }

    VfArena *arena = builder->compiler->arena;
    for (guint i = 0; i < root->dependencies.len; i++) {
        const RrDependency *dependency = root->dependencies.at[i];
        const RrCrate *crate = dependency->crate;
        if (crate->metadata && count_named(root->dependencies, crate->name) == 1)
            add_probe_flag(builder,
                           vf_arena_printf(arena, "--extern=%s=%s", crate->name, crate->metadata));
    }
}

static bool uses_proc_macro(const RrCrate *crate)
{
    for (guint i = 0; i < crate->dependencies.len; i++) {
        const RrDependency *dependency = crate->dependencies.at[i];
        if (rr_crate_is_proc_macro(dependency->crate))
            return true;
    }
    return false;
}

const char *prepare_crate(Compiler *compiler, const RrCrate *root)
{
    compiler->crate_name = root->name;
    compiler->is_package = root->is_cargo_target;
    compiler->flags = (VfList){0};
    compiler->probe_flags = (VfList){0};

    g_autoptr(GHashTable) started = g_hash_table_new(NULL, NULL);
    Builder builder = {
        .compiler = compiler,
        .folder = vf_arena_printf(compiler->arena, "%s/crates", compiler->scratch),
        .started = started,
        .needs_code = root->build->is_full_build || uses_proc_macro(root),
    };
    const char *skip = configure(&builder, compiler, root);
    if (skip)
        return skip;

    if (root->build->auxiliaries.len > 0)
        show_auxiliaries_to_probes(&builder);
    if (root->is_cargo_target)
        show_packages_to_probes(&builder, root);
    return NULL;
}
