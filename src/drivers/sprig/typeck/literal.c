/* The types of literals. */
#include "typeck/bodies.h"

#include <math.h>

static Type *number_type(Checker *c, const Token *token, Expected expected)
{
    if (token->suffix)
        return type_primitive(c->session, token->suffix);
    Type *wanted =
        expected.type ? resolve_with_obligations(c, expected.type) : type_unit(c->session);
    if (literal_is_float(token))
        return wanted->kind == TY_FLOAT ? wanted : next_var(c->in, TY_FLOAT_VAR);
    /* These two are for the casts that would otherwise fail. */
    if (wanted->kind == TY_CHAR)
        return type_primitive(c->session, "u8");
    if (wanted->kind == TY_POINTER || wanted->kind == TY_FN_POINTER || wanted->kind == TY_FN_DEF)
        return type_primitive(c->session, "usize");
    return wanted->kind == TY_INT ? wanted : next_var(c->in, TY_INT_VAR);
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
    if (overflows(c, literal->token, shallow_resolve(find_typed(c->session, literal)->type),
                  negation))
        report_overflow(c, literal, negation);
}
