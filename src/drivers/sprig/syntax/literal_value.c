/* A literal's value, as the model spells it. */
#include "syntax/token.h"

const char *integer_text(Session *session, Uint128 value)
{
    char digits[40] = {0}, *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    return intern(session, first);
}

bool literal_is_float(const Token *token)
{
    return token->kind == TOKEN_FLOAT ||
           (token->kind == TOKEN_INT && token->suffix && token->suffix[0] == 'f');
}

static bool has_valid_suffix(const Token *token)
{
    if (!token->suffix)
        return true;
    if (literal_is_float(token))
        return vf_is_one_of(token->suffix, "f32 f64") &&
               !g_ascii_isalpha(token->text[token->kind == TOKEN_INT]);
    return token->kind == TOKEN_INT && vf_is_one_of(token->suffix, INTEGER_TYPES);
}

const char *without_underscores(Session *session, const char *text)
{
    char *copy = vf_arena_strdup(session->arena, text), *end = copy;
    for (; *text; text++)
        if (*text != '_')
            *end++ = *text;
    *end = '\0';
    return copy;
}

const char *literal_value(Session *session, const Token *token, size_t *length)
{
    const char *text = token->text;
    Uint128 value;
    if (!has_valid_suffix(token))
        return NULL;
    if (literal_is_float(token))
        text = without_underscores(session, text);
    else if (token->kind == TOKEN_INT)
        text = literal_integer(token, &value) ? integer_text(session, value) : NULL;
    else if (token->kind != TOKEN_IDENT)
        text = literal_text(session->arena, token, length);
    if (!text || token->kind == TOKEN_CHAR || token->kind == TOKEN_STR)
        return text;

    if (token->kind == TOKEN_BYTE)
        text = integer_text(session, (guchar)text[0]);
    if (token->kind == TOKEN_BYTE_STR || token->kind == TOKEN_C_STR) {
        char *hex = vf_arena_alloc(session->arena, *length * 2 + 1);
        for (size_t i = 0; i < *length; i++)
            g_snprintf(hex + i * 2, 3, "%02x", (guchar)text[i]);
        text = hex;
    }
    *length = strlen(text);
    return text;
}
