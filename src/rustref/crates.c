/* Joins what cargo and the directives say of a fixture into one graph of crates. */
#include "verdictfs/rustref/options.h"

#include <string.h>

typedef struct {
    VfArena *arena;
    RrOptions *options;
    const char *folder; /* the entry's, ending with a slash */
    const char *revision;
    GHashTable *auxiliaries; /* file → RrCrate, so that each is read once and a cycle ends */
} Graph;

static void apply_build(Graph *graph, RrCrate *crate, const RrBuild *build);

const char *rr_crate_name_of_file(VfArena *arena, const char *file)
{
    g_autofree char *name = g_path_get_basename(file);
    char *stem = vf_arena_strndup(arena, name, strcspn(name, "."));
    return g_strdelimit(stem, "-", '_');
}

bool rr_crate_is_proc_macro(const RrCrate *crate)
{
    return g_strcmp0(crate->crate_type, "proc-macro") == 0;
}

GStrv rr_change_environment(GStrv variables, VfList changes)
{
    for (guint i = 0; i < changes.len; i++) {
        g_auto(GStrv) parts = g_strsplit(changes.at[i], "=", 2);
        const char *name = parts[0];
        const char *value = parts[1];
        if (value)
            variables = g_environ_setenv(variables, name, value, TRUE);
        else
            variables = g_environ_unsetenv(variables, name);
    }
    return variables;
}

static void push_all(VfArena *arena, VfList *list, VfList items)
{
    for (guint i = 0; i < items.len; i++)
        vf_list_push(arena, list, items.at[i]);
}

static void read_root_file(Graph *graph, RrCrate *crate)
{
    VfArena *arena = graph->arena;
    const char *path = vf_arena_printf(arena, "%s%s", graph->folder, crate->root_file);
    vf_list_push(arena, &graph->options->inputs, path);

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) source = vf_read_file(path, RR_MAX_SOURCE_SIZE, &error);
    if (!source) {
        crate->skip = vf_arena_strdup(arena, error->message);
        return;
    }

    vf_text_clean(source);
    RrMode mode = rr_options_mode(graph->options);
    apply_build(graph, crate, rr_build_read(arena, source->str, graph->revision, mode));
}

static const RrCrate *auxiliary_crate(Graph *graph, const RrAuxiliary *auxiliary)
{
    RrCrate *crate = g_hash_table_lookup(graph->auxiliaries, auxiliary->file);
    if (crate)
        return crate;

    crate = VF_NEW(graph->arena, RrCrate);
    *crate = (RrCrate){
        .name = rr_crate_name_of_file(graph->arena, auxiliary->file),
        .root_file = auxiliary->file,
        .crate_type = auxiliary->is_proc_macro ? "proc-macro" : "rlib",
    };
    g_hash_table_insert(graph->auxiliaries, (void *)auxiliary->file, crate);

    read_root_file(graph, crate);
    return crate;
}

static void apply_build(Graph *graph, RrCrate *crate, const RrBuild *build)
{
    crate->build = build;
    crate->skip = build->skip;
    if (crate->skip)
        return;

    VfArena *arena = graph->arena;
    crate->edition = build->edition ? build->edition : graph->options->default_edition;
    push_all(arena, &crate->cfgs, build->cfg_names);
    push_all(arena, &crate->flags, build->flags);
    push_all(arena, &crate->environment, build->environment);

    for (guint i = 0; i < build->auxiliaries.len; i++) {
        const RrAuxiliary *auxiliary = build->auxiliaries.at[i];
        RrDependency *dependency = VF_NEW(arena, RrDependency);
        *dependency = (RrDependency){
            .crate = auxiliary_crate(graph, auxiliary),
            .extern_name = auxiliary->extern_name,
            .directive = auxiliary->directive,
        };
        vf_list_push(arena, &crate->dependencies, dependency);
    }
}

/* The build has the target's edition and crate type already. */
static void apply_target(VfArena *arena, RrCrate *crate, const RrCrate *target)
{
    crate->name = target->name;
    crate->is_cargo_target = true;
    crate->needs_cargo_build = target->needs_cargo_build;
    crate->runs_macros = target->runs_macros;
    push_all(arena, &crate->cfgs, target->cfgs);
    push_all(arena, &crate->flags, target->flags);
    push_all(arena, &crate->dependencies, target->dependencies);

    /* A directive's variables come last, and so win. */
    VfList environment = {0};
    push_all(arena, &environment, target->environment);
    push_all(arena, &environment, crate->environment);
    crate->environment = environment;
}

const RrCrate *rr_options_crate_graph(VfArena *arena, RrOptions *options, const RrBuild *build)
{
    const char *slash = strrchr(options->entry, '/');
    const char *file = slash ? slash + 1 : options->entry;

    g_autoptr(GHashTable) auxiliaries = g_hash_table_new(g_str_hash, g_str_equal);
    Graph graph = {
        .arena = arena,
        .options = options,
        .folder = slash ? vf_arena_strndup(arena, options->entry, file - options->entry) : "./",
        .revision = build->revision,
        .auxiliaries = auxiliaries,
    };

    RrCrate *root = VF_NEW(arena, RrCrate);
    *root =
        (RrCrate){.name = build->crate_name, .root_file = file, .crate_type = build->crate_type};
    apply_build(&graph, root, build);
    if (options->target)
        apply_target(arena, root, options->target);
    return root;
}
