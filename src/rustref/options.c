#include "manifest.h"
#include "print.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_EDITION = 2021
};

static bool settle_builds(VfArena *arena, RrOptions *options, const char *edition, GError **error)
{
    options->default_edition = edition ? rr_edition_named(edition) : DEFAULT_EDITION;
    if (!options->default_edition)
        return vf_fail(error, "--edition: unknown edition '%s'; use 2015, 2018, 2021 or 2024",
                       edition);
    if (!rr_manifest_edition(arena, options, &options->default_edition, error))
        return false;
    options->builds = rr_builds_read(arena, options->source);
    for (guint i = 0; i < options->builds.len; i++) {
        RrBuild *build = options->builds.at[i];
        if (!build->edition)
            build->edition = options->default_edition;
        if (!build->crate_type)
            build->crate_type = options->crate_type;
        if (i == 0)
            options->edition = build->edition;
    }
    return true;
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
    g_autofree char *example =
        g_strdup_printf("Example:\n  %s --edition 2024 src/main.rs", g_get_prgname());
    g_option_context_set_description(context, example);
    g_option_context_add_main_entries(context, shared, NULL);
    if (own)
        g_option_context_add_main_entries(context, own, NULL);
    g_auto(GStrv) words = g_strdupv(argv);
    /* GLib's own printing spoils its "…" in the C locale. */
    if (g_strv_contains((const char *const *)argv, "--help") ||
        g_strv_contains((const char *const *)argv, "-h")) {
        g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
        _Exit(fputs(help, stdout) < 0 || fflush(stdout) ? VF_EXIT_TROUBLE : EXIT_SUCCESS);
    }
    if (!g_option_context_parse_strv(context, &words, error))
        return false;
    if (!files)
        return vf_fail(error, "name a Rust file; --help says more");
    const char *const *crate_types = rr_crate_types();
    if (crate_type && !g_strv_contains(crate_types, crate_type))
        return vf_fail(error, "--crate-type: unknown crate type '%s'; did you mean '%s'?",
                       crate_type, vf_text_nearest(crate_type, crate_types));
    *options = (RrOptions){.crate_type = crate_type ? vf_arena_strdup(arena, crate_type) : NULL,
                           .signatures = signatures};
    return read_entry(arena, options, files[0], error) &&
           settle_builds(arena, options, edition, error);
}

const char *rr_options_skip(const RrOptions *options)
{
    const char *first = NULL;
    for (guint i = 0; i < options->builds.len; i++) {
        const RrBuild *build = options->builds.at[i];
        if (!build->skip)
            return NULL;
        first = first ? first : build->skip;
    }
    return first;
}

int rr_print_builds(const RrOptions *options, VfList programs, const char *tool,
                    const char *version)
{
    const char *skip = rr_options_skip(options);
    if (skip)
        return vf_driver_skip("%s", skip);
    g_autoptr(VfArena) arena = vf_arena_new();
    VfList shown = {0}, revisions = {0};
    for (guint i = 0; i < programs.len; i++) {
        const RrBuild *build = options->builds.at[i];
        RrNode *program =
            build->skip ? rr_program(arena, rr_unsupported(arena, build->skip)) : programs.at[i];
        if (options->signatures)
            rr_keep_signatures(program);
        vf_list_push(arena, &shown, program);
        if (build->revision)
            vf_list_push(arena, &revisions, build->revision);
    }
    RrNotes notes = {options->entry, options->signatures ? "bodies" : NULL, tool, version,
                     options->inputs};
    return rr_print_revisions(shown, revisions, &notes);
}
