/* The `cases` key: a regex and its named groups. */
#include "cases.h"
#include "variables.h"

#include <string.h>

/* (?<NAME>, (?P<NAME> or (?'NAME' */
#define GROUP_OPENING "\\(\\?P?[<'](\\w+)[>']"

enum {
    NO_SUCH_GROUP = -1
};

GRegex *vf_case_pattern_compile(const char *text, bool reads_utf8, GError **error)
{
    /* By default, a form feed or U+2028 would end a line too. */
    GRegexCompileFlags flags = G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF | G_REGEX_DUPNAMES;
    if (!reads_utf8)
        flags |= G_REGEX_RAW;
    return g_regex_new(text, flags, G_REGEX_MATCH_NEWLINE_LF, error);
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

static void add_group(VfArena *arena, VfCasePattern *pattern, const char *name)
{
    if (vf_case_pattern_group(pattern, name))
        return;

    CaseGroup *group = VF_NEW(arena, CaseGroup);
    group->name = vf_arena_strdup(arena, name);
    vf_list_push(arena, &pattern->groups, group);
}

/* GRegex doesn't list the names, but it tells which of those in the text are groups. */
static void add_named_groups(VfArena *arena, VfCasePattern *pattern, const GRegex *regex)
{
    g_autoptr(GRegex) opening = g_regex_new(GROUP_OPENING, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(opening, pattern->text, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (g_regex_get_string_number(regex, name) != NO_SUCH_GROUP)
            add_group(arena, pattern, name);
    }
}

VfCasePattern *vf_case_pattern_parse(VfArena *arena, const char *text, GError **error)
{
    if (!*text || !g_utf8_validate(text, -1, NULL)) {
        vf_fail(error, "'cases' needs a pattern, in UTF-8");
        return NULL;
    }

    g_autoptr(GRegex) regex = vf_case_pattern_compile(text, /*reads_utf8=*/true, error);
    if (!regex) {
        g_prefix_error(error, "the pattern of 'cases' is invalid: ");
        return NULL;
    }

    VfCasePattern *pattern = VF_NEW(arena, VfCasePattern);
    pattern->text = text;
    pattern->has_input = g_regex_get_string_number(regex, VF_CASE_INPUT) != NO_SUCH_GROUP;
    add_group(arena, pattern, VF_CASE_INPUT);
    add_named_groups(arena, pattern, regex);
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
