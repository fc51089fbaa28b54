/* JSON's strings, and the jq paths that quote keys in the same way. */
#include "verdictfs/base.h"

#include <string.h>

/* The bytes that have a short escape, and the letter of each. */
static const char ESCAPED_BYTES[] = "\"\\\b\f\n\r\t";
static const char ESCAPE_LETTERS[] = "\"\\bfnrt";

enum {
    HEX_DIGITS = 4, /* after \u */

    /* UTF-16 spells a character above U+FFFF as a high and a low surrogate, of 10 bits each. */
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_COUNT = 1 << 10,
    FIRST_PAIRED_CHARACTER = 0x10000,

    /* A byte that is not UTF-8 travels as a lone low surrogate. */
    MIN_RAW_BYTE = LOW_SURROGATE + 0x80,
    MAX_RAW_BYTE = LOW_SURROGATE + 0xFF
};

static gunichar read_hex(const char *digits)
{
    gunichar code = 0;
    for (int i = 0; i < HEX_DIGITS; i++)
        code = code * 16 + g_ascii_xdigit_value(digits[i]);
    return code;
}

static bool is_surrogate(gunichar code, gunichar kind)
{
    return code >= kind && code < kind + SURROGATE_COUNT;
}

/* `at` is just past "\u". Returns where the escape, or the pair of them, ends. */
static const char *unquote_unicode(GString *out, const char *at)
{
    gunichar code = read_hex(at);
    at += HEX_DIGITS;

    if (is_surrogate(code, HIGH_SURROGATE) && at[0] == '\\' && at[1] == 'u') {
        gunichar low = read_hex(at + 2);
        if (is_surrogate(low, LOW_SURROGATE)) {
            code = FIRST_PAIRED_CHARACTER + (code - HIGH_SURROGATE) * SURROGATE_COUNT +
                   (low - LOW_SURROGATE);
            at += 2 + HEX_DIGITS;
        }
    }

    if (code >= MIN_RAW_BYTE && code <= MAX_RAW_BYTE)
        g_string_append_c(out, (char)(code - LOW_SURROGATE));
    else
        g_string_append_unichar(out, code);
    return at;
}

/* `at` is just past a backslash. Returns where the escape ends. */
static const char *unquote_escape(GString *out, const char *at)
{
    if (*at == 'u')
        return unquote_unicode(out, at + 1);

    /* The one escape that we read but never write is "\/". */
    const char *letter = strchr(ESCAPE_LETTERS, *at);
    g_string_append_c(out, letter ? ESCAPED_BYTES[letter - ESCAPE_LETTERS] : '/');
    return at + 1;
}

void vf_json_unquote(GString *out, const char *token, size_t length)
{
    const char *at = token + 1;
    const char *closing_quote = token + length - 1;
    while (at < closing_quote) {
        const char *backslash = memchr(at, '\\', closing_quote - at);
        if (!backslash) {
            g_string_append_len(out, at, closing_quote - at);
            return;
        }

        g_string_append_len(out, at, backslash - at);
        at = unquote_escape(out, backslash + 1);
    }
}

/* The first byte that needs an escape, or `end`. */
static const char *skip_plain_text(const char *at, const char *end)
{
    while (at < end) {
        unsigned char byte = *at;
        if (byte < ' ' || byte == '"' || byte == '\\')
            break;

        size_t length = vf_is_ascii(byte) ? 1 : vf_utf8_length(at, end - at);
        if (length == 0)
            break;
        at += length;
    }
    return at;
}

static void append_escape(GString *out, unsigned char byte)
{
    const char *escaped = byte ? strchr(ESCAPED_BYTES, byte) : NULL;
    if (escaped) {
        g_string_append_c(out, '\\');
        g_string_append_c(out, ESCAPE_LETTERS[escaped - ESCAPED_BYTES]);
    } else if (vf_is_ascii(byte)) {
        g_string_append_printf(out, "\\u%04x", byte);
    } else {
        g_string_append_printf(out, "\\u%04x", LOW_SURROGATE + byte);
    }
}

void vf_json_quote(GString *out, const char *bytes, size_t length)
{
    g_string_append_c(out, '"');
    size_t at = 0;
    while (at < length) {
        size_t plain_end = skip_plain_text(bytes + at, bytes + length) - bytes;
        g_string_append_len(out, bytes + at, plain_end - at);
        if (plain_end < length)
            append_escape(out, bytes[plain_end]);
        at = plain_end + 1;
    }
    g_string_append_c(out, '"');
}

static bool is_identifier(const char *key, size_t length)
{
    if (length == 0 || g_ascii_isdigit(*key))
        return false;

    for (size_t i = 0; i < length; i++)
        if (!g_ascii_isalnum(key[i]) && key[i] != '_')
            return false;
    return true;
}

/* jq wants a dot before a bracket only at the start of a path. */
static void open_bracket(GString *path)
{
    if (path->len == 0)
        g_string_append_c(path, '.');
    g_string_append_c(path, '[');
}

void vf_json_path_key(GString *path, const char *key, size_t length)
{
    if (is_identifier(key, length)) {
        g_string_append_c(path, '.');
        g_string_append_len(path, key, length);
        return;
    }

    open_bracket(path);
    vf_json_quote(path, key, length);
    g_string_append_c(path, ']');
}

void vf_json_path_index(GString *path, guint index)
{
    /* g_string_append_printf would allocate, and this is called for every element. */
    char rest[sizeof "4294967295]"];
    g_snprintf(rest, sizeof rest, "%u]", index);
    open_bracket(path);
    g_string_append(path, rest);
}
