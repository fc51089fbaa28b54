/* What a failure shows: the fixture, the language, the tool's message and the start of the code. */
#include "compile.h"

#include <string.h>

enum {
    MAX_LINES = 200,
    MAX_LINE_LENGTH = 4096
};

/* The folders of an absolute path, two or more, before a file's name and a ':' or a '('. */
#define FOLDERS_PATTERN "(?<![\\w./])(?:/[\\w.+@-]+){2,}/(?=[\\w.+-]+[:(])"

/* What follows a file's name in an error, with the line and perhaps the column as its groups:
 * `:3:7`, `(3,7)`, `", line 3` or ` on line 3`. */
#define POSITION_PATTERN "(?:[:(]|\", line | on line )(\\d+)(?:[:,](\\d+))?"

static gboolean shorten_if_folder(const GMatchInfo *match, GString *out, G_GNUC_UNUSED void *data)
{
    g_autofree char *path = g_match_info_fetch(match, 0);
    g_string_append(out, g_file_test(path, G_FILE_TEST_IS_DIR) ? ".../" : path);
    return FALSE; /* go on to the next match */
}

/* Where a toolchain keeps its headers differs between machines, and a result must not. */
static void shorten_paths(GString *line)
{
    /* The replacement is a C string, which would end at a NUL byte. */
    if (strlen(line->str) != line->len)
        return;

    g_autoptr(GRegex) regex = g_regex_new(FOLDERS_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autofree char *shorter =
        g_regex_replace_eval(regex, line->str, line->len, 0, 0, shorten_if_folder, NULL, NULL);
    if (shorter)
        g_string_assign(line, shorter);
}

/* The start of a text, as it is shown in a rejection. */
typedef struct {
    const char *key;
    const GString *text;
    const GRegex *noise; /* matches the lines to leave out; may be NULL */
    bool shortens_paths;
} Excerpt;

static bool is_noise(const Excerpt *excerpt, const char *line, size_t length)
{
    return excerpt->noise && g_regex_match_full(excerpt->noise, line, length, 0, 0, NULL, NULL);
}

static void put_line(VfJsonWriter *writer, const Excerpt *excerpt, const char *line, size_t length)
{
    g_autoptr(GString) shown = g_string_new_len(line, MIN(length, MAX_LINE_LENGTH));
    if (length > MAX_LINE_LENGTH)
        g_string_append(shown, "...");
    if (excerpt->shortens_paths)
        shorten_paths(shown);
    vf_json_put_bytes(writer, shown->str, shown->len);
}

/* Writes the first lines as the array KEY, and the number of the others as KEY_lines_left_out. */
static void put_excerpt(VfJsonWriter *writer, const Excerpt *excerpt)
{
    g_autoptr(GString) text = g_string_new_len(excerpt->text->str, excerpt->text->len);
    vf_text_clean(text);

    vf_json_key(writer, excerpt->key);
    vf_json_open(writer, '[');
    gint64 count = 0;
    size_t start = 0;
    while (start < text->len) {
        const char *line = text->str + start;
        const char *newline = memchr(line, '\n', text->len - start);
        size_t length = newline ? (size_t)(newline - line) : text->len - start;
        start += length + 1;
        if (is_noise(excerpt, line, length))
            continue;

        count++;
        if (count <= MAX_LINES)
            put_line(writer, excerpt, line, length);
    }
    vf_json_close(writer, ']');

    if (count > MAX_LINES) {
        g_autofree char *key = g_strconcat(excerpt->key, "_lines_left_out", NULL);
        vf_json_member_int(writer, key, count - MAX_LINES);
    }
}

GString *rejection_value(const Language *language, const Code *code, const CheckResult *result)
{
    g_autoptr(GRegex) noise = NULL;
    if (language->noise)
        noise = g_regex_new(language->noise, G_REGEX_RAW, 0, NULL);

    const Excerpt message = {
        .key = "message",
        .text = result->message,
        .noise = noise,
        .shortens_paths = true,
    };
    const Excerpt source = {.key = "code", .text = result->file->text};
    g_autofree char *tool_name = g_path_get_basename(result->tool);

    VfJsonWriter writer = {.out = g_string_new(NULL)};
    vf_json_open(&writer, '{');
    vf_json_key(&writer, "rejected");
    vf_json_open(&writer, '{');
    vf_json_member(&writer, "fixture", code->fixture);
    vf_json_member(&writer, "language", language->name);
    vf_json_member(&writer, "tool", tool_name);
    if (code->is_package)
        vf_json_member(&writer, "file", result->file->name);
    put_excerpt(&writer, &message);
    put_excerpt(&writer, &source);
    vf_json_close(&writer, '}');
    vf_json_close(&writer, '}');
    return writer.out;
}

/* The first position in the file that the message gives, or NULL. */
static GMatchInfo *find_position(const CodeFile *file, const GString *message)
{
    g_autofree char *name = g_regex_escape_string(file->name, -1);
    g_autofree char *pattern = g_strconcat("(?<![\\w-])(?<!\\w/)", name, POSITION_PATTERN, NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

    g_autoptr(GMatchInfo) match = NULL;
    if (!regex || !g_regex_match_full(regex, message->str, message->len, 0, 0, &match, NULL))
        return NULL;
    return g_steal_pointer(&match);
}

/* Whether the position only leads to an error elsewhere, as in "In file included from a.c:1:". */
static bool is_inclusion(const GString *message, int start)
{
    const char lead[] = "from ";
    int length = strlen(lead);
    return start >= length && memcmp(message->str + start - length, lead, length) == 0;
}

CodeFile *rejection_find_file(const VfList *files, const GString *message)
{
    CodeFile *first = NULL;
    int first_start = G_MAXINT;
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(GMatchInfo) match = find_position(files->at[i], message);
        if (!match)
            continue;

        int start;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        if (start < first_start && !is_inclusion(message, start)) {
            first = files->at[i];
            first_start = start;
        }
    }
    return first;
}

/* "file:line:column" of the first error, or NULL. */
static char *first_position(const CheckResult *result)
{
    g_autoptr(GMatchInfo) match = find_position(result->file, result->message);
    if (!match)
        return NULL;

    g_autofree char *line = g_match_info_fetch(match, 1);
    g_autofree char *column = g_match_info_fetch(match, 2);
    bool has_column = column && *column;
    return g_strdup_printf("%s:%s:%s", result->file->path, line, has_column ? column : "1");
}

GString *rejection_notes(const CheckResult *result)
{
    g_autofree char *position = result->file->path ? first_position(result) : NULL;

    VfJsonWriter writer = {.out = g_string_new(NULL)};
    vf_json_open(&writer, '{');

    /* A partial result never agrees, not even with a snapshot of itself. */
    vf_json_key(&writer, "partial");
    vf_json_open(&writer, '[');
    vf_json_put_string(&writer, "the toolchain refused the code");
    vf_json_close(&writer, ']');

    if (position) {
        vf_json_key(&writer, "spans");
        vf_json_open(&writer, '{');
        vf_json_member(&writer, ".", position);
        vf_json_close(&writer, '}');
    }

    vf_json_close(&writer, '}');
    return writer.out;
}
