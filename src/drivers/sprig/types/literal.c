/* The types and values of literals. */
#include "types/bodies.h"

#include <math.h>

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

static const char *without_underscores(Session *session, const char *text)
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

static Type *number_type(Checker *c, const Token *token, Expected expected)
{
    if (token->suffix)
        return type_primitive(c->session, token->suffix);
    Type *wanted = expected.type ? current(c, expected.type) : type_unit(c->session);
    if (literal_is_float(token))
        return wanted->kind == TY_FLOAT ? wanted : fresh(c->in, TY_FLOAT_VAR);
    /* These two are for the casts that would otherwise fail. */
    if (wanted->kind == TY_CHAR)
        return type_primitive(c->session, "u8");
    if (wanted->kind == TY_POINTER || wanted->kind == TY_FN_POINTER || wanted->kind == TY_FN_DEF)
        return type_primitive(c->session, "usize");
    return wanted->kind == TY_INT ? wanted : fresh(c->in, TY_INT_VAR);
}

Type *check_literal(Checker *c, Node *expr, Expected expected)
{
    Session *s = c->session;
    size_t length;
    if (!literal_value(s, expr->token, &length))
        abandon(c->in, "malformed literal");
    switch (expr->token->kind) {
    case TOKEN_IDENT:
        return type_primitive(s, "bool");
    case TOKEN_CHAR:
        return type_primitive(s, "char");
    case TOKEN_BYTE:
        return type_primitive(s, "u8");
    case TOKEN_STR:
        return type_around(s, TY_REF, 0, type_primitive(s, "str"));
    case TOKEN_C_STR:
        return type_around(s, TY_REF, 0, standard_type(c, "core::ffi::CStr", NULL));
    case TOKEN_BYTE_STR:
        return type_around(
            s, TY_REF, 0,
            type_pair(s, TY_ARRAY, type_primitive(s, "u8"), type_integer_const(s, length / 2)));
    default:
        return number_type(c, expr->token, expected);
    }
}

static bool overflows(Checker *c, const Token *token, const Type *type, bool negated)
{
    if (type->kind == TY_FLOAT) {
        double value = g_ascii_strtod(without_underscores(c->session, token->text), NULL);
        /* From here on a value rounds to infinity in an f32. */
        return same_text(type->name, "f32") ? value >= 0x1.ffffffp127 : isinf(value);
    }
    Uint128 value;
    if (type->kind != TY_INT || token->kind != TOKEN_INT || !literal_integer(token, &value))
        return false;

    Uint128 largest = ~(Uint128)0 >> (128 - integer_bits(type));
    return value > (type->name[0] == 'i' ? largest / 2 + negated : largest);
}

static void report_overflow(Checker *c, const Node *literal, const Node *negation)
{
    bool is_decimal =
        literal->token->kind == TOKEN_INT && !g_ascii_isalpha(literal->token->text[1]);
    if (c->session->may_allow_overflow || (negation && !is_decimal))
        session_leave_unchecked(c->session, "literal that is out of range");
    else
        session_late_error(c->session, (negation ? negation : literal)->span,
                           "literal out of range");
}

void finish_literal(Checker *c, const Node *literal, const Node *negation)
{
    if (overflows(c, literal->token, known(literal->typed->type), negation))
        report_overflow(c, literal, negation);
}
