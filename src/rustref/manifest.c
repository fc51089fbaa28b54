#include "manifest.h"

#include <string.h>

enum {
    CARGO_DEFAULT_EDITION = 2015
};

/* Enough of TOML for a few plain keys: the lines as "\ntable.key=value", without comments, quotes
 * and blanks. A table's header is "\ntable.". */
static const char *flatten(VfArena *arena, const char *toml)
{
    g_autoptr(GString) flat = g_string_new(NULL);
    g_autoptr(GString) table = g_string_new(NULL);
    g_autoptr(GString) bare = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(toml, "\n", -1);
    bool in_long_string = false;
    for (char **line = lines; *line; line++) {
        bool is_text = in_long_string;
        g_string_truncate(bare, 0);
        for (const char *c = *line; *c && (in_long_string || *c != '#'); c++) {
            in_long_string ^= g_str_has_prefix(c, "\"\"\"") || g_str_has_prefix(c, "'''");
            if (!strchr(" \t\"'", *c))
                g_string_append_c(bare, *c);
        }
        if (is_text)
            continue;
        bool is_header = bare->str[0] == '[';
        if (is_header)
            g_string_printf(table, "%.*s.", (int)strcspn(bare->str + 1, "]"), bare->str + 1);
        g_string_append_printf(flat, "\n%.64s%s", table->str, is_header ? "" : bare->str);
    }
    return vf_arena_strdup(arena, flat->str);
}

/* "" if there is no such file. */
static const char *read_manifest(VfArena *arena, RrOptions *options, const char *path)
{
    vf_list_push(arena, &options->inputs, path);
    g_autoptr(GString) text = vf_read_file(path, RR_SOURCE_LIMIT, NULL);
    if (!text)
        return "";
    vf_text_clean(text);
    return flatten(arena, text->str);
}

static const char *value_of(VfArena *arena, const char *manifest, const char *key)
{
    const char *start = vf_arena_printf(arena, "\n%s=", key);
    const char *found = strstr(manifest, start);
    const char *value = found ? found + strlen(start) : NULL;
    return value ? vf_arena_strndup(arena, value, strcspn(value, "\n")) : NULL;
}

/* The workspace's root is the nearest manifest that has such a table, from `*path` upwards. */
static const char *workspace_edition(VfArena *arena, RrOptions *options, const char **path)
{
    g_autofree char *folder = g_canonicalize_filename(*path, NULL);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        const char *candidate = vf_arena_printf(arena, "%s/Cargo.toml", folder);
        const char *manifest = read_manifest(arena, options, candidate);
        if (strstr(manifest, "\nworkspace.")) {
            *path = candidate;
            return value_of(arena, manifest, "workspace.package.edition");
        }
    }
    return NULL;
}

bool rr_manifest_edition(VfArena *arena, RrOptions *options, int *edition, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(options->entry, NULL);
    if (!g_str_has_suffix(absolute, "/src/lib.rs") && !g_str_has_suffix(absolute, "/src/main.rs"))
        return true;
    g_autofree char *folder = g_path_get_dirname(options->entry);
    const char *path = vf_arena_printf(arena, "%s/../Cargo.toml", folder);
    const char *manifest = read_manifest(arena, options, path);
    if (!strstr(manifest, "\npackage."))
        return true;
    const char *name = value_of(arena, manifest, "package.edition");
    if (value_of(arena, manifest, "package.edition.workspace") ||
        g_strcmp0(name, "{workspace=true}") == 0) {
        const char *root = value_of(arena, manifest, "package.workspace");
        if (root)
            path = vf_arena_printf(arena, "%s/../%s/Cargo.toml", folder, root);
        name = workspace_edition(arena, options, &path);
        if (!name)
            return vf_fail(
                error, "%s: edition.workspace is set, but no [workspace.package] has one", path);
    }
    *edition = name ? rr_edition_named(name) : CARGO_DEFAULT_EDITION;
    return *edition ||
           vf_fail(error, "%s: unknown edition '%s'; use 2015, 2018, 2021 or 2024", path, name);
}
