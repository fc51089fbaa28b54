/* The `cases` key: a regex and its named groups. */
#include "cases.h"
#include "variables.h"

#include <string.h>

enum {
    MAX_MESSAGE_SIZE = 256,
    NUMBER_SIZE = 2, /* in PCRE2's table of names */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pcre2_compile_context, pcre2_compile_context_free)

bool vf_fail_pcre2(GError **error, int code)
{
    PCRE2_UCHAR message[MAX_MESSAGE_SIZE];
    pcre2_get_error_message(code, message, sizeof message);
    return vf_fail(error, "%s", (const char *)message);
}

pcre2_code *vf_case_pattern_compile(const char *text, bool reads_utf8, GError **error)
{
    uint32_t options = PCRE2_MULTILINE | PCRE2_DUPNAMES | PCRE2_NEVER_BACKSLASH_C;
    options |= reads_utf8 ? PCRE2_UTF | PCRE2_UCP : PCRE2_NEVER_UTF;

    g_autoptr(pcre2_compile_context) context = pcre2_compile_context_create(NULL);
    pcre2_set_newline(context, PCRE2_NEWLINE_LF);

    int failure;
    size_t offset;
    pcre2_code *regex =
        pcre2_compile((PCRE2_SPTR)text, strlen(text), options, &failure, &offset, context);
    if (!regex) {
        vf_fail_pcre2(error, failure);
        g_prefix_error(error, "after %zu of its bytes: ", offset);
    }
    return regex;
}

CaseGroup *vf_case_pattern_group(const VfCasePattern *pattern, const char *name)
{
    for (guint i = 0; i < pattern->groups.len; i++) {
        CaseGroup *group = pattern->groups.at[i];
        if (g_str_equal(group->name, name))
            return group;
    }
    return NULL;
}

static CaseGroup *find_or_add_group(VfArena *arena, VfCasePattern *pattern, const char *name)
{
    CaseGroup *group = vf_case_pattern_group(pattern, name);
    if (group)
        return group;

    group = VF_NEW(arena, CaseGroup);
    group->name = vf_arena_strdup(arena, name);
    vf_list_push(arena, &pattern->groups, group);
    return group;
}

/* PCRE2's table is sorted by name. Each entry is a big-endian number, and then the name. */
static void add_named_groups(VfArena *arena, VfCasePattern *pattern, const pcre2_code *regex)
{
    uint32_t count;
    uint32_t entry_size;
    PCRE2_SPTR entry;
    pcre2_pattern_info(regex, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(regex, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
    pcre2_pattern_info(regex, PCRE2_INFO_NAMETABLE, &entry);

    for (uint32_t i = 0; i < count; i++, entry += entry_size) {
        guint number = entry[0] << CHAR_BIT | entry[1];
        CaseGroup *group = find_or_add_group(arena, pattern, (const char *)entry + NUMBER_SIZE);
        vf_list_push(arena, &group->numbers, GUINT_TO_POINTER(number));
    }
}

VfCasePattern *vf_case_pattern_parse(VfArena *arena, const char *text, GError **error)
{
    if (!*text || !g_utf8_validate(text, -1, NULL)) {
        vf_fail(error, "'cases' needs a pattern, in UTF-8");
        return NULL;
    }

    g_autoptr(pcre2_code) regex = vf_case_pattern_compile(text, /*reads_utf8=*/true, error);
    if (!regex) {
        g_prefix_error(error, "the pattern of 'cases' is invalid ");
        return NULL;
    }

    VfCasePattern *pattern = VF_NEW(arena, VfCasePattern);
    pattern->text = text;
    CaseGroup *input = find_or_add_group(arena, pattern, VF_CASE_INPUT);
    add_named_groups(arena, pattern, regex);

    pattern->has_input = input->numbers.len > 0;
    if (!pattern->has_input)
        vf_list_push(arena, &input->numbers, GUINT_TO_POINTER(0));
    return pattern;
}

static bool fail_for_unknown_group(const VfCasePattern *pattern, const char *name, GError **error)
{
    if (!pattern)
        return vf_fail(error, "{case:%s} needs 'cases' in [suite]", name);

    g_autofree const char **names = g_new0(const char *, pattern->groups.len + 1);
    for (guint i = 0; i < pattern->groups.len; i++)
        names[i] = ((const CaseGroup *)pattern->groups.at[i])->name;
    return vf_fail(error, "the pattern of 'cases' has no group '%s'; did you mean '%s'?", name,
                   vf_text_nearest(name, names));
}

static bool note_expected(CaseGroup *group, const char *value, VariableUse use, GError **error)
{
    size_t quotes = strchr("\"'", *value) ? 2 : 0;
    if (use.length + quotes != strlen(value))
        return vf_fail(error, "in 'expected', {case:%s} must stand alone", group->name);

    /* These two make the case what it is, even if a side is to print them. */
    group->is_expected =
        !g_str_equal(group->name, VF_CASE_INPUT) && !g_str_equal(group->name, VF_CASE_NAME);
    return true;
}

bool vf_note_case_variables(VfCasePattern *pattern, const char *key, const char *value,
                            GError **error)
{
    for (const char *at = strstr(value, VF_VAR_CASE); at; at = strstr(at + 1, VF_VAR_CASE)) {
        VariableUse use = vf_variable_at(at);
        bool is_for_shell = at > value && at[-1] == '$';
        if (!use.variable || is_for_shell)
            continue;

        g_autofree char *name =
            g_strndup(at + strlen(VF_VAR_CASE), use.length - strlen(VF_VAR_CASE "}"));
        CaseGroup *group = pattern ? vf_case_pattern_group(pattern, name) : NULL;
        if (!group)
            return fail_for_unknown_group(pattern, name, error);
        if (g_str_equal(key, "expected"))
            return note_expected(group, value, use, error);
    }
    return true;
}
