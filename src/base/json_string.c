#include "verdictfs/base.h"

#include <string.h>

static const char ESCAPED[] = "\"\\\b\f\n\r\t";
static const char ESCAPE_LETTERS[] = "\"\\bfnrt";

/* Raw bytes travel as the lone surrogates U+DC80 to U+DCFF. */
enum {
    RAW_BYTE_BASE = 0xDC00
};

static gunichar read_hex4(const char *digits)
{
    gunichar code = 0;
    for (int i = 0; i < 4; i++)
        code = code * 16 + g_ascii_xdigit_value(digits[i]);
    return code;
}

/* `at` is just past "\u". Returns where the escape, or the pair of them, ends. */
static const char *unquote_unicode(GString *out, const char *at)
{
    gunichar code = read_hex4(at);
    at += 4;
    if (code >> 10 == 0xD800 >> 10 && at[0] == '\\' && at[1] == 'u' &&
        read_hex4(at + 2) >> 10 == 0xDC00 >> 10) {
        code = 0x10000 + ((code & 0x3FF) << 10) + (read_hex4(at + 2) & 0x3FF);
        at += 6;
    }
    if (code >= RAW_BYTE_BASE + 0x80 && code <= RAW_BYTE_BASE + 0xFF)
        g_string_append_c(out, (char)(code - RAW_BYTE_BASE));
    else
        g_string_append_unichar(out, code);
    return at;
}

void vf_json_unquote(GString *out, const char *token, size_t length)
{
    for (const char *at = token + 1, *end = token + length - 1; at < end;) {
        const char *escape = memchr(at, '\\', end - at);
        g_string_append_len(out, at, (escape ? escape : end) - at);
        if (!escape)
            return;
        at = escape + 2;
        const char *letter = strchr(ESCAPE_LETTERS, escape[1]);
        if (escape[1] == 'u')
            at = unquote_unicode(out, at);
        else
            g_string_append_c(out, letter ? ESCAPED[letter - ESCAPE_LETTERS] : '/');
    }
}

/* How many bytes at `at` stand for themselves in a string: one character's, or none. */
static size_t plain_length(const char *at, const char *end)
{
    unsigned char byte = *at;
    if (byte < 0x80)
        return byte >= 0x20 && byte != '"' && byte != '\\';
    return (gint32)g_utf8_get_char_validated(at, end - at) < 0 ? 0 : g_utf8_next_char(at) - at;
}

void vf_json_quote(GString *out, const char *bytes, size_t length)
{
    g_string_append_c(out, '"');
    for (size_t at = 0; at < length; at++) {
        size_t start = at;
        for (size_t step; at < length && (step = plain_length(bytes + at, bytes + length));)
            at += step;
        g_string_append_len(out, bytes + start, at - start);
        if (at == length)
            break;
        unsigned char byte = bytes[at];
        const char *known = byte ? strchr(ESCAPED, byte) : NULL;
        if (known)
            g_string_append_c(g_string_append_c(out, '\\'), ESCAPE_LETTERS[known - ESCAPED]);
        else
            g_string_append_printf(out, "\\u%04x", byte < 0x80 ? byte : RAW_BYTE_BASE + byte);
    }
    g_string_append_c(out, '"');
}

void vf_json_path_key(GString *path, const char *key, size_t length)
{
    bool is_identifier = length > 0 && !g_ascii_isdigit(*key);
    for (size_t i = 0; i < length; i++)
        is_identifier &= g_ascii_isalnum(key[i]) || key[i] == '_';
    if (is_identifier) {
        g_string_append_c(path, '.');
        g_string_append_len(path, key, length);
        return;
    }
    g_string_append(path, path->len ? "[" : ".[");
    vf_json_quote(path, key, length);
    g_string_append_c(path, ']');
}

void vf_json_path_index(GString *path, guint index)
{
    char step[16];
    g_snprintf(step, sizeof step, path->len ? "[%u]" : ".[%u]", index);
    g_string_append(path, step);
}
