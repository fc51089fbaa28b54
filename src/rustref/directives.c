/* Reads compiletest's directives. One that we don't know may change the program, so it is a skip.
 */
#include "compiletest.h"

#include <string.h>

#define BLANKS " \t"
#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

/* These concern linking, running, expected output or other tools. */
static const char INERT[] =
    "assembly-output build-aux-docs build-fail build-pass check-fail check-pass check-run-results "
    "check-stdout check-test-line-numbers-match compare-output-by-lines doc-flags "
    "dont-check-compiler-stderr dont-check-compiler-stdout dont-check-failure-status "
    "dont-require-annotations error-pattern exact-llvm-major-version exec-env failure-status "
    "filecheck-flags forbid-output force-host ignore-llvm-version ignore-pass ignore-tidy-* "
    "incremental known-bug max-llvm-major-version min-llvm-version min-system-llvm-version "
    "needs-llvm-components no-auto-check-cfg no-prefer-dynamic normalize-stderr* normalize-stdout* "
    "pp-exact pretty-compare-only pretty-expanded pretty-mode reference regex-error-pattern "
    "revisions run-crash run-fail run-fail-or-crash run-flags run-pass run-rustfix "
    "rustfix-only-machine-applicable should-fail should-ice stderr-per-bitwidth unset-exec-env "
    "unused-revision-names ";

/* These steer rustc, its loader or a wrapper's shell, and some name a file to write. */
static const char RESERVED_VARIABLES[] =
    "RUST* LD_* LLVM_* MALLOC_* _RJEM_* GLIBC_* GCONV_* BASH* ENV SHELLOPTS PS4 PATH HOME TMP* "
    "CARGO_HOME CARGO_MAKEFLAGS MAKEFLAGS MFLAGS ";

void rr_need_more(const Directive *directive, VfList *list, const void *item)
{
    vf_list_push(directive->arena, list, item);
    if (!directive->build->needs_more)
        directive->build->needs_more = directive->text;
}

int rr_edition_named(const char *name)
{
    return vf_is_one_of(name, "2015 2018 2021 2024 ") ? (int)g_ascii_strtoll(name, NULL, 10) : 0;
}

const char *const *rr_crate_types(void)
{
    static const char *const types[] = {"bin",    "lib",       "rlib",       "dylib",
                                        "cdylib", "staticlib", "proc-macro", NULL};
    return types;
}

/* year | year? ".." year?, where a range stands for its start. */
static const char *apply_edition(const Directive *directive)
{
    const char *value = directive->value;
    g_autofree char *year = g_strndup(value, strcspn(value, "." BLANKS));
    directive->build->edition = rr_edition_named(g_str_has_prefix(value, "..") ? "2015" : year);
    return directive->build->edition ? NULL : "unknown edition; use 2015, 2018, 2021 or 2024";
}

static const char *add_auxiliary(const Directive *directive, const char *name, const char *file)
{
    if (!*file)
        return "it names no file";
    RrAuxiliary *auxiliary = VF_NEW(directive->arena, RrAuxiliary);
    *auxiliary = (RrAuxiliary){vf_arena_printf(directive->arena, "auxiliary/%s", file), name,
                               directive->text};
    rr_need_more(directive, &directive->build->auxiliaries, auxiliary);
    return NULL;
}

static const char *apply_aux_build(const Directive *directive)
{
    return add_auxiliary(directive, NULL, directive->value);
}

static const char *apply_aux_crate(const Directive *directive)
{
    const char *value = directive->value;
    size_t length = strspn(value, NAME_CHARACTERS);
    if (!length || value[length] != '=')
        return "only NAME=FILE is supported";
    return add_auxiliary(directive, vf_arena_strndup(directive->arena, value, length),
                         value + length + 1);
}

static const char *refuse_proc_macro(const Directive *directive G_GNUC_UNUSED)
{
    return "a fixture's code is never run";
}

static const char *apply_variable(const Directive *directive)
{
    const char *value = directive->value;
    g_autofree char *name = g_strndup(value, strspn(value, NAME_CHARACTERS));
    const char *rest = value + strlen(name);
    bool sets = g_str_equal(directive->name, "rustc-env");
    if (!*name || (*rest && !(sets && *rest == '=')))
        return "it names no variable";
    if (g_str_equal(name, "RUST_BACKTRACE"))
        return NULL;
    if (vf_is_one_of(name, RESERVED_VARIABLES))
        return "that variable would steer the compiler";
    rr_need_more(directive, &directive->build->environment,
                 sets && !*rest ? vf_arena_printf(directive->arena, "%s=", name) : value);
    return NULL;
}

static const struct {
    const char *names;
    const char *(*apply)(const Directive *directive);
} HANDLERS[] = {
    {"edition ", apply_edition},        {"compile-flags ", rr_apply_flags},
    {"aux-build ", apply_aux_build},    {"aux-crate ", apply_aux_crate},
    {"proc-macro ", refuse_proc_macro}, {"rustc-env unset-rustc-env ", apply_variable},
    {"ignore-* ", rr_apply_ignore},     {"only-* ", rr_apply_only},
    {"needs-* ", rr_apply_needs},
};

static const char *apply(const Directive *directive)
{
    if (vf_is_one_of(directive->name, INERT))
        return NULL;
    if (strstr(directive->value, "{{"))
        return "compiletest's variables are not supported";
    for (size_t i = 0; i < G_N_ELEMENTS(HANDLERS); i++)
        if (vf_is_one_of(directive->name, HANDLERS[i].names))
            return HANDLERS[i].apply(directive);
    return "unknown directive";
}

static bool names_revision(const char *list, const char *revision)
{
    g_auto(GStrv) names = g_strsplit_set(list, "," BLANKS, -1);
    return revision && g_strv_contains((const char *const *)names, revision);
}

/* Reads the next directive that holds in the build's revision. */
static bool next_directive(Directive *directive, VfDirectiveReader *reader)
{
    VfDirective found;
    while (vf_directive_next(reader, &found)) {
        if (found.revisions && !names_revision(found.revisions, directive->build->revision))
            continue;

        directive->text = found.text;
        directive->name = found.name;
        directive->value = found.value ? found.value : "";
        return true;
    }
    return false;
}

static void skip(const Directive *directive, const char *why)
{
    if (why && !directive->build->skip)
        directive->build->skip =
            vf_arena_printf(directive->arena, "//@ %s: %s", directive->text, why);
}

static const char *cfg_name(VfArena *arena, const char *revision)
{
    g_autofree char *name = g_ascii_strdown(revision, -1);
    return vf_arena_strdup(arena, g_strdelimit(name, "-", '_'));
}

RrBuild *rr_build_read(VfArena *arena, const char *source, const char *revision)
{
    RrBuild *build = VF_NEW(arena, RrBuild);
    build->revision = revision;
    if (revision)
        vf_list_push(arena, &build->cfg_names, cfg_name(arena, revision));
    VfDirectiveReader reader = {.arena = arena, .rest = source};
    for (Directive directive = {arena, build}; next_directive(&directive, &reader);)
        skip(&directive, apply(&directive));
    return build;
}

static const char *add_revisions(const Directive *directive, VfList *revisions)
{
    g_auto(GStrv) words = g_strsplit_set(directive->value, BLANKS, -1);
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        if (g_ascii_isdigit(**word) || (*word)[strspn(*word, NAME_CHARACTERS "-")])
            return "a revision's name must be an identifier";
        for (guint i = 0; i < revisions->len; i++)
            if (g_str_equal(revisions->at[i], *word))
                return "a revision is named twice";
        if (revisions->len == RR_REVISION_LIMIT)
            return "too many revisions";
        vf_list_push(directive->arena, revisions, vf_arena_strdup(directive->arena, *word));
    }
    return NULL;
}

VfList rr_builds_read(VfArena *arena, const char *source)
{
    RrBuild *whole = VF_NEW(arena, RrBuild);
    VfList revisions = {0}, builds = {0};
    VfDirectiveReader reader = {.arena = arena, .rest = source};
    for (Directive directive = {arena, whole}; next_directive(&directive, &reader);)
        if (g_str_equal(directive.name, "revisions"))
            skip(&directive, add_revisions(&directive, &revisions));
    if (whole->skip || revisions.len == 0)
        vf_list_push(arena, &builds, whole->skip ? whole : rr_build_read(arena, source, NULL));
    for (guint i = 0; !whole->skip && i < revisions.len; i++)
        vf_list_push(arena, &builds, rr_build_read(arena, source, revisions.at[i]));
    return builds;
}
