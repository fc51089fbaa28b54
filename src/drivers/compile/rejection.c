/* What a failure shows: the fixture, the language, the tool's message and the start of the code. */
#include "compile.h"

#include <string.h>

enum {
    LINES_SHOWN = 200,
    LINE_BYTES_SHOWN = 4096
};

static gboolean shorten_if_real(const GMatchInfo *match, GString *out, G_GNUC_UNUSED void *data)
{
    g_autofree char *folder = g_match_info_fetch(match, 0);
    g_string_append(out, g_file_test(folder, G_FILE_TEST_IS_DIR) ? ".../" : folder);
    return FALSE;
}

/* Where a toolchain keeps its headers differs between machines, and a result must not. */
static void shorten_paths(GString *line)
{
    g_autoptr(GRegex) regex =
        g_regex_new("(?<![\\w./])(?:/[\\w.+@-]+){2,}/(?=[\\w.+-]+[:(])", G_REGEX_RAW, 0, NULL);
    g_autofree char *shorter =
        g_regex_replace_eval(regex, line->str, line->len, 0, 0, shorten_if_real, NULL, NULL);
    if (shorter && strlen(line->str) == line->len)
        g_string_assign(line, shorter);
}

/* Writes the first lines as the array `key`, and the number of the others as `key`_lines_left_out.
 * `edit` and `noise` may be NULL. */
static void put_first_lines(VfJsonWriter *writer, const char *key, const GString *whole,
                            const GRegex *noise, void (*edit)(GString *line))
{
    g_autoptr(GString) text = g_string_new_len(whole->str, whole->len);
    vf_text_clean(text);
    gint64 count = 0;
    vf_json_key(writer, key);
    vf_json_open(writer, '[');
    for (const char *at = text->str, *end = at + text->len, *stop; at < end; at = stop + 1) {
        stop = memchr(at, '\n', end - at);
        stop = stop ? stop : end;
        if ((noise && g_regex_match_full(noise, at, stop - at, 0, 0, NULL, NULL)) ||
            ++count > LINES_SHOWN)
            continue;
        g_autoptr(GString) line = g_string_new_len(at, MIN(stop - at, LINE_BYTES_SHOWN));
        if (stop - at > LINE_BYTES_SHOWN)
            g_string_append(line, "...");
        if (edit)
            edit(line);
        vf_json_put_bytes(writer, line->str, line->len);
    }
    vf_json_close(writer, ']');
    if (count > LINES_SHOWN) {
        g_autofree char *rest = g_strconcat(key, "_lines_left_out", NULL);
        vf_json_member_int(writer, rest, count - LINES_SHOWN);
    }
}

GString *rejection_value(const Language *language, const Tool *tool, const Code *code,
                         const Answer *answer)
{
    g_autoptr(GRegex) noise =
        language->noise ? g_regex_new(language->noise, G_REGEX_RAW, 0, NULL) : NULL;
    g_autofree char *tool_name = g_path_get_basename(tool->words[0]);
    VfJsonWriter writer = {.out = g_string_new(NULL)};
    vf_json_open(&writer, '{');
    vf_json_key(&writer, "rejected");
    vf_json_open(&writer, '{');
    vf_json_member(&writer, "fixture", code->fixture);
    vf_json_member(&writer, "language", language->name);
    vf_json_member(&writer, "tool", tool_name);
    put_first_lines(&writer, "message", answer->message, noise, shorten_paths);
    put_first_lines(&writer, "code", code->text, NULL, NULL);
    vf_json_close(&writer, '}');
    vf_json_close(&writer, '}');
    return writer.out;
}

/* "file:line:column" of the first complaint, or NULL. */
static char *first_place(const Code *code, const Answer *answer)
{
    g_autofree char *file = g_regex_escape_string(answer->file, -1);
    g_autofree char *pattern =
        g_strdup_printf("(?<!\\w)%s(?:[:(]|\", line | on line )(\\d+)(?:[:,](\\d+))?", file);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(regex, answer->message->str, answer->message->len, 0, 0, &match, NULL))
        return NULL;
    g_autofree char *line = g_match_info_fetch(match, 1);
    g_autofree char *column = g_match_info_fetch(match, 2);
    return g_strdup_printf("%s:%s:%s", code->path, line, column && *column ? column : "1");
}

GString *rejection_notes(const Code *code, const Answer *answer)
{
    g_autofree char *place = code->path ? first_place(code, answer) : NULL;
    VfJsonWriter writer = {.out = g_string_new(NULL)};
    vf_json_open(&writer, '{');
    /* A partial result never agrees, not even with a snapshot of itself. */
    vf_json_key(&writer, "partial");
    vf_json_open(&writer, '[');
    vf_json_put_string(&writer, "the toolchain refused the code");
    vf_json_close(&writer, ']');
    if (place) {
        vf_json_key(&writer, "spans");
        vf_json_open(&writer, '{');
        vf_json_member(&writer, ".", place);
        vf_json_close(&writer, '}');
    }
    vf_json_close(&writer, '}');
    return writer.out;
}
