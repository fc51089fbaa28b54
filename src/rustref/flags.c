/* `compile-flags`. Only listed flags reach rustc, each joined to its value, so that a fixture can't
 * name a file to write, a program to run or an `@file` of more flags. */
#include "compiletest.h"

#include <string.h>

/* False if we can't honour the value. */
typedef bool Take(const Directive *directive, const char *flag, const char *value);

static bool pass_on(const Directive *directive, const char *flag, const char *value)
{
    const char *joint = flag[1] == '-' ? "=" : "";
    rr_need_more(directive, &directive->build->flags,
                 vf_arena_printf(directive->arena, "%s%s%s", flag, joint, value));
    return true;
}

static bool drop(const Directive *directive G_GNUC_UNUSED, const char *flag G_GNUC_UNUSED,
                 const char *value G_GNUC_UNUSED)
{
    return true;
}

static bool is_identifier(const char *text)
{
    return *text && !g_ascii_isdigit(*text) &&
           !text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")];
}

static bool take_cfg(const Directive *directive, const char *flag, const char *value)
{
    if (!is_identifier(value))
        return pass_on(directive, flag, value);
    vf_list_push(directive->arena, &directive->build->cfg_names, value);
    return true;
}

static bool take_edition(const Directive *directive, const char *flag G_GNUC_UNUSED,
                         const char *value)
{
    directive->build->edition = rr_edition_named(value);
    return directive->build->edition != 0;
}

static bool take_crate_type(const Directive *directive, const char *flag G_GNUC_UNUSED,
                            const char *value)
{
    bool is_first = !directive->build->crate_type;
    directive->build->crate_type = value;
    return is_first && g_strv_contains(rr_crate_types(), value);
}

static bool take_extern(const Directive *directive, const char *flag, const char *value)
{
    return is_identifier(value) && pass_on(directive, flag, value);
}

static bool take_codegen(const Directive *directive, const char *flag, const char *value)
{
    /* The first change a `cfg` or a lint. The others act only after the check. */
    static const char seen[] = "debug-assertions opt-level overflow-checks panic target-feature ";
    static const char unseen[] =
        "codegen-units debuginfo embed-bitcode force-frame-pointers force-unwind-tables link-arg "
        "link-args link-dead-code llvm-args lto no-prepopulate-passes prefer-dynamic rpath "
        "save-temps split-debuginfo strip symbol-mangling-version ";
    g_autofree char *name = g_strdelimit(g_strndup(value, strcspn(value, "=")), "_", '-');
    return vf_is_one_of(name, seen) ? pass_on(directive, flag, value) : vf_is_one_of(name, unseen);
}

/* A released rustc takes no -Z flag. These few change only the wording of messages. */
static bool take_unstable(const Directive *directive G_GNUC_UNUSED, const char *flag G_GNUC_UNUSED,
                          const char *value)
{
    return vf_is_one_of(value,
                        "deduplicate-diagnostics=yes ui-testing* write-long-types-to-disk* ");
}

static const struct {
    const char *names;
    Take *take;
} FLAGS[] = {
    {"-A -D -F -W --allow --cap-lints --check-cfg --deny --forbid --force-warn --warn ", pass_on},
    {"--color --diagnostic-width --error-format --json ", drop},
    {"--cfg ", take_cfg},
    {"--edition ", take_edition},
    {"--crate-type ", take_crate_type},
    {"--extern ", take_extern},
    {"-C --codegen ", take_codegen},
    {"-Z ", take_unstable},
};

/* Blanks part words, and text in single quotes is a word of its own. */
static VfList split_words(VfArena *arena, const char *text)
{
    VfList words = {0};
    while (*(text += strspn(text, " \t"))) {
        bool is_quoted = *text == '\'';
        text += is_quoted;
        size_t length = strcspn(text, is_quoted ? "'" : "' \t");
        vf_list_push(arena, &words, vf_arena_strndup(arena, text, length));
        text += length + (is_quoted && text[length]);
    }
    return words;
}

/* flag = "-" letter value | "--" name "=" value, where the value may be the next word instead. */
static bool take_flag(const Directive *directive, VfList words, guint *at)
{
    const char *word = words.at[*at];
    if (g_str_equal(word, "-O"))
        return pass_on(directive, word, "");
    if (g_str_equal(word, "-g"))
        return true;
    bool is_long = g_str_has_prefix(word, "--");
    g_autofree char *flag = g_strndup(word, is_long ? strcspn(word, "=") : 2);
    const char *rest = word + strlen(flag);
    for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++) {
        if (!vf_is_one_of(flag, FLAGS[i].names) || (!*rest && *at + 1 == words.len))
            continue;
        const char *value = *rest ? rest + is_long : words.at[++*at];
        return *value && FLAGS[i].take(directive, flag, value);
    }
    return false;
}

const char *rr_apply_flags(const Directive *directive)
{
    VfList words = split_words(directive->arena, directive->value);
    for (guint i = 0; i < words.len; i++) {
        guint first = i;
        if (!take_flag(directive, words, &i))
            return vf_arena_printf(directive->arena, "%s%s%s is not supported",
                                   (char *)words.at[first], i > first ? " " : "",
                                   i > first ? (char *)words.at[i] : "");
    }
    return NULL;
}
