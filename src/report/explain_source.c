/* A line of a fixture's source, with a caret under a column. */
#include "explain.h"

enum {
    MAX_SOURCE_BYTES = 256 << 20,
    SHOWN_CHARACTERS = 68, /* of a long line */
    LEADING_CHARACTERS = 28,
    START_LINES = 3,
    CASE_LINES = 8,
    MIN_NUMBER_WIDTH = 3,
};

#define TAB_SPACES "    "
#define ELLIPSIS "..."

/* Cuts ":NUMBER" off the end of the text. False if it has none. */
static bool cut_number(char *text, guint64 *number)
{
    char *colon = strrchr(text, ':');
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 0, G_MAXUINT64, number, NULL))
        return false;

    *colon = '\0';
    return true;
}

Position vf_position_parse(VfArena *arena, const char *position)
{
    char *file = vf_arena_strdup(arena, position);
    guint64 last = 0;
    guint64 before_last = 0;
    if (!cut_number(file, &last))
        return (Position){.file = file};
    if (!cut_number(file, &before_last))
        return (Position){.file = file, .line = last};
    return (Position){.file = file, .line = before_last, .column = last};
}

/* The offset after so many characters, or `length`. A byte that is not UTF-8 counts as one. */
static size_t skip_characters(const char *line, size_t length, size_t offset, guint64 count)
{
    for (; count > 0 && offset < length; count--)
        offset += MAX(vf_utf8_length(line + offset, length - offset), 1);
    return offset;
}

static size_t count_characters(const char *line, size_t length)
{
    size_t count = 0;
    for (size_t offset = 0; offset < length; offset = skip_characters(line, length, offset, 1))
        count++;
    return count;
}

static size_t terminal_width(const char *text)
{
    size_t width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_iszerowidth(character))
            continue;
        width += g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

static void append_without_tabs(GString *out, const char *bytes, size_t length)
{
    g_autoptr(GString) visible = g_string_new(NULL);
    vf_text_append_visible(visible, bytes, length, /*multiline=*/true);
    g_string_replace(visible, "\t", TAB_SPACES, 0);
    g_string_append(out, visible->str);
}

size_t vf_append_line_around(GString *out, const char *line, size_t length, size_t offset)
{
    size_t total = count_characters(line, length);
    size_t before = count_characters(line, offset);
    size_t skipped = 0;
    if (total > SHOWN_CHARACTERS && before > LEADING_CHARACTERS)
        skipped = MIN(before - LEADING_CHARACTERS, total - SHOWN_CHARACTERS);
    if (skipped <= strlen(ELLIPSIS))
        skipped = 0;

    size_t start = skip_characters(line, length, 0, skipped);
    size_t end = skip_characters(line, length, start, SHOWN_CHARACTERS + strlen(ELLIPSIS));
    offset = CLAMP(offset, start, end);

    size_t out_start = out->len;
    if (start > 0)
        g_string_append(out, ELLIPSIS);
    append_without_tabs(out, line + start, offset - start);
    size_t width = terminal_width(out->str + out_start);

    append_without_tabs(out, line + offset, end - offset);
    if (end < length)
        g_string_append(out, ELLIPSIS);
    return width;
}

/* Without a BOM and CRs. NULL if it can't be read. */
static GString *read_source(const VfFixture *fixture, const char *file)
{
    g_autofree char *path = vf_path_from(fixture->config->folder, file);
    if (vf_leads_into_mount(path))
        return NULL;

    GString *source = vf_read_file(path, MAX_SOURCE_BYTES, NULL);
    if (source)
        vf_text_clean(source);
    return source;
}

static void write_numbered_line(GString *out, const char *line, size_t length, Position position)
{
    size_t start = out->len;
    g_string_append_printf(out, "%*" G_GUINT64_FORMAT, MIN_NUMBER_WIDTH, position.line);
    int number_width = (int)(out->len - start);
    g_string_append(out, " | ");

    size_t offset = 0;
    if (position.column > 0)
        offset = skip_characters(line, length, 0, position.column - 1);
    int indent = (int)vf_append_line_around(out, line, length, offset);
    g_string_append_c(out, '\n');

    if (position.column > 0)
        g_string_append_printf(out, "%*s | %*s^\n", number_width, "", indent, "");
}

void vf_write_source_line(GString *out, const VfFixture *fixture, Position position)
{
    if (position.line == 0)
        return;
    g_autoptr(GString) source = read_source(fixture, position.file);
    if (!source)
        return;

    size_t start = 0;
    for (guint64 number = 1; start <= source->len; number++) {
        size_t length = vf_first_line_length(source->str + start, source->len - start);
        if (number == position.line) {
            write_numbered_line(out, source->str + start, length, position);
            return;
        }
        start += length + 1;
    }
}

static void write_first_lines(GString *out, const char *text, size_t text_length, guint64 number,
                              guint max_lines)
{
    guint written = 0;
    for (size_t start = 0; start < text_length && written < max_lines; number++) {
        const char *line = text + start;
        size_t length = vf_first_line_length(line, text_length - start);
        if (strspn(line, " \t") < length) {
            write_numbered_line(out, line, length, (Position){.line = number});
            written++;
        }
        start += length + 1;
    }
}

void vf_write_source_start(GString *out, const VfFixture *fixture)
{
    const VfCase *test_case = fixture->test_case;
    if (test_case) {
        write_first_lines(out, test_case->text, test_case->length, test_case->line, CASE_LINES);
        return;
    }

    g_autoptr(GString) source = read_source(fixture, fixture->entry);
    if (source)
        write_first_lines(out, source->str, source->len, 1, START_LINES);
}
