/* The values of literals. */
#include "syntax/token.h"

static int integer_base(const char *text)
{
    if (text[0] != '0')
        return 10;
    return text[1] == 'x' ? 16 : text[1] == 'o' ? 8 : text[1] == 'b' ? 2 : 10;
}

bool literal_integer(const Token *token, Uint128 *value)
{
    int base = integer_base(token->text);
    bool has_digits = false;
    *value = 0;
    for (const char *at = token->text + (base == 10 ? 0 : 2); *at; at++) {
        if (*at == '_')
            continue;
        int digit = g_ascii_xdigit_value(*at);
        if (digit < 0 || digit >= base || *value > (~(Uint128)0 - digit) / base)
            return false;
        *value = *value * base + digit;
        has_digits = true;
    }
    return has_digits;
}

/* Each escape reader returns the text after the escape, or NULL. */
static const char *unicode_escape(GString *out, const char *at)
{
    if (*at++ != '{' || *at == '_')
        return NULL;
    gunichar code = 0;
    int digits = 0;
    for (; *at != '}'; at++) {
        if (*at == '_')
            continue;
        if (!g_ascii_isxdigit(*at) || ++digits > 6)
            return NULL;
        code = code * 16 + g_ascii_xdigit_value(*at);
    }
    if (!digits || !g_unichar_validate(code))
        return NULL;
    g_string_append_unichar(out, code);
    return at + 1;
}

static const char *hex_escape(GString *out, const char *at, int largest)
{
    if (!g_ascii_isxdigit(at[0]) || !g_ascii_isxdigit(at[1]))
        return NULL;
    int code = g_ascii_xdigit_value(at[0]) * 16 + g_ascii_xdigit_value(at[1]);
    g_string_append_c(out, (char)code);
    return code <= largest ? at + 2 : NULL;
}

static bool is_single(TokenKind kind)
{
    return kind == TOKEN_CHAR || kind == TOKEN_BYTE;
}

static bool is_bytes(TokenKind kind)
{
    return kind == TOKEN_BYTE || kind == TOKEN_BYTE_STR;
}

static const char *escape(GString *out, const char *at, TokenKind kind)
{
    static const char letters[] = "nrt0\\'\"", meanings[] = "\n\r\t\0\\'\"";
    const char *letter = *at ? strchr(letters, *at) : NULL;
    if (letter) {
        g_string_append_c(out, meanings[letter - letters]);
        return at + 1;
    }
    if (*at == 'x')
        return hex_escape(out, at + 1, kind == TOKEN_CHAR || kind == TOKEN_STR ? 0x7f : 0xff);
    if (*at == 'u' && !is_bytes(kind))
        return unicode_escape(out, at + 1);
    return *at == '\n' && !is_single(kind) ? at + strspn(at, " \t\n\r") : NULL;
}

static bool must_be_escaped(char byte, TokenKind kind)
{
    return byte == '\r' || (is_bytes(kind) && byte & 0x80) ||
           (is_single(kind) && (byte == '\n' || byte == '\t' || byte == '\''));
}

const char *literal_text(VfArena *arena, const Token *token, size_t *length)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *at = token->text; at < token->text + token->length;) {
        if (must_be_escaped(*at, token->kind))
            return NULL;
        if (*at == '\\' && !token->raw)
            at = escape(out, at + 1, token->kind);
        else
            g_string_append_c(out, *at++);
        if (!at)
            return NULL;
    }
    size_t one = token->kind == TOKEN_CHAR ? (size_t)(g_utf8_next_char(out->str) - out->str) : 1;
    if (is_single(token->kind) && out->len != one)
        return NULL;
    *length = out->len;
    return vf_arena_strndup(arena, out->str, out->len);
}
