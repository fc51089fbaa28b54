/* Reads a package's edition from Cargo.toml, and from its workspace's if it is inherited. */
#include "manifest.h"
#include "cargo/internal.h"

#include <string.h>

enum {
    CARGO_DEFAULT_EDITION = 2015,
    MAX_TABLE_NAME_LENGTH = 64, /* it is repeated for each key, so a huge one is cut short */
};

/* Copies a line to `out` without its comment, quotes and blanks. Returns whether the line ends
 * inside a multi-line string. */
static bool strip_line(GString *out, const char *line, bool in_long_string)
{
    g_string_truncate(out, 0);
    for (const char *c = line; *c; c++) {
        if (*c == '#' && !in_long_string)
            break;
        if (g_str_has_prefix(c, "\"\"\"") || g_str_has_prefix(c, "'''"))
            in_long_string = !in_long_string;
        if (!strchr(" \t\"'", *c))
            g_string_append_c(out, *c);
    }
    return in_long_string;
}

/* Enough of TOML to find a few plain keys with strstr. Each line of the result starts with a
 * newline and its table's name:
 *
 *     [package]               "\npackage."
 *     edition = "2021"        "\npackage.edition=2021"
 */
static const char *flatten_toml(VfArena *arena, const char *toml)
{
    g_autoptr(GString) flat = g_string_new(NULL);
    g_autoptr(GString) table = g_string_new(NULL);
    g_autoptr(GString) stripped = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(toml, "\n", -1);

    bool in_long_string = false;
    for (char **line = lines; *line; line++) {
        bool starts_in_long_string = in_long_string;
        in_long_string = strip_line(stripped, *line, in_long_string);
        if (starts_in_long_string)
            continue;

        const char *entry = stripped->str;
        if (entry[0] == '[') {
            const char *name = entry + 1;
            g_string_printf(table, "%.*s.", (int)strcspn(name, "]"), name);
            entry = "";
        }
        g_string_append_printf(flat, "\n%.*s%s", MAX_TABLE_NAME_LENGTH, table->str, entry);
    }
    return vf_arena_strdup(arena, flat->str);
}

/* Returns the manifest flattened, or "" if there is no such file. */
static const char *read_manifest(VfArena *arena, RrOptions *options, const char *path)
{
    vf_list_push(arena, &options->inputs, path);
    g_autoptr(GString) text = vf_read_file(path, RR_MAX_SOURCE_SIZE, NULL);
    if (!text)
        return "";

    vf_text_clean(text);
    return flatten_toml(arena, text->str);
}

/* NULL if the manifest lacks the key. */
static const char *find_value(VfArena *arena, const char *manifest, const char *key)
{
    const char *prefix = vf_arena_printf(arena, "\n%s=", key);
    const char *line = strstr(manifest, prefix);
    if (!line)
        return NULL;

    const char *value = line + strlen(prefix);
    return vf_arena_strndup(arena, value, strcspn(value, "\n"));
}

/* `edition.workspace = true`, or `edition = { workspace = true }`. */
static bool inherits_edition(VfArena *arena, const char *manifest)
{
    if (find_value(arena, manifest, "package.edition.workspace"))
        return true;
    return g_strcmp0(find_value(arena, manifest, "package.edition"), "{workspace=true}") == 0;
}

/* Looks upwards from the manifest `*path` for the nearest one with a [workspace], and sets `*path`
 * to that. NULL if there is none, or if it names no edition. */
static const char *find_workspace_edition(VfArena *arena, RrOptions *options, const char **path)
{
    g_autofree char *folder = g_canonicalize_filename(*path, NULL);
    for (char *slash = strrchr(folder, '/'); slash; slash = strrchr(folder, '/')) {
        *slash = '\0';

        const char *candidate = vf_arena_printf(arena, "%s/Cargo.toml", folder);
        const char *manifest = read_manifest(arena, options, candidate);
        if (strstr(manifest, "\nworkspace.")) {
            *path = candidate;
            return find_value(arena, manifest, "workspace.package.edition");
        }
    }
    return NULL;
}

static bool is_package_root(const char *entry)
{
    g_autofree char *absolute = g_canonicalize_filename(entry, NULL);
    return g_str_has_suffix(absolute, "/src/lib.rs") || g_str_has_suffix(absolute, "/src/main.rs");
}

bool rr_manifest_edition(VfArena *arena, RrOptions *options, int *edition, GError **error)
{
    if (!is_package_root(options->entry))
        return true;

    g_autofree char *src_folder = g_path_get_dirname(options->entry);
    const char *path = vf_arena_printf(arena, "%s/../Cargo.toml", src_folder);
    const char *manifest = read_manifest(arena, options, path);
    if (!strstr(manifest, "\npackage."))
        return true;

    const char *year = find_value(arena, manifest, "package.edition");
    if (inherits_edition(arena, manifest)) {
        const char *workspace = find_value(arena, manifest, "package.workspace");
        if (workspace)
            path = vf_arena_printf(arena, "%s/../%s/Cargo.toml", src_folder, workspace);

        year = find_workspace_edition(arena, options, &path);
        if (!year)
            return vf_fail(
                error, "%s: edition.workspace is set, but no [workspace.package] has one", path);
    }

    *edition = year ? rr_edition_named(year) : CARGO_DEFAULT_EDITION;
    if (*edition == 0)
        return vf_fail(error, "%s: unknown edition '%s'; use 2015, 2018, 2021 or 2024", path, year);
    return true;
}

bool rr_manifest_asks_for_more(VfArena *arena, const RrOptions *options)
{
    static const char *const WORDS[] = {"dependencies", "features", "build", "lib", "lints"};

    VfList inputs = {0};
    const char *folder = cargo_find_package(arena, options->entry, &inputs);
    if (!folder)
        return false;
    if (g_file_test(vf_arena_printf(arena, "%s/build.rs", folder), G_FILE_TEST_EXISTS))
        return true;

    const char *path = vf_arena_printf(arena, "%s/Cargo.toml", folder);
    g_autoptr(GString) text = vf_read_file(path, MAX_CARGO_FILE_SIZE, NULL);
    if (!text)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (strstr(text->str, WORDS[i]))
            return true;
    return false;
}
