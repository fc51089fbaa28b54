#include "auxiliary.h"

#include "diagnostics.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Compiler *compiler;
    RrOptions *options;
    const char *folder;  /* for the crates' metadata */
    GHashTable *started; /* files, so that each is built once and a cycle ends */
} Builder;

static const char *configure(Builder *builder, Compiler *crate, const RrBuild *build);

/* As rustc names a crate that doesn't name itself. */
static const char *crate_name(VfArena *arena, const char *file)
{
    const char *name = strrchr(file, '/') + 1;
    return g_strdelimit(vf_arena_strndup(arena, name, strcspn(name, ".")), "-", '_');
}

/* Metadata holds absolute paths, which would otherwise show in spans. */
static void hide_folder(Compiler *crate)
{
    g_autofree char *folder = realpath(crate->folder, NULL);
    if (folder)
        vf_list_push(crate->arena, &crate->flags,
                     vf_arena_printf(crate->arena, "--remap-path-prefix=%s=", folder));
}

static const char *build_auxiliary(Builder *builder, const char *file, const char *revision)
{
    Compiler *compiler = builder->compiler;
    VfArena *arena = compiler->arena;
    if (!g_hash_table_add(builder->started, (void *)file))
        return NULL;
    const char *path = vf_arena_printf(arena, "%s%s", compiler->folder, file);
    vf_list_push(arena, &builder->options->inputs, path);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) source = vf_read_file(path, RR_SOURCE_LIMIT, &error);
    if (!source)
        return vf_arena_strdup(arena, error->message);
    vf_text_clean(source);

    const RrBuild *build = rr_build_read(arena, source->str, revision);
    Compiler crate = {.arena = arena,
                      .folder = compiler->folder,
                      .file = file,
                      .edition =
                          build->edition ? build->edition : builder->options->default_edition,
                      .crate_type = "rlib"};
    const char *skip = build->skip ? build->skip : configure(builder, &crate, build);
    if (skip)
        return skip;
    hide_folder(&crate);
    const VfOutput *output = compiler_check_other(compiler, &crate, builder->folder);
    if (vf_output_succeeded(output))
        return NULL;
    compiler_demand_working(compiler);
    diagnostics_show(diagnostics_read(arena, output->err), compiler->scratch);
    return vf_arena_printf(arena, "%s doesn't compile as a library", file);
}

static const char *add_auxiliary(Builder *builder, Compiler *crate, const RrAuxiliary *auxiliary,
                                 const char *revision)
{
    VfArena *arena = crate->arena;
    const char *skip = build_auxiliary(builder, auxiliary->file, revision);
    if (skip)
        return vf_arena_printf(arena, "//@ %s: %s", auxiliary->directive, skip);
    if (auxiliary->extern_name) {
        const char *flag =
            vf_arena_printf(arena, "--extern=%s=%s/lib%s.rmeta", auxiliary->extern_name,
                            builder->folder, crate_name(arena, auxiliary->file));
        vf_list_push(arena, &crate->flags, flag);
        vf_list_push(arena, &builder->compiler->probe_flags, flag);
    }
    return NULL;
}

static const char *configure(Builder *builder, Compiler *crate, const RrBuild *build)
{
    VfArena *arena = crate->arena;
    crate->environment = build->environment;
    for (guint i = 0; i < build->cfg_names.len; i++)
        vf_list_push(arena, &crate->flags,
                     vf_arena_printf(arena, "--cfg=%s", (char *)build->cfg_names.at[i]));
    for (guint i = 0; i < build->flags.len; i++)
        vf_list_push(arena, &crate->flags, build->flags.at[i]);
    if (build->auxiliaries.len)
        vf_list_push(arena, &crate->flags, vf_arena_printf(arena, "-Lall=%s", builder->folder));
    const char *skip = NULL;
    for (guint i = 0; !skip && i < build->auxiliaries.len; i++)
        skip = add_auxiliary(builder, crate, build->auxiliaries.at[i], build->revision);
    return skip;
}

/* A probe may name any of the crates, and only their files tell what they called themselves. */
static void show_to_probes(const Builder *builder)
{
    VfArena *arena = builder->compiler->arena;
    VfList *flags = &builder->compiler->probe_flags;
    vf_list_push(arena, flags, vf_arena_printf(arena, "-Lall=%s", builder->folder));
    g_autoptr(GDir) folder = g_dir_open(builder->folder, 0, NULL);
    for (const char *file; folder && (file = g_dir_read_name(folder));)
        if (g_str_has_prefix(file, "lib") && g_str_has_suffix(file, ".rmeta"))
            vf_list_push(arena, flags,
                         vf_arena_printf(arena, "--extern=%.*s=%s/%s", (int)strcspn(file + 3, "."),
                                         file + 3, builder->folder, file));
}

const char *prepare_build(Compiler *compiler, RrOptions *options, const RrBuild *build)
{
    compiler->edition = build->edition;
    compiler->crate_type = build->crate_type;
    compiler->flags = compiler->probe_flags = (VfList){0};
    g_autoptr(GHashTable) started = g_hash_table_new(g_str_hash, g_str_equal);
    Builder builder = {compiler, options,
                       vf_arena_printf(compiler->arena, "%s/crates", compiler->scratch), started};
    const char *skip = build->skip ? build->skip : configure(&builder, compiler, build);
    if (!skip && build->auxiliaries.len)
        show_to_probes(&builder);
    return skip;
}
