#include "crash.h"

#include <string.h>

enum {
    MAX_LINE_LENGTH = 1000,
    MAX_MESSAGE_LENGTH = 100
};

/* "src/a.rs:12" or, from Python, `"a.py", line 12`. The groups are the file and the line. */
#define PLACE_PATTERN "([\\w./+-]+\\.[A-Za-z]\\w{0,5})(?::|\", line )(\\d+)"

/* A line that announces a crash, or the first frame of a backtrace. */
#define CRASH_PATTERN                                                                              \
    "panic|assert|abort|fatal|sanitizer|runtime error|exception|unreachable|internal|^\\s*#0 "

/* What varies between two crashes for one reason: quoted names, paths, addresses and numbers. */
#define NAME_PATTERN "`[^`]*`|\"[^\"]*\"|'[^' ]*'|\\S*/\\S*|0x[0-9a-f]+|\\d+"

static bool is_fixture_file(const VfResult *result, const char *file)
{
    const GPtrArray *own_files = result->inputs[VF_OWN_FILES];
    for (guint i = 0; i < own_files->len; i++) {
        const VfInput *input = own_files->pdata[i];
        if (g_str_has_suffix(input->path, file) || g_str_has_suffix(file, input->path))
            return true;
    }
    return false;
}

static const char *without_names(VfArena *arena, const char *line, const VfFixture *fixture)
{
    g_autoptr(GString) text = g_string_new(line);
    g_string_replace(text, fixture->entry, "_", 0);

    g_autoptr(GRegex) names = g_regex_new(NAME_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(names, text->str, -1, 0, "_", 0, NULL);
    if (!plain)
        return "";
    return vf_arena_printf(arena, "%.*s", MAX_MESSAGE_LENGTH, g_strstrip(plain));
}

/* Sets the crash's file and line. False if the line names no place in the side's own code. */
static bool read_place(VfArena *arena, const GRegex *place, const char *line,
                       const VfResult *result, Crash *crash)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(place, line, 0, &match))
        return false;

    g_autofree char *file = g_match_info_fetch(match, 1);
    if (is_fixture_file(result, file) || strstr(file, "sanitizer"))
        return false;

    g_autofree char *number = g_match_info_fetch(match, 2);
    crash->file = vf_arena_strdup(arena, file);
    crash->line = vf_arena_strdup(arena, number);
    return true;
}

/* The place is the first from the line that announces the crash on, and the message is that line.
 * Without such a line both are the last, since a traceback ends at the crash. */
Crash vf_find_crash(VfArena *arena, const VfResult *result, const VfFixture *fixture)
{
    Crash crash = {.file = "", .line = "", .message = ""};
    if (result->failure.kind == VF_FAILURE_TIMED_OUT)
        return crash;

    g_autoptr(GRegex) place = g_regex_new(PLACE_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) announcement =
        g_regex_new(CRASH_PATTERN, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(result->errors->str, "\n", -1);

    const char *message = "";
    bool is_announced = false;
    for (size_t i = 0; lines[i]; i++) {
        char *line = lines[i];
        line[strnlen(line, MAX_LINE_LENGTH)] = '\0';

        if (!is_announced && *line) {
            /* Rust ends a line with a colon, and prints the message on the next. */
            bool is_continued = g_str_has_suffix(line, ":") && lines[i + 1];
            message = is_continued ? lines[i + 1] : line;
            is_announced = g_regex_match(announcement, line, 0, NULL);
        }

        bool has_place = read_place(arena, place, line, result, &crash);
        if (has_place && is_announced)
            break;
    }

    crash.message = without_names(arena, message, fixture);
    return crash;
}

VfSignature vf_failure_signature(VfArena *arena, const VfFixture *fixture, VfSide side,
                                 const VfResult *result)
{
    if (result->failure.kind == VF_FAILURE_TIMED_OUT)
        return (VfSignature){.kind = VF_DIFFERENCE_TIMEOUT, .side = side};

    g_autofree char *what = vf_failure_describe(result->failure);
    VfSignature signature = {
        .kind = VF_DIFFERENCE_FAILURE, .side = side, .name = vf_arena_strdup(arena, what)};

    /* A text side fails so if a shell didn't find a command, and which one matters. */
    if (fixture->config->sides[side].is_text && result->failure.kind == VF_FAILURE_EXITED) {
        signature.crash_message = vf_failure_message(arena, fixture, result);
        return signature;
    }

    Crash crash = vf_find_crash(arena, result, fixture);
    if (*crash.file)
        signature.crash_place = vf_arena_printf(arena, "%s:%s", crash.file, crash.line);
    else if (*crash.message)
        signature.crash_message = crash.message;
    return signature;
}
