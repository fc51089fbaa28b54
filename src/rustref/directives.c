/* Applies compiletest's directives to a build. A directive that we don't know might change the
 * program, so it makes the build a skip. */
#include "compiletest.h"
#include "verdictfs/rustref/crates.h"

#include <string.h>

/* These concern linking, running, expected output or other tools. */
static const char IGNORED_DIRECTIVES[] =
    "assembly-output build-aux-docs build-pass check-fail check-pass check-run-results "
    "check-stdout check-test-line-numbers-match compare-output-by-lines doc-flags "
    "dont-check-compiler-stderr dont-check-compiler-stdout dont-check-failure-status "
    "dont-require-annotations error-pattern exact-llvm-major-version exec-env failure-status "
    "filecheck-flags forbid-output force-host ignore-llvm-version ignore-pass ignore-tidy-* "
    "incremental known-bug max-llvm-major-version min-llvm-version min-system-llvm-version "
    "needs-llvm-components normalize-stderr* normalize-stdout* "
    "pp-exact pretty-compare-only pretty-expanded pretty-mode reference regex-error-pattern "
    "revisions run-crash run-fail run-fail-or-crash run-flags run-rustfix "
    "rustfix-only-machine-applicable should-fail should-ice stderr-per-bitwidth unset-exec-env "
    "unused-revision-names ";

/* compiletest would pass over one of these that has no colon, and test something else. */
static const char DIRECTIVES_WITH_VALUES[] =
    "aux-build aux-crate compile-flags edition error-pattern exec-env failure-status forbid-output "
    "ignore-backends needs-backends proc-macro regex-error-pattern revisions run-flags rustc-env "
    "unset-exec-env unset-rustc-env ";

/* A fixture may not set these. They control rustc, the dynamic loader or a wrapper's shell, and
 * some name a file to write. */
static const char RESERVED_VARIABLES[] =
    "RUST* LD_* LLVM_* MALLOC_* _RJEM_* GLIBC_* GCONV_* BASH* ENV SHELLOPTS PS4 PATH HOME TMP* "
    "CARGO_HOME CARGO_MAKEFLAGS MAKEFLAGS MFLAGS ";

void rr_add_to_build(const Directive *directive, VfList *list, const void *item)
{
    vf_list_push(directive->arena, list, item);
    if (!directive->build->needs_more)
        directive->build->needs_more = directive->text;
}

int rr_edition_named(const char *name)
{
    if (!vf_is_one_of(name, "2015 2018 2021 2024 "))
        return 0;
    return (int)g_ascii_strtoll(name, NULL, 10);
}

const char *const *rr_crate_types(void)
{
    static const char *const types[] = {"bin",    "lib",       "rlib",       "dylib",
                                        "cdylib", "staticlib", "proc-macro", NULL};
    return types;
}

/* edition = year | year? ".." year?
 *
 * A range stands for its first edition. */
static const char *apply_edition(const Directive *directive)
{
    const char *value = directive->value;
    if (g_str_has_prefix(value, ".."))
        value = "2015";

    g_autofree char *year = g_strndup(value, strcspn(value, "." BLANKS));
    directive->build->edition = rr_edition_named(year);
    if (!directive->build->edition)
        return "unknown edition; use 2015, 2018, 2021 or 2024";
    return NULL;
}

static const char *add_auxiliary(const Directive *directive, const char *extern_name,
                                 const char *file)
{
    if (!*file)
        return "it names no file";

    RrAuxiliary *auxiliary = VF_NEW(directive->arena, RrAuxiliary);
    *auxiliary = (RrAuxiliary){
        .file = vf_arena_printf(directive->arena, "auxiliary/%s", file),
        .extern_name = extern_name,
        .directive = directive->text,
        .is_proc_macro = g_str_equal(directive->name, "proc-macro"),
    };
    rr_add_to_build(directive, &directive->build->auxiliaries, auxiliary);
    return NULL;
}

static const char *apply_aux_build(const Directive *directive)
{
    return add_auxiliary(directive, NULL, directive->value);
}

static const char *apply_aux_crate(const Directive *directive)
{
    const char *value = directive->value;
    size_t name_length = strspn(value, IDENTIFIER_CHARACTERS);
    if (name_length == 0 || value[name_length] != '=')
        return "only NAME=FILE is supported";

    const char *extern_name = vf_arena_strndup(directive->arena, value, name_length);
    const char *file = value + name_length + 1;
    return add_auxiliary(directive, extern_name, file);
}

/* The macro's crate is in the extern prelude, under the name of its file. */
static const char *apply_proc_macro(const Directive *directive)
{
    if (!directive->mode.run_build_code)
        return "a procedural macro runs only under --run-build-code";

    const char *name = rr_crate_name_of_file(directive->arena, directive->value);
    return add_auxiliary(directive, name, directive->value);
}

static const char *apply_build_fail(const Directive *directive)
{
    directive->build->is_full_build = true;
    return NULL;
}

static const char *apply_run_pass(const Directive *directive)
{
    directive->build->is_run_pass = true;
    return NULL;
}

static const char *apply_no_prefer_dynamic(const Directive *directive)
{
    directive->build->links_statically = true;
    return NULL;
}

static const char *apply_no_auto_check_cfg(const Directive *directive)
{
    directive->build->has_own_check_cfg = true;
    return NULL;
}

/* `rustc-env: NAME=VALUE`, `rustc-env: NAME` for an empty value, or `unset-rustc-env: NAME`. */
static const char *apply_env(const Directive *directive)
{
    const char *entry = directive->value;
    g_autofree char *name = g_strndup(entry, strspn(entry, IDENTIFIER_CHARACTERS));
    const char *after_name = entry + strlen(name);
    bool is_setting = g_str_equal(directive->name, "rustc-env");
    bool has_value = is_setting && *after_name == '=';
    if (!*name || (*after_name && !has_value))
        return "it names no variable";

    /* It changes only what rustc prints when it crashes. */
    if (g_str_equal(name, "RUST_BACKTRACE"))
        return NULL;
    if (vf_is_one_of(name, RESERVED_VARIABLES))
        return "that variable would steer the compiler";

    if (is_setting && !has_value)
        entry = vf_arena_printf(directive->arena, "%s=", name);
    rr_add_to_build(directive, &directive->build->environment, entry);
    return NULL;
}

static const struct {
    const char *names;
    const char *(*apply)(const Directive *directive);
} HANDLERS[] = {
    {.names = "edition ", .apply = apply_edition},
    {.names = "compile-flags ", .apply = rr_apply_flags},
    {.names = "aux-build ", .apply = apply_aux_build},
    {.names = "aux-crate ", .apply = apply_aux_crate},
    {.names = "proc-macro ", .apply = apply_proc_macro},
    {.names = "build-fail ", .apply = apply_build_fail},
    {.names = "run-pass ", .apply = apply_run_pass},
    {.names = "no-prefer-dynamic ", .apply = apply_no_prefer_dynamic},
    {.names = "no-auto-check-cfg ", .apply = apply_no_auto_check_cfg},
    {.names = "rustc-env unset-rustc-env ", .apply = apply_env},
    {.names = "ignore-* ", .apply = rr_apply_ignore},
    {.names = "only-* ", .apply = rr_apply_only},
    {.names = "needs-* ", .apply = rr_apply_needs},
};

/* Returns NULL, or the reason why the build must be skipped. */
static const char *apply_directive(const Directive *directive)
{
    if (!directive->has_colon && vf_is_one_of(directive->name, DIRECTIVES_WITH_VALUES))
        return "it needs a colon after its name";
    if (vf_is_one_of(directive->name, IGNORED_DIRECTIVES))
        return NULL;
    if (directive->mode.debugger && rr_is_debugger_directive(directive->name))
        return rr_apply_debugger_directive(directive);
    if (strstr(directive->value, "{{"))
        return "compiletest's variables are not supported";

    for (size_t i = 0; i < G_N_ELEMENTS(HANDLERS); i++)
        if (vf_is_one_of(directive->name, HANDLERS[i].names))
            return HANDLERS[i].apply(directive);
    return "unknown directive";
}

static bool names_revision(const char *list, const char *revision)
{
    if (!revision)
        return false;

    g_auto(GStrv) names = g_strsplit_set(list, "," BLANKS, -1);
    return g_strv_contains((const char *const *)names, revision);
}

/* Reads the next directive that applies to the build's revision. */
static bool next_directive(Directive *directive, VfDirectiveReader *reader)
{
    VfDirective found;
    while (vf_directive_next(reader, &found)) {
        if (found.revisions && !names_revision(found.revisions, directive->build->revision))
            continue;

        directive->text = found.text;
        directive->name = found.name;
        directive->has_colon = found.value != NULL;
        directive->value = found.value ? found.value : "";
        directive->line = found.line;
        directive->column = found.column;
        return true;
    }
    return false;
}

/* Makes the build a skip if `reason` is not NULL. The first reason is the one that stays. */
static void record_skip(const Directive *directive, const char *reason)
{
    RrBuild *build = directive->build;
    if (reason && !build->skip)
        build->skip = vf_arena_printf(directive->arena, "//@ %s: %s", directive->text, reason);
}

const char *rr_cfg_name_of_revision(VfArena *arena, const char *revision)
{
    g_autofree char *name = g_ascii_strdown(revision, -1);
    g_strdelimit(name, "-", '_');
    return vf_arena_strdup(arena, name);
}

RrBuild *rr_build_read(VfArena *arena, const char *source, const char *revision, RrMode mode)
{
    RrBuild *build = VF_NEW(arena, RrBuild);
    build->revision = revision;
    if (revision)
        vf_list_push(arena, &build->cfg_names, rr_cfg_name_of_revision(arena, revision));

    VfDirectiveReader reader = {.arena = arena, .rest = source};
    Directive directive = {.arena = arena, .build = build, .mode = mode, .source = source};
    while (next_directive(&directive, &reader))
        record_skip(&directive, apply_directive(&directive));
    return build;
}

/* NULL if `name` can join the revisions, or else the reason why it can't. */
static const char *check_revision(VfList revisions, const char *name)
{
    if (g_ascii_isdigit(*name) || strspn(name, IDENTIFIER_CHARACTERS "-") != strlen(name))
        return "a revision's name must be an identifier";

    for (guint i = 0; i < revisions.len; i++)
        if (g_str_equal(revisions.at[i], name))
            return "a revision is named twice";

    if (revisions.len == RR_MAX_REVISIONS)
        return "too many revisions";
    return NULL;
}

static const char *add_revisions(const Directive *directive, VfList *revisions)
{
    g_auto(GStrv) words = g_strsplit_set(directive->value, BLANKS, -1);
    for (size_t i = 0; words[i]; i++) {
        const char *name = words[i];
        if (!*name)
            continue;

        const char *problem = check_revision(*revisions, name);
        if (problem)
            return problem;
        vf_list_push(directive->arena, revisions, vf_arena_strdup(directive->arena, name));
    }
    return NULL;
}

/* A fault in a `revisions` line makes `whole_file` a skip. */
static VfList read_revisions(VfArena *arena, const char *source, RrBuild *whole_file)
{
    VfList revisions = {0};
    VfDirectiveReader reader = {.arena = arena, .rest = source};
    Directive directive = {.arena = arena, .build = whole_file};
    while (next_directive(&directive, &reader))
        if (g_str_equal(directive.name, "revisions"))
            record_skip(&directive, add_revisions(&directive, &revisions));
    return revisions;
}

VfList rr_builds_read(VfArena *arena, const char *source, RrMode mode)
{
    RrBuild *whole_file = VF_NEW(arena, RrBuild);
    VfList revisions = read_revisions(arena, source, whole_file);

    VfList builds = {0};
    if (whole_file->skip) {
        vf_list_push(arena, &builds, whole_file);
    } else if (revisions.len == 0) {
        vf_list_push(arena, &builds, rr_build_read(arena, source, NULL, mode));
    } else {
        for (guint i = 0; i < revisions.len; i++)
            vf_list_push(arena, &builds, rr_build_read(arena, source, revisions.at[i], mode));
    }

    if (mode.compiletest) {
        for (guint i = 0; i < builds.len; i++)
            rr_add_harness_flags(arena, builds.at[i], revisions);
    }
    return builds;
}
