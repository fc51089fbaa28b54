/* The command line that both Rust drivers take, and the builds that a fixture asks for. */
#include "manifest.h"
#include "print.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_EDITION = 2021,
    COMPILETEST_EDITION = 2015,
};

/* The edition of a build that names none: the flag's, else our default. */
static bool choose_default_edition(RrOptions *options, const char *flag_value, GError **error)
{
    int fallback = options->compiletest ? COMPILETEST_EDITION : DEFAULT_EDITION;
    options->default_edition = flag_value ? rr_edition_named(flag_value) : fallback;
    if (!options->default_edition)
        return vf_fail(error, "--edition: unknown edition '%s'; use 2015, 2018, 2021 or 2024",
                       flag_value);
    return true;
}

RrMode rr_options_mode(const RrOptions *options)
{
    return (RrMode){
        .compiletest = options->compiletest,
        .run_build_code = options->run_build_code,
        .debugger = options->debugger,
    };
}

static void read_builds(VfArena *arena, RrOptions *options)
{
    options->builds = rr_builds_read(arena, options->source, rr_options_mode(options));
    for (guint i = 0; i < options->builds.len; i++) {
        RrBuild *build = options->builds.at[i];
        if (!build->edition)
            build->edition = options->default_edition;
        if (!build->crate_type)
            build->crate_type = options->crate_type;
        if (!build->cap_lints)
            build->cap_lints = options->cap_lints;
        for (guint j = 0; j < options->cfgs.len; j++)
            rr_build_add_cfg(arena, build, options->cfgs.at[j]);
    }

    const RrBuild *first = options->builds.at[0];
    options->edition = first->edition;
}

static bool read_entry(VfArena *arena, RrOptions *options, const char *entry, GError **error)
{
    g_autoptr(GString) source = vf_read_file(entry, RR_MAX_SOURCE_SIZE, error);
    if (!source)
        return false;

    vf_text_clean(source);
    options->entry = vf_arena_strdup(arena, entry);
    options->source = vf_arena_strndup(arena, source->str, source->len);
    options->source_length = source->len;
    return true;
}

static void add_options(GArray *table, const VfOption *options)
{
    for (const VfOption *option = options; option && option->name; option++)
        g_array_append_val(table, *option);
}

static bool asks_for_help(char **argv)
{
    for (char **word = argv; *word; word++)
        if (vf_is_one_of(*word, "--help --help-all -h -?"))
            return true;
    return false;
}

G_GNUC_NORETURN static void exit_with_help(const char *summary, const VfOption *options)
{
    printf("Usage:\n  %s [OPTION…] ENTRY\n\n%s\n\n", g_get_prgname(), summary);
    printf("Help Options:\n  -h, --help            Show help options\n\n");

    printf("Application Options:\n");
    for (const VfOption *option = options; option->name; option++) {
        g_autofree char *usage = g_strjoin("=", option->name, option->value_name, NULL);
        printf("  --%-19s %s\n", usage, option->help);
    }

    printf("\nExample:\n  %s --edition 2024 src/main.rs\n", g_get_prgname());
    _Exit(fflush(stdout) == 0 ? EXIT_SUCCESS : VF_EXIT_TROUBLE);
}

bool rr_options_parse(VfArena *arena, RrOptions *options, char **argv, const char *summary,
                      const VfOption *own, GError **error)
{
    const char *edition = NULL;
    const char *crate_type = NULL;
    bool signatures = false;
    bool compiletest = false;
    bool run_build_code = false;
    g_auto(GStrv) cfgs = NULL;
    const char *cap_lints = NULL;
    RrFeatures features = {0};
    g_auto(GStrv) feature_names = NULL;
    const VfOption shared[] = {
        {.name = "edition",
         .type = VF_OPTION_TEXT,
         .text = &edition,
         .value_name = "YEAR",
         .help = "Edition of a fixture that names none (default: 2021)"},
        {.name = "crate-type",
         .type = VF_OPTION_TEXT,
         .text = &crate_type,
         .value_name = "TYPE",
         .help = "Crate type (default: bin, or lib if there is no main)"},
        {.name = "signatures",
         .type = VF_OPTION_FLAG,
         .flag = &signatures,
         .help = "Leave bodies out"},
        {.name = "cfg",
         .type = VF_OPTION_LIST,
         .list = &cfgs,
         .value_name = "SPEC",
         .help = "Set NAME or NAME=\"VALUE\" for #[cfg]"},
        {.name = "cap-lints",
         .type = VF_OPTION_TEXT,
         .text = &cap_lints,
         .value_name = "LEVEL",
         .help = "Cap lints at allow, warn, deny or forbid"},
        {.name = "compiletest",
         .type = VF_OPTION_FLAG,
         .flag = &compiletest,
         .help = "Compile as the Rust project does its tests/ui"},
        {.name = "features",
         .type = VF_OPTION_LIST,
         .list = &feature_names,
         .value_name = "A,B",
         .help = "Features to turn on in a Cargo package"},
        {.name = "no-default-features",
         .type = VF_OPTION_FLAG,
         .flag = &features.no_default,
         .help = "Leave its default features off"},
        {.name = "all-features",
         .type = VF_OPTION_FLAG,
         .flag = &features.all,
         .help = "Turn on all its features"},
        {.name = "run-build-code",
         .type = VF_OPTION_FLAG,
         .flag = &run_build_code,
         .help = "Let build scripts and procedural macros run"},
        {0},
    };

    g_autoptr(GArray) table = g_array_new(TRUE, TRUE, sizeof(VfOption));
    add_options(table, shared);
    add_options(table, own);
    VfSyntax syntax = {.options = &g_array_index(table, VfOption, 0), .ignores_flag_values = true};
    if (asks_for_help(argv))
        exit_with_help(summary, syntax.options);

    g_auto(GStrv) files = vf_options_parse(&syntax, argv, error);
    if (!files)
        return false;
    if (!files[0])
        return vf_fail(error, "name a Rust file; --help says more");

    const char *const *crate_types = rr_crate_types();
    if (crate_type && !g_strv_contains(crate_types, crate_type))
        return vf_fail(error, "--crate-type: unknown crate type '%s'; did you mean '%s'?",
                       crate_type, vf_text_nearest(crate_type, crate_types));

    if (cap_lints && !rr_is_lint_level(cap_lints))
        return vf_fail(error, "--cap-lints: unknown level '%s'; use allow, warn, deny or forbid",
                       cap_lints);

    *options = (RrOptions){.crate_type = crate_type, .signatures = signatures};
    options->compiletest = compiletest;
    options->run_build_code = run_build_code;
    options->cap_lints = cap_lints;
    for (GStrv spec = cfgs; spec && *spec; spec++)
        vf_list_push(arena, &options->cfgs, vf_arena_strdup(arena, *spec));

    for (char **names = feature_names; names && *names; names++)
        vf_list_push(arena, &features.names, vf_arena_strdup(arena, *names));
    options->features = features;

    if (!read_entry(arena, options, files[0], error))
        return false;
    if (!choose_default_edition(options, edition, error))
        return false;

    read_builds(arena, options);
    return true;
}

/* `refusal` says why cargo could not describe the crate. */
static bool use_edition_alone(VfArena *arena, RrOptions *options, const char *refusal,
                              GError **error)
{
    g_autoptr(GError) own_error = NULL;
    if (!rr_manifest_edition(arena, options, &options->default_edition, &own_error))
        return vf_fail(error, "%s\n%s", own_error->message, refusal);

    g_autofree char *shown = vf_text_visible(refusal);
    fprintf(stderr, "%s: warning: using only the manifest's edition: %s\n", g_get_prgname(), shown);
    if (rr_manifest_asks_for_more(arena, options))
        vf_list_push(arena, &options->unchecked,
                     "all of Cargo.toml but the edition, since cargo could not read it");

    read_builds(arena, options);
    return true;
}

bool rr_options_ask_cargo(VfArena *arena, RrOptions *options, const char *rustc, GError **error)
{
    RrCargoRequest request = {
        .entry = options->entry,
        .rustc = rustc,
        .features = options->features,
        .run_build_code = options->run_build_code,
    };
    g_autoptr(GError) refusal = NULL;
    if (!rr_cargo_describe(arena, &request, &options->inputs, &options->target, &refusal))
        return use_edition_alone(arena, options, refusal->message, error);

    const RrCrate *crate = options->target;
    if (!crate)
        return true;

    if (crate->skip) {
        for (guint i = 0; i < options->builds.len; i++) {
            RrBuild *build = options->builds.at[i];
            build->skip = crate->skip;
        }
    } else if (crate->name) {
        options->default_edition = crate->edition;
        options->crate_type = crate->crate_type;
        read_builds(arena, options);
    }
    return true;
}

const char *rr_options_skip(const RrOptions *options)
{
    const char *first_reason = NULL;
    for (guint i = 0; i < options->builds.len; i++) {
        const RrBuild *build = options->builds.at[i];
        if (!build->skip)
            return NULL;
        if (!first_reason)
            first_reason = build->skip;
    }
    return first_reason;
}

int rr_print_builds(const RrOptions *options, VfList programs, const char *tool,
                    const char *version)
{
    const char *skip = rr_options_skip(options);
    if (skip)
        return vf_driver_skip("%s", skip);

    g_autoptr(VfArena) arena = vf_arena_new();
    VfList printed = {0};
    VfList revisions = {0};
    for (guint i = 0; i < programs.len; i++) {
        const RrBuild *build = options->builds.at[i];
        RrNode *program = programs.at[i];
        if (build->skip)
            program = rr_program(arena, rr_unsupported(arena, build->skip));
        if (options->signatures)
            rr_keep_signatures(program);

        vf_list_push(arena, &printed, program);
        if (build->revision)
            vf_list_push(arena, &revisions, build->revision);
    }

    RrNotes notes = {
        .entry = options->entry,
        .partial = options->signatures ? "bodies" : NULL,
        .unchecked = options->unchecked,
        .tool = tool,
        .version = version,
        .inputs = options->inputs,
        .renders = options->renders,
    };
    return rr_print_revisions(printed, revisions, &notes);
}
