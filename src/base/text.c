#include "verdictfs/base.h"

#include <string.h>

enum {
    MAX_LINE_LENGTH = 1000,
    CUT_HEAD_LENGTH = 300,
    CUT_TAIL_LENGTH = 100
};

size_t vf_utf8_length(const char *bytes, size_t length)
{
    if (vf_is_ascii(*bytes))
        return 1;

    /* GLib returns -1 for an invalid sequence, and -2 for one that is cut short. */
    bool is_valid = (gint32)g_utf8_get_char_validated(bytes, (gssize)length) >= 0;
    return is_valid ? g_utf8_next_char(bytes) - bytes : 0;
}

void vf_text_clean(GString *text)
{
    size_t start = g_str_has_prefix(text->str, VF_UTF8_BOM) ? strlen(VF_UTF8_BOM) : 0;
    size_t kept = 0;
    for (size_t at = start; at < text->len; at++) {
        bool starts_crlf = text->str[at] == '\r' && text->str[at + 1] == '\n';
        if (!starts_crlf)
            text->str[kept++] = text->str[at];
    }
    g_string_truncate(text, kept);
}

static bool is_safe_to_show(gunichar character, bool multiline)
{
    if (character == '\n' || character == '\t')
        return multiline;
    /* These two are valid UTF-8, but XML forbids them. */
    if (character == 0xFFFE || character == 0xFFFF)
        return false;
    return !g_unichar_iscntrl(character);
}

void vf_text_append_visible(GString *out, const char *bytes, size_t length, bool multiline)
{
    size_t at = 0;
    while (at < length) {
        size_t character_length = vf_utf8_length(bytes + at, length - at);
        if (character_length == 0 || !is_safe_to_show(g_utf8_get_char(bytes + at), multiline)) {
            g_string_append_printf(out, "\\x%02x", (unsigned char)bytes[at]);
            at++;
            continue;
        }

        for (size_t i = 0; i < character_length; i++)
            g_string_append_c(out, bytes[at + i]);
        at += character_length;
    }
}

char *vf_text_visible(const char *text)
{
    GString *out = g_string_new(NULL);
    vf_text_append_visible(out, text, strlen(text), /*multiline=*/false);
    return g_string_free(out, FALSE);
}

static bool is_utf8_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static size_t start_of_character(const char *text, size_t at)
{
    while (at > 0 && is_utf8_continuation(text[at]))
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

/* $'...' is the only quoting that can spell a control character without printing it. */
static void append_dollar_quoted(GString *out, const char *word)
{
    g_string_append(out, "$'");
    for (const char *at = word; *at; at++) {
        if (g_ascii_isprint(*at) && *at != '\'' && *at != '\\')
            g_string_append_c(out, *at);
        else
            g_string_append_printf(out, "\\x%02x", (unsigned char)*at);
    }
    g_string_append_c(out, '\'');
}

void vf_text_append_shell_word(GString *out, const char *word)
{
    size_t plain_length = strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+.,/:@%=");
    if (plain_length > 0 && word[plain_length] == '\0') {
        g_string_append(out, word);
        return;
    }

    g_autofree char *visible = vf_text_visible(word);
    if (!g_str_equal(visible, word)) {
        append_dollar_quoted(out, word);
        return;
    }

    g_autofree char *quoted = g_shell_quote(word);
    g_string_append(out, quoted);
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

/* Levenshtein's distance, ignoring case. row[j] is the distance between the part of `a` that has
 * been read and the first j bytes of `b`. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t width = strlen(b);
    g_autofree size_t *row = g_new(size_t, width + 1);
    for (size_t j = 0; j <= width; j++)
        row[j] = j;

    for (; *a; a++) {
        size_t diagonal = row[0];
        row[0]++;
        for (size_t j = 1; j <= width; j++) {
            bool is_same = g_ascii_tolower(*a) == g_ascii_tolower(b[j - 1]);
            size_t by_replacing = is_same ? diagonal : diagonal + 1;
            size_t by_inserting_or_deleting = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(by_replacing, by_inserting_or_deleting);
        }
    }
    return row[width];
}

const char *vf_text_nearest(const char *word, const char *const *candidates)
{
    const char *best = candidates[0];
    for (const char *const *candidate = candidates; *candidate; candidate++)
        if (edit_distance(word, *candidate) < edit_distance(word, best))
            best = *candidate;
    return best;
}

int vf_text_compare(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
