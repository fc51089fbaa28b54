#include "message.h"

#include <string.h>

enum {
    MAX_LINE_LENGTH = 1000,
    MAX_MESSAGE_CHARACTERS = 100,
    MAX_LINES_BACK = 20, /* from a message to its position */
};

/* After a file's name: ":3:5", ": 3", ": line 3" or `", line 3`. */
#define LINE_AND_COLUMN "(?:: ?|: line |\", line )(\\d{1,9}(?::\\d{1,9})?)\\b"

typedef enum {
    TRACEBACK,
    ERROR_LABEL,
    CARET,
    CARET_NOTE,
    COMPLAINT,
    ASIDE,
    PATH,
    NUMBER,
    QUOTED_DATA,
    QUOTED_NAME,
    POSITION,
    PATTERN_COUNT,
} Pattern;

static const char *const PATTERNS[PATTERN_COUNT] = {
    /* Python's, whose message is the first line after it that isn't indented. */
    [TRACEBACK] = "^Traceback \\(most recent call last\\)",
    /* "error:", "TypeError:", "error[E0382]:", "Error at 'x':", "panicked at". */
    [ERROR_LABEL] =
        "(?i)^(?!\\s+\\d*\\s*\\|).*(?:(?:error|exception|panic)(?:\\[\\w+\\]| \\w*\\d)?:|"
        "\\b(?:error|panicked) \\(?at\\b)",
    [CARET] = "^\\s*~*\\^[~^ ]*$",
    /* "    ^  unexpected token" */
    [CARET_NOTE] = "^\\s*\\^[~^]*\\s+(?=[A-Za-z])",
    [COMPLAINT] = "(?i)error|exception|\\b(?:not (?:found|defined|supported|implemented)|no such|"
                  "cannot|can't|bad|illegal|invalid|fail(?:ed|ure)|fatal|undefined|unexpected|"
                  "unimplemented|unknown|unsupported)\\b",
    /* What compilers print around their errors: warnings, context, and lines of the source. */
    [ASIDE] = "(?i)^\\s*$|warning\\b(?:\\[.*\\])?:|\\bnote:|\\bIn (?:function|file included)\\b|"
              "^\\s+\\d*\\s*\\||^\\s*[~^]+\\s*$|\\bwarnings? generated",
    /* From a root, or with a folder and an extension, or before a line number. "f/2" is none. */
    [PATH] = "(?<![\\w<)\\]/.])(?:\\.{0,2}|~|\\{tmp\\}|\\$[A-Z]+)(?:/[\\w.+@-]+)+|"
             "(?<![\\w.+@/-])(?:[\\w.+@-]+/)+[\\w.+@-]+\\.[A-Za-z]\\w*|"
             "(?<![\\w.-])[\\w.-]+\\.[A-Za-z]\\w*(?=:\\d)",
    /* Not the digits of "i32" or of "f/2". */
    [NUMBER] = "(?<!\\w)(?<![A-Za-z_]/)(?<![A-Za-z_]\\d/)(?:0x[0-9a-fA-F]+|"
               "(?:(?<![^\\s(\\[,:=])-)?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)"
               "(?=(?:[mnu]?s|[kKMG]i?B)?(?!\\w))",
    /* The value in "number (3)" or "array ([1,2])". */
    [QUOTED_DATA] = "(?<= \\()[\\[{\"].*?(?:[\\]}\"]|\\.\\.\\.)(?=\\))",
    [QUOTED_NAME] = "(?<=['`\"]|\xE2\x80\x98)[A-Za-z_][\\w.:]*(?=['`\"]|\xE2\x80\x99)",
    [POSITION] = "^\\s*(?:FILE(?::? ?(?:line )?N|\\(N(?:,N)?\\))*: *)+",
};

static const GRegex *regex_of(Pattern pattern)
{
    static GRegex *compiled[PATTERN_COUNT];
    if (g_once_init_enter(&compiled[pattern]))
        g_once_init_leave(&compiled[pattern], g_regex_new(PATTERNS[pattern], G_REGEX_RAW, 0, NULL));
    return compiled[pattern];
}

static bool matches(Pattern pattern, const char *line)
{
    return g_regex_match(regex_of(pattern), line, 0, NULL);
}

static void replace(GString *text, const GRegex *regex, const char *replacement)
{
    g_autofree char *replaced =
        g_regex_replace_literal(regex, text->str, -1, 0, replacement, 0, NULL);
    if (replaced)
        g_string_assign(text, replaced);
}

/* A name without a folder or an extension may be an ordinary word, unless a colon follows it. */
static void mask_fixture(GString *text, const VfFixture *fixture)
{
    g_autofree char *name = g_path_get_basename(fixture->entry);
    if (!strstr(text->str, name))
        return;

    g_autofree char *entry = g_regex_escape_string(fixture->entry, -1);
    g_autofree char *last = g_regex_escape_string(name, -1);
    const char *after = strchr(name, '.') ? "(?!\\w)" : "(?=:)";
    g_autofree char *pattern =
        g_strdup_printf("(?<![\\w.-])(?:[\\w./+@-]*/)?(?:%s|%s)%s", entry, last, after);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    if (regex)
        replace(text, regex, "FILE");
}

char *vf_mask_line(const char *line, const VfFixture *fixture)
{
    GString *text = g_string_new_len(line, (gssize)strnlen(line, MAX_LINE_LENGTH));
    mask_fixture(text, fixture);
    replace(text, regex_of(PATH), "FILE");
    replace(text, regex_of(NUMBER), "N");
    return g_string_free(text, FALSE);
}

const char *vf_mask_quoted_names(VfArena *arena, const char *message)
{
    g_autoptr(GString) text = g_string_new(message);
    replace(text, regex_of(QUOTED_NAME), "_");
    return vf_arena_strdup(arena, text->str);
}

const char *vf_shorten(VfArena *arena, const char *text, glong max_characters)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (g_utf8_strlen(valid, -1) <= max_characters)
        return vf_arena_strdup(arena, valid);

    int length = (int)(g_utf8_offset_to_pointer(valid, max_characters) - valid);
    return vf_arena_printf(arena, "%.*s...", length, valid);
}

/* The last traceback is the one that ended the program. */
static char **line_after_traceback(char **lines)
{
    char **found = NULL;
    bool is_in_traceback = false;
    for (char **line = lines; *line; line++) {
        if (matches(TRACEBACK, *line)) {
            is_in_traceback = true;
        } else if (is_in_traceback && g_ascii_isgraph(**line)) {
            found = line;
            is_in_traceback = false;
        }
    }
    return found;
}

/* A line with a caret under it is one of the source. */
static bool is_aside(char **line)
{
    return matches(ASIDE, *line) || (line[1] && matches(CARET, line[1]));
}

static char **first_line_with(char **lines, Pattern pattern)
{
    for (char **line = lines; *line; line++)
        if (matches(pattern, *line) && !is_aside(line))
            return line;
    return NULL;
}

static char **choose_line(char **lines, MessageKind kind)
{
    char **line = line_after_traceback(lines);
    if (line)
        return line;

    static const Pattern BEST_FIRST[] = {ERROR_LABEL, CARET_NOTE, COMPLAINT};
    for (size_t i = 0; i < G_N_ELEMENTS(BEST_FIRST); i++) {
        line = first_line_with(lines, BEST_FIRST[i]);
        if (line)
            return line;
    }

    for (line = lines; kind == ANY_MESSAGE && *line; line++)
        if (!is_aside(line))
            return line;
    return NULL;
}

static GStrv split_lines(const char *text)
{
    g_autoptr(GString) clean = g_string_new_len(text, (gssize)strnlen(text, VF_STDERR_LIMIT));
    vf_text_clean(clean);
    GStrv lines = g_strsplit(clean->str, "\n", -1);
    for (char **line = lines; *line; line++)
        (*line)[strnlen(*line, MAX_LINE_LENGTH)] = '\0';
    return lines;
}

const char *vf_find_message(VfArena *arena, const char *text, MessageKind kind,
                            const VfFixture *fixture)
{
    g_auto(GStrv) lines = split_lines(text);
    char **line = choose_line(lines, kind);
    if (!line)
        return NULL;

    /* Rust ends the line of a panic with a colon, and prints the message on the next. */
    bool is_continued = strstr(*line, "panicked at") && g_str_has_suffix(*line, ":") && line[1];
    g_autofree char *whole = g_strjoin(" ", *line, is_continued ? g_strchug(line[1]) : NULL, NULL);
    g_autofree char *masked = vf_mask_line(whole, fixture);

    g_autoptr(GString) message = g_string_new(masked);
    replace(message, regex_of(CARET_NOTE), "");
    replace(message, regex_of(POSITION), "");
    replace(message, regex_of(QUOTED_DATA), "_");
    g_strstrip(message->str);
    return *message->str ? vf_shorten(arena, message->str, MAX_MESSAGE_CHARACTERS) : NULL;
}

const char *vf_failure_message(VfArena *arena, const VfFixture *fixture, const VfResult *result)
{
    return vf_find_message(arena, result->errors->str, ANY_MESSAGE, fixture);
}

/* Tools spell the folder in their own ways, so only the file's name counts. */
static const char *position_in_file(VfArena *arena, const char *line, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    if (!strstr(line, name))
        return NULL;

    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strconcat("(?<![\\w.-])", escaped, LINE_AND_COLUMN, NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!regex || !g_regex_match(regex, line, 0, &match))
        return NULL;

    g_autofree char *numbers = g_match_info_fetch(match, 1);
    return vf_arena_printf(arena, "%s:%s", path, numbers);
}

const char *vf_position_in_line(VfArena *arena, const char *line, const VfFixture *fixture)
{
    const VfCase *test_case = fixture->test_case;
    if (!test_case)
        return position_in_file(arena, line, fixture->entry);

    for (guint i = 0; i < test_case->part_count; i++) {
        g_autofree char *path = vf_case_part_path(&test_case->parts[i], /*scratch=*/NULL);
        const char *position = position_in_file(arena, line, path);
        if (position)
            return vf_fixture_position(arena, fixture, position);
    }
    return NULL;
}

const char *vf_find_message_position(VfArena *arena, const char *text, const VfFixture *fixture)
{
    g_auto(GStrv) lines = split_lines(text);
    char **line = choose_line(lines, ANY_MESSAGE);
    if (!line)
        return NULL;

    /* rustc and a stack trace have it on the next line, and a traceback on an earlier one. */
    const char *position = vf_position_in_line(arena, *line, fixture);
    if (!position && line[1] && !is_aside(line + 1))
        position = vf_position_in_line(arena, line[1], fixture);
    for (int back = 1; !position && back <= MIN(line - lines, MAX_LINES_BACK); back++)
        if (!matches(ASIDE, line[-back]))
            position = vf_position_in_line(arena, line[-back], fixture);
    return position;
}
