/* Finds a crash's place in whatever a runtime prints about it. */
#include "verdictfs/compare.h"

#include <string.h>

enum {
    LONGEST_MESSAGE = 100
};

/* "src/a.rs:12" or, from Python, `"a.py", line 12`. */
#define PLACE "([\\w./+-]+\\.[A-Za-z]\\w{0,5})(?::|\", line )(\\d+)"
#define ALARM                                                                                      \
    "panic|assert|abort|fatal|sanitizer|runtime error|exception|unreachable|internal|^\\s*#0 "
#define NAMES "`[^`]*`|\"[^\"]*\"|'[^' ]*'|\\S*/\\S*|0x[0-9a-f]+|\\d+"

static bool is_fixtures_own(const VfResult *result, const char *file)
{
    const GPtrArray *own = result->inputs[VF_OWN_FILES];
    for (guint i = 0; i < own->len; i++) {
        const char *path = ((const VfInput *)own->pdata[i])->path;
        if (g_str_has_suffix(path, file) || g_str_has_suffix(file, path))
            return true;
    }
    return false;
}

static const char *without_names(VfArena *arena, const char *line, const VfFixture *fixture)
{
    g_autoptr(GString) text = g_string_new(line);
    g_string_replace(text, fixture->entry, "_", 0);
    g_autoptr(GRegex) names = g_regex_new(NAMES, G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(names, text->str, -1, 0, "_", 0, NULL);
    return plain ? vf_arena_printf(arena, "%.*s", LONGEST_MESSAGE, g_strstrip(plain)) : "";
}

VfCrash vf_find_crash(VfArena *arena, const VfResult *result, const VfFixture *fixture)
{
    VfCrash crash = {"", "", ""};
    g_autoptr(GRegex) place = g_regex_new(PLACE, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) alarm = g_regex_new(ALARM, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(result->errors->str, "\n", -1);
    const char *message = "";
    bool is_alarmed = false;
    /* The first place from an alarming line on, or else the last: a traceback ends at the crash. */
    for (char **line = lines; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        (*line)[strnlen(*line, 1000)] = '\0';
        if (!is_alarmed && **line)
            message = g_str_has_suffix(*line, ":") && line[1] ? line[1] : *line;
        is_alarmed |= g_regex_match(alarm, *line, 0, NULL);
        g_autofree char *file =
            g_regex_match(place, *line, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
        if (!file || is_fixtures_own(result, file) || strstr(file, "sanitizer"))
            continue;
        g_autofree char *number = g_match_info_fetch(match, 2);
        crash.file = vf_arena_strdup(arena, file);
        crash.line = vf_arena_strdup(arena, number);
        if (is_alarmed)
            break;
    }
    crash.message = without_names(arena, message, fixture);
    return crash;
}
