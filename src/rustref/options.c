#include "verdictfs/rustref.h"

#include <string.h>

enum {
    DEFAULT_EDITION = 2021,
    CARGO_DEFAULT_EDITION = 2015
};

static bool parse_edition(const char *text, const char *where, int *edition, GError **error)
{
    static const int EDITIONS[] = {2015, 2018, 2021, 2024};
    for (size_t i = 0; i < G_N_ELEMENTS(EDITIONS); i++) {
        *edition = EDITIONS[i];
        char name[8];
        g_snprintf(name, sizeof name, "%d", *edition);
        if (g_str_equal(name, text))
            return true;
    }
    return vf_fail(error, "%s: unknown edition '%s'; use 2015, 2018, 2021 or 2024", where, text);
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* The text after `prefix`, blanks around it skipped, or NULL. Passes NULL through. */
static const char *after(const char *text, const char *prefix)
{
    if (!text || strncmp(skip_blanks(text), prefix, strlen(prefix)) != 0)
        return NULL;
    return skip_blanks(skip_blanks(text) + strlen(prefix));
}

static const char *next_line(const char *line)
{
    const char *newline = strchr(line, '\n');
    return newline ? newline + 1 : NULL;
}

/* "//@" "edition" ":" year (".." year?)?, where a range stands for its start. */
static char *directive_edition(const char *source)
{
    for (const char *line = source; line; line = next_line(line)) {
        const char *value = after(after(after(line, "//@"), "edition"), ":");
        if (value)
            return after(value, "..") ? g_strdup("2015")
                                      : g_strndup(value, strcspn(value, ". \t\n"));
    }
    return NULL;
}

/* Cargo's default, for a package that names no edition, is not ours. */
static char *package_edition(const char *manifest)
{
    bool in_package = false, has_package = false;
    for (const char *line = manifest; line; line = next_line(line)) {
        if (after(line, "["))
            in_package = after(after(after(line, "["), "package"), "]");
        has_package |= in_package;
        const char *key = in_package ? after(line, "edition") : NULL;
        const char *value = after(key, "=");
        if (value && (*value == '"' || *value == '\''))
            return g_strndup(value + 1, strcspn(value + 1, "\"'\n"));
        if (key)
            return NULL;
    }
    return has_package ? g_strdup_printf("%d", CARGO_DEFAULT_EDITION) : NULL;
}

static char *manifest_path(const char *entry)
{
    g_autofree char *folder = g_path_get_dirname(entry);
    g_autofree char *absolute = g_canonicalize_filename(entry, NULL);
    bool is_crate_root =
        g_str_has_suffix(absolute, "/src/lib.rs") || g_str_has_suffix(absolute, "/src/main.rs");
    return is_crate_root ? g_build_filename(folder, "..", "Cargo.toml", NULL) : NULL;
}

static bool settle_edition(RrOptions *options, const char *flag, GError **error)
{
    options->edition = DEFAULT_EDITION;
    if (flag && !parse_edition(flag, "--edition", &options->edition, error))
        return false;
    g_autofree char *own = directive_edition(options->source);
    if (own)
        return parse_edition(own, options->entry, &options->edition, error);
    g_autofree char *path = manifest_path(options->entry);
    g_autoptr(GString) manifest = path ? vf_read_file(path, RR_SOURCE_LIMIT, NULL) : NULL;
    if (!manifest)
        return true;
    vf_text_clean(manifest);
    own = package_edition(manifest->str);
    return !own || parse_edition(own, path, &options->edition, error);
}

static bool read_entry(VfArena *arena, RrOptions *options, const char *entry, GError **error)
{
    g_autoptr(GString) source = vf_read_file(entry, RR_SOURCE_LIMIT, error);
    if (!source)
        return false;
    vf_text_clean(source);
    options->entry = vf_arena_strdup(arena, entry);
    options->source = vf_arena_strndup(arena, source->str, source->len);
    options->source_length = source->len;
    return true;
}

bool rr_options_parse(VfArena *arena, RrOptions *options, char **argv, const char *summary,
                      const GOptionEntry *own, GError **error)
{
    g_autofree char *edition = NULL;
    g_autofree char *crate_type = NULL;
    gboolean signatures = FALSE;
    g_auto(GStrv) files = NULL;
    const GOptionEntry shared[] = {
        {"edition", 0, 0, G_OPTION_ARG_FILENAME, &edition,
         "Edition of a fixture that names none (default: 2021)", "YEAR"},
        {"crate-type", 0, 0, G_OPTION_ARG_FILENAME, &crate_type,
         "Crate type (default: bin, or lib if there is no main)", "TYPE"},
        {"signatures", 0, 0, G_OPTION_ARG_NONE, &signatures, "Leave bodies out", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &files, NULL, "ENTRY"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, shared, NULL);
    if (own)
        g_option_context_add_main_entries(context, own, NULL);
    g_auto(GStrv) words = g_strdupv(argv);
    if (!g_option_context_parse_strv(context, &words, error))
        return false;
    if (!files)
        return vf_fail(error, "name a Rust file; --help says more");
    static const char *const crate_types[] = {"bin",    "lib",       "rlib",       "dylib",
                                              "cdylib", "staticlib", "proc-macro", NULL};
    if (crate_type && !g_strv_contains(crate_types, crate_type))
        return vf_fail(error, "--crate-type: unknown crate type '%s'; did you mean '%s'?",
                       crate_type, vf_text_nearest(crate_type, crate_types));
    *options = (RrOptions){.crate_type = crate_type ? vf_arena_strdup(arena, crate_type) : NULL,
                           .signatures = signatures};
    return read_entry(arena, options, files[0], error) && settle_edition(options, edition, error);
}
