/* `compile-flags`. Only listed flags reach rustc, each joined to its value, so that a fixture can't
 * name a file to write, a program to run or an `@file` of more flags. */
#include "compiletest.h"

#include <string.h>

/* The -C options that change a `cfg` or a lint, and so what rustc says about the program. */
static const char RELEVANT_CODEGEN_OPTIONS[] =
    "debug-assertions opt-level overflow-checks panic target-feature ";

/* The -C options that act only after type checking. */
static const char IGNORED_CODEGEN_OPTIONS[] =
    "codegen-units debuginfo embed-bitcode force-frame-pointers force-unwind-tables link-arg "
    "link-args link-dead-code llvm-args lto no-prepopulate-passes prefer-dynamic rpath "
    "save-temps split-debuginfo strip symbol-mangling-version ";

/* A released rustc takes no -Z option. These few change only the wording of messages. */
static const char IGNORED_UNSTABLE_OPTIONS[] =
    "deduplicate-diagnostics=yes ui-testing* write-long-types-to-disk* ";

/* Returns false if we can't honour the value. */
typedef bool FlagHandler(const Directive *directive, const char *flag, const char *value);

static bool is_long_flag(const char *word)
{
    return g_str_has_prefix(word, "--");
}

static bool add_word(const Directive *directive, const char *word)
{
    rr_add_to_build(directive, &directive->build->flags, word);
    return true;
}

static bool pass_to_rustc(const Directive *directive, const char *flag, const char *value)
{
    const char *separator = is_long_flag(flag) ? "=" : "";
    const char *word = vf_arena_printf(directive->arena, "%s%s%s", flag, separator, value);
    return add_word(directive, word);
}

static bool ignore_flag(const Directive *directive G_GNUC_UNUSED, const char *flag G_GNUC_UNUSED,
                        const char *value G_GNUC_UNUSED)
{
    return true;
}

static bool is_identifier(const char *text)
{
    if (!*text || g_ascii_isdigit(*text))
        return false;
    return strspn(text, IDENTIFIER_CHARACTERS) == strlen(text);
}

static bool handle_cfg(const Directive *directive, const char *flag, const char *value)
{
    if (!is_identifier(value))
        return pass_to_rustc(directive, flag, value);

    vf_list_push(directive->arena, &directive->build->cfg_names, value);
    return true;
}

void rr_build_add_cfg(VfArena *arena, RrBuild *build, const char *spec)
{
    Directive directive = {
        .arena = arena,
        .build = build,
        .text = vf_arena_printf(arena, "compile-flags: --cfg '%s'", spec),
    };
    handle_cfg(&directive, "--cfg", spec);
}

bool rr_is_lint_level(const char *name)
{
    return !strchr(name, ' ') && vf_is_one_of(name, "allow warn deny forbid ");
}

static bool handle_cap_lints(const Directive *directive, const char *flag G_GNUC_UNUSED,
                             const char *value)
{
    directive->build->cap_lints = value;
    return rr_is_lint_level(value);
}

static bool handle_crate_name(const Directive *directive, const char *flag G_GNUC_UNUSED,
                              const char *value)
{
    directive->build->crate_name = value;
    return is_identifier(value);
}

/* Only this machine's standard library is at hand. A name with a dot or a slash would be a file. */
static bool handle_target(const Directive *directive, const char *flag, const char *value)
{
    if (rr_is_host_target(value))
        return true;
    if (!strstr(directive->source, "#![no_core]"))
        return false;
    if (strchr(value, '/') || g_str_has_suffix(value, ".json"))
        return false;
    return pass_to_rustc(directive, flag, value);
}

/* No output is kept, but asking for code makes rustc find the errors of a full build. */
static bool handle_emit(const Directive *directive, const char *flag G_GNUC_UNUSED,
                        const char *value)
{
    if (g_str_equal(value, "metadata"))
        return true;

    directive->build->is_full_build = true;
    return vf_is_one_of(value, "asm link llvm-bc llvm-ir mir obj ");
}

static bool handle_edition(const Directive *directive, const char *flag G_GNUC_UNUSED,
                           const char *value)
{
    directive->build->edition = rr_edition_named(value);
    return directive->build->edition != 0;
}

static bool handle_crate_type(const Directive *directive, const char *flag G_GNUC_UNUSED,
                              const char *value)
{
    bool is_first = !directive->build->crate_type;
    directive->build->crate_type = value;
    return is_first && g_strv_contains(rr_crate_types(), value);
}

/* `--extern NAME=PATH` would name a file. */
static bool handle_extern(const Directive *directive, const char *flag, const char *value)
{
    if (!is_identifier(value))
        return false;
    return pass_to_rustc(directive, flag, value);
}

/* rustc takes `opt_level` for `opt-level`. */
static char *option_name(const char *value)
{
    return g_strdelimit(g_strndup(value, strcspn(value, "=")), "_", '-');
}

static bool use_option(const Directive *directive, const char *flag, const char *value,
                       OptionUse use)
{
    if (use == OPTION_PASSED)
        return pass_to_rustc(directive, flag, value);
    return use == OPTION_IGNORED;
}

static bool handle_codegen(const Directive *directive, const char *flag, const char *value)
{
    g_autofree char *option = option_name(value);
    OptionUse rare_use = rr_rare_codegen_option_use(option);
    if (directive->mode.compiletest && rare_use != OPTION_UNKNOWN)
        return use_option(directive, flag, value, rare_use);

    if (vf_is_one_of(option, RELEVANT_CODEGEN_OPTIONS))
        return pass_to_rustc(directive, flag, value);
    return vf_is_one_of(option, IGNORED_CODEGEN_OPTIONS);
}

static bool handle_unstable(const Directive *directive, const char *flag, const char *value)
{
    if (!directive->mode.compiletest)
        return vf_is_one_of(value, IGNORED_UNSTABLE_OPTIONS);

    g_autofree char *option = option_name(value);
    return use_option(directive, flag, value, rr_unstable_option_use(option));
}

/* Each of these takes a value. */
static const struct {
    const char *names;
    FlagHandler *handle;
    bool needs_compiletest;
} FLAGS[] = {
    {.names = "-A -D -F -W --allow --deny --forbid --force-warn --warn ", .handle = pass_to_rustc},
    {.names = "--check-cfg ", .handle = pass_to_rustc},
    {.names = "--cap-lints ", .handle = handle_cap_lints},
    {.names = "--color --diagnostic-width --error-format --json ", .handle = ignore_flag},
    {.names = "--cfg ", .handle = handle_cfg},
    {.names = "--edition ", .handle = handle_edition},
    {.names = "--crate-type ", .handle = handle_crate_type},
    {.names = "--extern ", .handle = handle_extern},
    {.names = "-C --codegen ", .handle = handle_codegen},
    {.names = "-Z ", .handle = handle_unstable},
    {.names = "--crate-name ", .handle = handle_crate_name, .needs_compiletest = true},
    {.names = "--emit ", .handle = handle_emit, .needs_compiletest = true},
    {.names = "--target ", .handle = handle_target, .needs_compiletest = true},
};

static FlagHandler *find_handler(const char *flag, RrMode mode)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++) {
        if (FLAGS[i].needs_compiletest && !mode.compiletest)
            continue;
        if (vf_is_one_of(flag, FLAGS[i].names))
            return FLAGS[i].handle;
    }
    return NULL;
}

/* Blanks separate words, and text in single quotes is a word of its own. */
static VfList split_words(VfArena *arena, const char *text)
{
    VfList words = {0};
    text += strspn(text, BLANKS);
    while (*text) {
        bool is_quoted = *text == '\'';
        if (is_quoted)
            text++;

        size_t length = strcspn(text, is_quoted ? "'" : "'" BLANKS);
        vf_list_push(arena, &words, vf_arena_strndup(arena, text, length));
        text += length;

        if (is_quoted && *text == '\'')
            text++;
        text += strspn(text, BLANKS);
    }
    return words;
}

/* flag = "-" letter value | "--" name "=" value
 *
 * The value may be the next word instead, and then `*index` moves on to that. Returns false if the
 * flag is not supported. */
static bool apply_flag(const Directive *directive, VfList words, guint *index)
{
    const char *word = words.at[*index];
    if (g_str_equal(word, "-O"))
        return add_word(directive, word);
    if (g_str_equal(word, "--test") && directive->mode.compiletest)
        return add_word(directive, word);
    if (g_str_equal(word, "-g"))
        return true;

    size_t flag_length = is_long_flag(word) ? strcspn(word, "=") : strlen("-C");
    g_autofree char *flag = g_strndup(word, flag_length);
    FlagHandler *handle = find_handler(flag, directive->mode);
    if (!handle)
        return false;

    const char *value = word + strlen(flag);
    if (!*value && *index + 1 < words.len) {
        (*index)++;
        value = words.at[*index];
    } else if (is_long_flag(word) && *value == '=') {
        value++;
    }

    if (!*value)
        return false;
    return handle(directive, flag, value);
}

const char *rr_apply_flags(const Directive *directive)
{
    VfArena *arena = directive->arena;
    VfList words = split_words(arena, directive->value);

    if (directive->mode.debugger) {
        for (guint i = 0; i < words.len; i++)
            add_word(directive, words.at[i]);
        return NULL;
    }

    for (guint i = 0; i < words.len; i++) {
        guint first = i;
        bool is_supported = apply_flag(directive, words, &i);
        if (is_supported)
            continue;

        const char *shown = words.at[first];
        if (i > first)
            shown = vf_arena_printf(arena, "%s %s", shown, (const char *)words.at[i]);
        return vf_arena_printf(arena, "%s is not supported", shown);
    }
    return NULL;
}
