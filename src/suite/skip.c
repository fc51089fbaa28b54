/* The `skip` key: how a side says that a fixture is not for it. */
#include "keys.h"

#include <string.h>

enum {
    MAX_EXIT_STATUS = 255,
    MAX_QUOTED_LENGTH = 200,
};

static GRegex *compile(const char *pattern, GError **error)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_ANYCRLF, 0,
                       error);
}

static bool read_status(Parser *parser, const char *text, VfSkipRule *rule)
{
    guint64 status = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 1, MAX_EXIT_STATUS, &status, NULL))
        return vf_fail(parser->error, "'%s' is not an exit status from 1 to 255", text);

    if (status == VF_EXIT_SKIP)
        *rule = (VfSkipRule){0};
    else
        *rule = (VfSkipRule){.kind = VF_SKIP_ON_STATUS, .status = (int)status};
    return true;
}

static bool read_pattern(Parser *parser, const char *text, VfSkipRule *rule)
{
    g_autoptr(GRegex) regex = compile(text, parser->error);
    if (!regex)
        return false;
    if (g_regex_match(regex, "", 0, NULL) && g_regex_match(regex, "x", 0, NULL))
        return vf_fail(parser->error, "'%s' matches any output, so all would be skipped", text);

    *rule = (VfSkipRule){.kind = VF_SKIP_ON_OUTPUT, .pattern = text};
    return true;
}

bool vf_read_skip(Parser *parser, const char *value, void *field)
{
    VfSkipRule *rule = field;
    size_t length = strcspn(value, " \t");
    g_autofree char *word = g_strndup(value, length);
    const char *rest = value + length + strspn(value + length, " \t");

    if (g_str_equal(word, "exit") && *rest)
        return read_status(parser, rest, rule);
    if (g_str_equal(word, "output") && *rest)
        return read_pattern(parser, vf_unquote(parser, rest), rule);
    if (!g_str_equal(value, "never"))
        return vf_fail(parser->error, "'skip' is 'exit STATUS', 'output REGEX' or 'never'");

    *rule = (VfSkipRule){.kind = VF_SKIP_NEVER};
    return true;
}

static char *reason_on_stderr(const GString *errors)
{
    g_autofree char *reason = g_strstrip(g_strdup(errors->str));
    return g_strdup(*reason ? reason : "it gave no reason");
}

/* The line in which the first match starts, or NULL. */
static char *matching_line(const char *pattern, const GString *output)
{
    g_autoptr(GRegex) regex = compile(pattern, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(regex, output->str, (gssize)output->len, 0, 0, &match, NULL))
        return NULL;

    int start = 0;
    g_match_info_fetch_pos(match, 0, &start, NULL);
    while (start > 0 && output->str[start - 1] != '\n')
        start--;

    const char *line = output->str + start;
    return g_strdup_printf("it printed '%.*s'", (int)MIN(strcspn(line, "\r\n"), MAX_QUOTED_LENGTH),
                           line);
}

char *vf_skip_reason(const VfSkipRule *rule, int status, const GString *output,
                     const GString *errors)
{
    switch (rule->kind) {
    case VF_SKIP_BY_DEFAULT:
        return status == VF_EXIT_SKIP ? reason_on_stderr(errors) : NULL;
    case VF_SKIP_ON_STATUS:
        return status == rule->status ? reason_on_stderr(errors) : NULL;
    case VF_SKIP_ON_OUTPUT:
        return matching_line(rule->pattern, output);
    case VF_SKIP_NEVER:
        break;
    }
    return NULL;
}
