/* Asks cargo for the members of a workspace, for `init`. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

static bool has_kind(VfArena *arena, const VfJson *target, const char *kinds)
{
    VF_JSON_EACH (kind, vf_json_get(target, "kind")) {
        const char *name = vf_json_string(arena, kind);
        if (name && vf_is_one_of(name, kinds))
            return true;
    }
    return false;
}

static const char *find_root_of_kind(VfArena *arena, const VfJson *package, const char *kinds)
{
    VF_JSON_EACH (target, vf_json_get(package, "targets"))
        if (has_kind(arena, target, kinds))
            return vf_json_string(arena, vf_json_get(target, "src_path"));
    return NULL;
}

/* The first source file of the package's library, or else of its first program; or NULL. */
static const char *find_root(VfArena *arena, const VfJson *package)
{
    const char *library =
        find_root_of_kind(arena, package, "lib rlib dylib cdylib staticlib proc-macro");
    return library ? library : find_root_of_kind(arena, package, "bin");
}

/* The `entries` key makes a fixture of such a member, unless it is the corpus's own folder. */
static bool is_found_by_entries(const char *local_root)
{
    return g_str_has_suffix(local_root, "/src/lib.rs") ||
           g_str_has_suffix(local_root, "/src/main.rs");
}

static void append_literal_glob(GString *words, const char *local_path)
{
    g_autoptr(GString) glob = g_string_new("/");
    for (const char *at = local_path; *at; at++) {
        if (strchr("*?[\\", *at))
            g_string_append_c(glob, '\\');
        g_string_append_c(glob, *at);
    }

    if (words->len > 0)
        g_string_append_c(words, ' ');
    vf_text_append_shell_word(words, glob->str);
}

static VfOutput *read_metadata(const char *folder, GError **error)
{
    /* With --no-deps, cargo resolves nothing, and so writes no Cargo.lock. */
    VfCommand command = {
        .argv = (const char *[]){"cargo", "metadata", "--offline", "--no-deps",
                                 "--format-version=1", NULL},
        .cwd = folder,
    };
    g_autoptr(VfOutput) output = vf_process_run(&command, error);
    if (!output)
        return NULL;

    if (!vf_output_succeeded(output)) {
        vf_fail(error, "%s/Cargo.toml: cargo can't read it: %s", folder,
                g_strstrip(output->err->str));
        return NULL;
    }
    return g_steal_pointer(&output);
}

char *vf_workspace_root_files(const char *folder, GError **error)
{
    g_autoptr(VfOutput) output = read_metadata(folder, error);
    if (!output)
        return NULL;
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *metadata = vf_json_parse(arena, output->out->str, output->out->len, error);
    if (!metadata)
        return NULL;

    g_autofree char *real_folder = realpath(folder, NULL);
    GString *words = g_string_new(NULL);
    VF_JSON_EACH (package, vf_json_get(metadata, "packages")) {
        const char *root = find_root(arena, package);
        const char *local_root = root && real_folder ? vf_path_below(root, real_folder) : NULL;
        if (local_root && !is_found_by_entries(local_root))
            append_literal_glob(words, local_root);
    }
    return g_string_free(words, FALSE);
}
