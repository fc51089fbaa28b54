/* Asks cargo three things: whether the entry is a target, what must be built for it, and, once that
 * is built, how it would run rustc on it. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_BUILD_ATTEMPTS = 4,
};

/* In this file, a function that returns text returns NULL on success, and else the reason why the
 * fixture is a skip. */

static const VfJson *parse_json(VfArena *arena, const char *text)
{
    return vf_json_parse(arena, vf_arena_strdup(arena, text), strlen(text), NULL);
}

static const char *cannot_resolve(VfArena *arena, const VfOutput *output)
{
    return vf_arena_printf(arena,
                           "cargo can't check this target offline; if a dependency is missing, "
                           "supply it or run `cargo fetch`. It says: %s",
                           cargo_failure(arena, output));
}

/* {"roots": [1], "units": [{"mode": "check", "pkg_id": "…", "target": {"kind": ["lib"]}}, …]} */
static const char *find_build_code(VfArena *arena, const VfJson *graph)
{
    const VfJson *roots = vf_json_get(graph, "roots");
    gint64 root = vf_json_int(roots ? roots->first : NULL, -1);

    const VfJson *units = vf_json_get(graph, "units");
    VF_JSON_EACH (unit, units) {
        const VfJson *kinds = vf_json_get(vf_json_get(unit, "target"), "kind");
        const char *what = NULL;
        if (cargo_list_has(kinds, "custom-build"))
            what = "build script";
        else if (cargo_list_has(kinds, "proc-macro") && unit->index != root)
            what = "procedural macros";
        if (!what)
            continue;

        /* An id ends with `/FOLDER#VERSION` or `#NAME@VERSION`. */
        const char *id = vf_json_string(arena, vf_json_get(unit, "pkg_id"));
        g_autofree char *package = g_path_get_basename(id ? id : "");
        return vf_arena_printf(arena, "needs the %s of %s; pass --run-build-code if you trust it",
                               what, package);
    }
    return NULL;
}

/* Builds nothing, and so runs none of the user's code. */
static const char *plan_build(Cargo *cargo, RrCrate *crate)
{
    static const char *const words[] = {"--unit-graph", NULL};
    VfArena *arena = cargo->arena;

    g_autoptr(GError) error = NULL;
    g_autoptr(VfOutput) output = cargo_run_check(cargo, words, &error);
    if (!output)
        return vf_arena_strdup(arena, error->message);

    const VfJson *graph = parse_json(arena, output->out->str);
    const VfJson *units = vf_json_get(graph, "units");
    if (!vf_output_succeeded(output) || !units)
        return cannot_resolve(arena, output);

    crate->needs_cargo_build = units->count > 1;
    crate->runs_macros = crate->needs_cargo_build && cargo->request->run_build_code;
    return cargo->request->run_build_code ? NULL : find_build_code(arena, graph);
}

static VfList parse_messages(VfArena *arena, const char *text)
{
    VfList messages = {0};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const VfJson *message = parse_json(arena, *line);
        if (message)
            vf_list_push(arena, &messages, message);
    }
    return messages;
}

/* A crate that is only checked has a single file. The others are built for the build code's use. */
static VfList list_dependencies(VfArena *arena, VfList messages)
{
    VfList dependencies = {0};
    for (guint i = 0; i < messages.len; i++) {
        const VfJson *files = vf_json_get(messages.at[i], "filenames");
        const char *file = vf_json_string(arena, files ? files->first : NULL);
        const VfJson *target = vf_json_get(messages.at[i], "target");
        const char *name = vf_json_string(arena, vf_json_get(target, "name"));
        if (!name || !file || !g_str_has_suffix(file, ".rmeta"))
            continue;

        RrCrate *built = VF_NEW(arena, RrCrate);
        *built = (RrCrate){.name = name, .metadata = file};

        RrDependency *dependency = VF_NEW(arena, RrDependency);
        dependency->crate = built;
        vf_list_push(arena, &dependencies, dependency);
    }
    return dependencies;
}

/* Cargo fails even if all goes well, since the wrapper doesn't compile the target. */
static const char *build_dependencies(Cargo *cargo, const char *command_file, RrCrate *crate)
{
    static const char *const words[] = {"--message-format=json-render-diagnostics", "--",
                                        TARGET_MARKER, NULL};
    VfArena *arena = cargo->arena;

    for (int attempt = 0; attempt < MAX_BUILD_ATTEMPTS; attempt++) {
        unlink(command_file);
        g_autoptr(GError) error = NULL;
        g_autoptr(VfOutput) output = cargo_run_check(cargo, words, &error);
        if (!output)
            return vf_arena_strdup(arena, error->message);

        VfList messages = parse_messages(arena, output->out->str);
        bool was_stale = cargo_remove_stale_products(cargo, messages);
        if (was_stale)
            continue;

        bool has_command = cargo_read_command(arena, command_file, crate);
        if (!has_command)
            return vf_arena_printf(arena,
                                   "a dependency doesn't build; mend it until `cargo check` "
                                   "passes. Cargo says: %s",
                                   cargo_failure(arena, output));

        crate->dependencies = list_dependencies(arena, messages);
        return NULL;
    }
    return "the sources of a dependency keep changing; try again when they are at rest";
}

/* The targets of a workspace share a build folder, and so do the drivers. */
static const char *name_build_folder(const Cargo *cargo)
{
    VfHash hash = {0};
    vf_hash_add_string(&hash, cargo->workspace_folder);
    vf_hash_add_string(&hash, cargo->request->rustc);

    VfHashText digits = vf_hash_text(hash);
    return vf_arena_printf(cargo->arena, "cargo-%s", digits.text);
}

static const char *describe_target(Cargo *cargo, RrCrate *crate)
{
    VfArena *arena = cargo->arena;
    const char *name = name_build_folder(cargo);
    g_autofree char *path = vf_memo_path(name);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    cargo->build_folder = vf_arena_strdup(arena, absolute);
    G_GNUC_UNUSED VF_AUTO_FD int lock = vf_memo_file_lock(name);

    g_autoptr(GError) error = NULL;
    if (!cargo_prepare_build_folder(cargo, &error))
        return vf_arena_printf(arena, "%s; cargo needs a VERDICTFS_MEMO that it can write to",
                               error->message);

    VF_AUTO_TEMP_FOLDER char *scratch = vf_temp_folder_new("cargo", &error);
    if (!scratch)
        return vf_arena_strdup(arena, error->message);

    /* Both runs have the wrapper: cargo asks rustc about itself again whenever that changes. */
    const char *command_file = vf_arena_printf(arena, "%s/command.json", scratch);
    if (!cargo_use_wrapper(cargo, command_file, &error))
        return vf_arena_strdup(arena, error->message);

    const char *skip = plan_build(cargo, crate);
    if (skip)
        return skip;
    return build_dependencies(cargo, command_file, crate);
}

/* Leaves `target_flag` NULL if the entry is no target, or if `crate` is a skip. */
static bool find_target(Cargo *cargo, RrCrate *crate, GError **error)
{
    VfArena *arena = cargo->arena;
    if (!cargo_init(cargo))
        return vf_fail(error, "%s needs cargo; install it", cargo->manifest);

    g_autoptr(VfOutput) output = cargo_run_metadata(cargo, error);
    if (!output)
        return false;
    if (strstr(output->err->str, "failed to load manifest for dependency")) {
        crate->skip = cannot_resolve(arena, output);
        return true;
    }
    if (!vf_output_succeeded(output))
        return vf_fail(error, "%s: %s", cargo->manifest, cargo_failure(arena, output));

    cargo_read_metadata(cargo, parse_json(arena, output->out->str));
    if (!cargo->workspace_folder)
        return vf_fail(error, "%s: `cargo metadata` names no workspace", cargo->manifest);

    const char *root_manifest = vf_arena_printf(arena, "%s/Cargo.toml", cargo->workspace_folder);
    vf_list_push(arena, cargo->inputs, root_manifest);
    return true;
}

bool rr_cargo_describe(VfArena *arena, const RrCargoRequest *request, VfList *inputs,
                       const RrCrate **crate, GError **error)
{
    *crate = NULL;
    const char *package_folder = cargo_find_package(arena, request->entry, inputs);
    if (!package_folder)
        return true;

    g_auto(Cargo) cargo = {
        .arena = arena,
        .request = request,
        .inputs = inputs,
        .package_folder = package_folder,
        .manifest = vf_arena_printf(arena, "%s/Cargo.toml", package_folder),
    };
    RrCrate *found = VF_NEW(arena, RrCrate);
    if (!find_target(&cargo, found, error))
        return false;

    if (cargo.target_flag)
        found->skip = describe_target(&cargo, found);
    if (cargo.target_flag || found->skip)
        *crate = found;
    return true;
}
