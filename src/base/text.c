#include "verdictfs/base.h"

#include <string.h>

enum {
    MAX_LINE_LENGTH = 1000,
    CUT_HEAD_LENGTH = 300,
    CUT_TAIL_LENGTH = 100
};

void vf_text_clean(GString *text)
{
    size_t kept = 0;
    for (size_t at = g_str_has_prefix(text->str, "\xEF\xBB\xBF") ? 3 : 0; at < text->len; at++)
        if (text->str[at] != '\r' || text->str[at + 1] != '\n')
            text->str[kept++] = text->str[at];
    g_string_truncate(text, kept);
}

void vf_text_append_visible(GString *out, const char *bytes, size_t length, bool multiline)
{
    for (size_t at = 0; at < length;) {
        unsigned char byte = bytes[at];
        gunichar code = byte < 0x80 ? byte : g_utf8_get_char_validated(bytes + at, length - at);
        bool is_layout = multiline && (byte == '\n' || byte == '\t');
        /* U+FFFE and U+FFFF are valid UTF-8, but XML forbids them. */
        if (!is_layout && ((gint32)code < 0 || g_unichar_iscntrl(code) || (code | 1) == 0xFFFF)) {
            g_string_append_printf(out, "\\x%02x", byte);
            at++;
            continue;
        }
        for (int left = (unsigned char)g_utf8_skip[byte]; left > 0; left--)
            g_string_append_c(out, bytes[at++]);
    }
}

char *vf_text_visible(const char *text)
{
    GString *out = g_string_new(NULL);
    vf_text_append_visible(out, text, strlen(text), false);
    return g_string_free(out, FALSE);
}

static size_t start_of_character(const char *text, size_t at)
{
    while (at > 0 && (text[at] & 0xC0) == 0x80)
        at--;
    return at;
}

static void append_cut_line(GString *out, const char *line, size_t length)
{
    if (length <= MAX_LINE_LENGTH) {
        g_string_append_len(out, line, (gssize)length);
        return;
    }

    size_t head_end = start_of_character(line, CUT_HEAD_LENGTH);
    size_t tail_start = start_of_character(line, length - CUT_TAIL_LENGTH);
    g_string_append_len(out, line, (gssize)head_end);
    g_string_append_printf(out, "[... %zu more bytes ...]", tail_start - head_end);
    g_string_append_len(out, line + tail_start, (gssize)(length - tail_start));
}

void vf_text_append_cut(GString *out, const char *text, size_t length)
{
    const char *end = text + length;
    while (text < end) {
        const char *newline = memchr(text, '\n', end - text);
        if (!newline)
            break;
        append_cut_line(out, text, newline - text);
        g_string_append_c(out, '\n');
        text = newline + 1;
    }
    append_cut_line(out, text, end - text);
}

void vf_text_append_shell_word(GString *out, const char *word)
{
    g_autofree char *visible = vf_text_visible(word);
    if (*word && !word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+.,/:@%=")]) {
        g_string_append(out, word);
    } else if (g_str_equal(visible, word)) {
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append(out, quoted);
    } else {
        /* Only $'...' can spell a control character without printing it. */
        g_string_append(out, "$'");
        for (const char *at = word; *at; at++)
            if (g_ascii_isprint(*at) && *at != '\'' && *at != '\\')
                g_string_append_c(out, *at);
            else
                g_string_append_printf(out, "\\x%02x", (unsigned char)*at);
        g_string_append_c(out, '\'');
    }
}

static bool ends_word(char c)
{
    return c == ' ' || c == '\0';
}

static bool is_listed_in_full(const char *word, const char *list)
{
    size_t length = strlen(word);
    if (length == 0)
        return false;

    for (const char *at = strstr(list, word); at; at = strstr(at + length, word)) {
        bool starts_word = at == list || at[-1] == ' ';
        if (starts_word && ends_word(at[length]))
            return true;
    }
    return false;
}

static bool is_listed_by_prefix(const char *word, const char *list)
{
    for (const char *star = strchr(list, '*'); star; star = strchr(star + 1, '*')) {
        const char *prefix = star;
        while (prefix > list && prefix[-1] != ' ')
            prefix--;

        size_t length = star - prefix;
        if (length > 0 && ends_word(star[1]) && strncmp(word, prefix, length) == 0)
            return true;
    }
    return false;
}

bool vf_is_one_of(const char *word, const char *list)
{
    return is_listed_in_full(word, list) || is_listed_by_prefix(word, list);
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t width = strlen(b);
    g_autofree size_t *row = g_new(size_t, width + 1);
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            size_t shifted = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replaced, shifted);
        }
    }
    return row[width];
}

const char *vf_text_nearest(const char *word, const char *const *candidates)
{
    const char *best = *candidates;
    for (; *candidates; candidates++)
        if (edit_distance(word, *candidates) < edit_distance(word, best))
            best = *candidates;
    return best;
}

int vf_text_compare(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
