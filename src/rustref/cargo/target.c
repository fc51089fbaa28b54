/* Finds the package and the target that an entry is the root of. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Where cargo looks for targets that the manifest doesn't name. */
#define USUAL_TARGET_PATTERN                                                                       \
    "^(src/(lib|main)|(src/bin|examples|tests|benches)/[^/]+(/main)?)\\.rs$"

static bool is_usual_target(const char *path_in_package)
{
    if (!vf_is_one_of(path_in_package, "src/* examples/* tests/* benches/*"))
        return false;
    return g_regex_match_simple(USUAL_TARGET_PATTERN, path_in_package, G_REGEX_RAW, 0);
}

/* A target elsewhere has its path in the manifest. Only cargo can say for sure. */
static bool may_be_target(const char *manifest, const char *path_in_package)
{
    g_autoptr(GString) text = vf_read_file(manifest, MAX_CARGO_FILE_SIZE, NULL);
    if (!text)
        return is_usual_target(path_in_package);
    if (!strstr(text->str, "package"))
        return false;
    return is_usual_target(path_in_package) || strstr(text->str, path_in_package);
}

const char *cargo_find_package(VfArena *arena, const char *entry, VfList *inputs)
{
    g_autofree char *path = g_canonicalize_filename(entry, NULL);
    g_autofree char *folder = g_strdup(path);

    while (!g_str_equal(folder, "/")) {
        vf_path_go_up(folder);
        g_autofree char *manifest = g_build_filename(folder, "Cargo.toml", NULL);
        g_autofree char *path_in_package = vf_path_relative(path, folder);

        bool exists = access(manifest, F_OK) == 0;
        if (exists || is_usual_target(path_in_package))
            vf_list_push(arena, inputs, vf_arena_strdup(arena, manifest));
        if (exists)
            return may_be_target(manifest, path_in_package) ? vf_arena_strdup(arena, folder) : NULL;
    }
    return NULL;
}

bool cargo_list_has(const VfJson *strings, const char *word)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    VF_JSON_EACH (string, strings) {
        if (g_strcmp0(vf_json_string(arena, string), word) == 0)
            return true;
    }
    return false;
}

static bool names_file(VfArena *arena, const VfJson *path, const char *file)
{
    const char *text = vf_json_string(arena, path);
    if (!text)
        return false;

    g_autofree char *first = realpath(text, NULL);
    g_autofree char *second = realpath(file, NULL);
    return first && g_strcmp0(first, second) == 0;
}

/* The flag that selects the target. NULL for a build script, which has none. */
static const char *target_flag(VfArena *arena, const VfJson *target)
{
    static const char *const named_kinds[] = {"bin", "example", "test", "bench"};

    const VfJson *kinds = vf_json_get(target, "kind");
    if (cargo_list_has(kinds, "custom-build"))
        return NULL;

    const char *name = vf_json_string(arena, vf_json_get(target, "name"));
    for (size_t i = 0; i < G_N_ELEMENTS(named_kinds); i++) {
        if (cargo_list_has(kinds, named_kinds[i]))
            return vf_arena_printf(arena, "--%s=%s", named_kinds[i], name);
    }
    return "--lib";
}

static const char *find_target_flag(const Cargo *cargo, const VfJson *package)
{
    const VfJson *targets = vf_json_get(package, "targets");
    VF_JSON_EACH (target, targets) {
        if (names_file(cargo->arena, vf_json_get(target, "src_path"), cargo->request->entry))
            return target_flag(cargo->arena, target);
    }
    return NULL;
}

/* {"workspace_root": "/w", "packages": [{"manifest_path": "/w/p/Cargo.toml", "targets":
 *     [{"kind": ["lib"], "name": "p", "src_path": "/w/p/src/lib.rs"}]}]} */
void cargo_read_metadata(Cargo *cargo, const VfJson *metadata)
{
    VfArena *arena = cargo->arena;
    cargo->workspace_folder = vf_json_string(arena, vf_json_get(metadata, "workspace_root"));

    const VfJson *packages = vf_json_get(metadata, "packages");
    VF_JSON_EACH (package, packages) {
        if (names_file(arena, vf_json_get(package, "manifest_path"), cargo->manifest))
            cargo->target_flag = find_target_flag(cargo, package);
    }
}
