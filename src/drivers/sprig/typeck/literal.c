/* The types of literals, and whether their values fit those. */
#include "lint_levels/levels.h"
#include "typeck/common.h"

#include <math.h>

/* From here on, a value rounds to infinity in an f32. */
#define F32_OVERFLOW 0x1.ffffffp127

static Type *integer_type(Checker *c, Type *wanted)
{
    switch (wanted->kind) {
    case TY_INT:
        return wanted;

    /* These are for the casts that would otherwise fail. */
    case TY_CHAR:
        return type_primitive(c->session, "u8");
    case TY_POINTER:
    case TY_FN_POINTER:
    case TY_FN_DEF:
        return usize_type(c);

    default:
        return next_var(c->in, TY_INT_VAR);
    }
}

static Type *number_type(Checker *c, const Token *token, Expected expected)
{
    if (token->suffix)
        return type_primitive(c->session, token->suffix);

    Type *wanted = type_unit(c->session);
    if (expected.type)
        wanted = resolve_with_obligations(c, expected.type);

    if (!literal_is_float(token))
        return integer_type(c, wanted);
    if (wanted->kind == TY_FLOAT)
        return wanted;
    return next_var(c->in, TY_FLOAT_VAR);
}

static Type *byte_string_type(Checker *c, size_t hex_digit_count)
{
    Type *byte = type_primitive(c->session, "u8");
    Type *length = type_integer_const(c->session, hex_digit_count / 2);
    return reference_to(c, 0, type_pair(c->session, TY_ARRAY, byte, length));
}

Type *check_literal(Checker *c, Node *expr, Expected expected)
{
    size_t length;
    if (!literal_value(c->session, expr->token, &length))
        abandon(c->in, "malformed literal");

    switch (expr->token->kind) {
    case TOKEN_IDENT:
        return bool_type(c);
    case TOKEN_CHAR:
        return type_primitive(c->session, "char");
    case TOKEN_BYTE:
        return type_primitive(c->session, "u8");
    case TOKEN_STR:
        return reference_to(c, 0, type_primitive(c->session, "str"));
    case TOKEN_C_STR:
        return reference_to(c, 0, standard_type(c, "core::ffi::CStr", NULL));
    case TOKEN_BYTE_STR:
        return byte_string_type(c, length);
    default:
        return number_type(c, expr->token, expected);
    }
}

static bool float_overflows(Checker *c, const Token *token, const Type *type)
{
    double value = g_ascii_strtod(without_underscores(c->session, token->text), NULL);
    if (same_text(type->name, "f32"))
        return value >= F32_OVERFLOW;
    return isinf(value);
}

static bool integer_overflows(const Token *token, const Type *type, bool is_negated)
{
    Uint128 value;
    if (token->kind != TOKEN_INT || !literal_integer(token, &value))
        return false;

    Uint128 largest = ~(Uint128)0 >> (128 - integer_bits(type));
    bool is_signed = type->name[0] == 'i';
    if (is_signed)
        largest /= 2;
    if (is_signed && is_negated)
        largest++;
    return value > largest;
}

static void report_overflow(Checker *c, const Node *literal, const Node *negation)
{
    const Token *token = literal->token;
    bool is_decimal = token->kind == TOKEN_INT && !g_ascii_isalpha(token->text[1]);
    const Node *blamed = negation ? negation : literal;
    if (negation && !is_decimal)
        lint_doubt(c->session, literal, "overflowing_literals");
    else
        lint_report(c->session, literal, "overflowing_literals", blamed->span);
}

void finish_literal(Checker *c, const Node *literal, const Node *negation)
{
    const Type *type = shallow_resolve(typed_of(c, literal)->type);
    bool overflows = false;
    if (type->kind == TY_FLOAT)
        overflows = float_overflows(c, literal->token, type);
    else if (type->kind == TY_INT)
        overflows = integer_overflows(literal->token, type, /*is_negated=*/negation != NULL);

    if (overflows)
        report_overflow(c, literal, negation);
}
