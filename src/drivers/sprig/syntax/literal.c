/* A literal's value, as the model spells it. */
#include "syntax/token.h"

int literal_base(const Token *token)
{
    if (g_str_has_prefix(token->text, "0x"))
        return 16;
    if (g_str_has_prefix(token->text, "0o"))
        return 8;
    if (g_str_has_prefix(token->text, "0b"))
        return 2;
    return 10;
}

bool literal_integer(const Token *token, Uint128 *value)
{
    const Uint128 largest = ~(Uint128)0;
    int base = literal_base(token);
    const char *digits = token->text;
    if (base != 10)
        digits += strlen("0x");

    bool has_digits = false;
    *value = 0;
    for (const char *at = digits; *at; at++) {
        if (*at == '_')
            continue;

        int digit = g_ascii_xdigit_value(*at);
        if (digit < 0 || digit >= base || *value > (largest - digit) / base)
            return false;
        *value = *value * base + digit;
        has_digits = true;
    }
    return has_digits;
}

const char *integer_text(Session *session, Uint128 value)
{
    char digits[40] = {0};
    char *first = digits + sizeof digits - 1;
    do {
        first--;
        *first = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    return intern(session, first);
}

bool literal_is_float(const Token *token)
{
    if (token->kind == TOKEN_INT)
        return token->suffix && token->suffix[0] == 'f';
    return token->kind == TOKEN_FLOAT;
}

bool literal_has_valid_suffix(const Token *token)
{
    if (!token->suffix)
        return true;
    if (literal_is_float(token))
        return vf_is_one_of(token->suffix, "f32 f64") && literal_base(token) == 10;
    return token->kind == TOKEN_INT && vf_is_one_of(token->suffix, INTEGER_TYPES);
}

const char *without_underscores(Session *session, const char *text)
{
    char *copy = vf_arena_strdup(session->arena, text);
    char *end = copy;
    for (; *text; text++)
        if (*text != '_')
            *end++ = *text;
    *end = '\0';
    return copy;
}

static const char *hex_text(Session *session, const char *bytes, size_t length)
{
    char *hex = vf_arena_alloc(session->arena, length * 2 + 1);
    for (size_t i = 0; i < length; i++)
        g_snprintf(hex + i * 2, 3, "%02x", (guchar)bytes[i]);
    return hex;
}

/* The value of any literal but a character or a string. */
static const char *ascii_value(Session *session, const Token *token)
{
    if (token->kind == TOKEN_IDENT)
        return token->text;
    if (literal_is_float(token))
        return without_underscores(session, token->text);
    if (token->kind == TOKEN_INT) {
        Uint128 value;
        return literal_integer(token, &value) ? integer_text(session, value) : NULL;
    }

    size_t length;
    const char *bytes = literal_text(session->arena, token, &length);
    if (!bytes)
        return NULL;
    if (token->kind == TOKEN_BYTE)
        return integer_text(session, (guchar)bytes[0]);
    return hex_text(session, bytes, length);
}

const char *literal_value(Session *session, const Token *token, size_t *length)
{
    if (token->kind == TOKEN_BAD_LITERAL || !literal_has_valid_suffix(token))
        return NULL;
    if (token->kind == TOKEN_CHAR || token->kind == TOKEN_STR)
        return literal_text(session->arena, token, length);

    const char *text = ascii_value(session, token);
    if (text)
        *length = strlen(text);
    return text;
}
