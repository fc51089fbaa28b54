/* Arithmetic on integers of every width. */
#include "consteval/machine.h"

enum {
    WIDEST = 128,
    HALF = 64
};

Value scalar(Int128 number)
{
    return (Value){.kind = VALUE_SCALAR, .low = number, .high = (Uint128)number >> HALF};
}

Int128 scalar_of(Machine *m, const Value *value)
{
    if (value->kind != VALUE_SCALAR)
        give_up(m);
    return (Int128)((Uint128)value->high << HALF | value->low);
}

static Uint128 low_bits(const Type *type, Int128 number)
{
    return (Uint128)number & ~(Uint128)0 >> (WIDEST - integer_bits(type));
}

Int128 wrap_integer(const Type *type, Int128 number)
{
    if (!type_is_signed(type))
        return (Int128)low_bits(type, number);

    guint unused = WIDEST - integer_bits(type);
    return (Int128)((Uint128)number << unused) >> unused;
}

/* The result is wrapped to 128 bits. False if that changes it. */
static bool apply_signed(char op, Int128 a, Int128 b, Int128 *result)
{
    if (op == '+')
        return !__builtin_add_overflow(a, b, result);
    if (op == '-')
        return !__builtin_sub_overflow(a, b, result);
    return !__builtin_mul_overflow(a, b, result);
}

static bool apply_unsigned(char op, Uint128 a, Uint128 b, Uint128 *result)
{
    if (op == '+')
        return !__builtin_add_overflow(a, b, result);
    if (op == '-')
        return !__builtin_sub_overflow(a, b, result);
    return !__builtin_mul_overflow(a, b, result);
}

/* The result is wrapped to the type. False if that changes it. */
static bool apply_wrapping(char op, const Type *type, Int128 a, Int128 b, Int128 *result)
{
    Int128 wide;
    bool fits;
    if (type_is_signed(type))
        fits = apply_signed(op, a, b, &wide);
    else
        fits = apply_unsigned(op, a, b, (Uint128 *)&wide);

    *result = wrap_integer(type, wide);
    return fits && *result == wide;
}

static bool divide(char op, const Type *type, Int128 a, Int128 b, Int128 *result)
{
    if (b == 0)
        return false;
    if (!type_is_signed(type)) {
        *result = (Int128)(op == '/' ? (Uint128)a / (Uint128)b : (Uint128)a % (Uint128)b);
        return true;
    }

    /* The least value has no negation. */
    if (b == -1 && !apply_wrapping('-', type, 0, a, result))
        return false;
    *result = op == '/' ? a / b : a % b;
    return true;
}

static bool shift(char op, const Type *type, Int128 a, Int128 b, Int128 *result)
{
    if (b < 0 || b >= integer_bits(type))
        return false;

    if (op == '<')
        *result = wrap_integer(type, (Int128)((Uint128)a << b));
    else if (type_is_signed(type))
        *result = a >> b;
    else
        *result = (Int128)((Uint128)a >> b);
    return true;
}

static bool compare(const char *op, const Type *type, Int128 a, Int128 b)
{
    if (a == b)
        return vf_is_one_of(op, "== <= >=");

    bool is_less = type_is_signed(type) ? a < b : (Uint128)a < (Uint128)b;
    return vf_is_one_of(op, is_less ? "!= < <=" : "!= > >=");
}

bool apply_operator(const char *op, const Type *type, Int128 a, Int128 b, Int128 *result)
{
    if (vf_is_one_of(op, "== != < <= > >=")) {
        *result = compare(op, type, a, b);
        return true;
    }

    /* `+=` is as `+`. */
    switch (op[0]) {
    case '&':
        *result = a & b;
        return true;
    case '|':
        *result = a | b;
        return true;
    case '^':
        *result = a ^ b;
        return true;
    case '/':
    case '%':
        return type->kind == TY_INT && divide(op[0], type, a, b, result);
    case '<':
    case '>':
        return type->kind == TY_INT && shift(op[0], type, a, b, result);
    default:
        return type->kind == TY_INT && apply_wrapping(op[0], type, a, b, result);
    }
}

static bool power(const Type *type, Int128 base, Int128 exponent, Int128 *result)
{
    *result = 1;
    bool fits = exponent <= WIDEST;
    for (Int128 i = 0; i < exponent && fits; i++)
        fits = apply_wrapping('*', type, *result, base, result);
    return fits;
}

static guint significant_bits(Uint128 bits)
{
    guint count = 0;
    for (; bits; bits >>= 1)
        count++;
    return count;
}

static guint count_ones(Uint128 bits)
{
    return __builtin_popcountll((guint64)bits) + __builtin_popcountll((guint64)(bits >> HALF));
}

static bool count_bits(const char *name, const Type *type, Uint128 bits, Int128 *result)
{
    if (same_text(name, "count_ones"))
        *result = count_ones(bits);
    else if (same_text(name, "is_power_of_two"))
        *result = count_ones(bits) == 1;
    else if (same_text(name, "leading_zeros"))
        *result = integer_bits(type) - significant_bits(bits);
    else if (same_text(name, "trailing_zeros"))
        *result = MIN(integer_bits(type), count_ones(~bits & (bits - 1)));
    else
        return false;
    return true;
}

bool apply_integer_method(const char *name, const Type *type, Int128 a, Int128 b, Int128 *result)
{
    static const struct {
        const char *name;
        char op;
    } wrapping[] = {{"wrapping_add", '+'}, {"wrapping_sub", '-'}, {"wrapping_mul", '*'}};

    for (size_t i = 0; i < G_N_ELEMENTS(wrapping); i++) {
        if (same_text(name, wrapping[i].name)) {
            apply_wrapping(wrapping[i].op, type, a, b, result);
            return true;
        }
    }

    if (same_text(name, "pow"))
        return power(type, a, b, result);
    if (same_text(name, "abs"))
        return apply_wrapping(a < 0 ? '-' : '+', type, 0, a, result);
    return count_bits(name, type, low_bits(type, a), result);
}

bool scalar_literal(Session *session, const Token *token, Int128 *number)
{
    if (token->kind == TOKEN_INT)
        return !literal_is_float(token) && literal_integer(token, (Uint128 *)number);

    if (token_is_any(token, "true false")) {
        *number = token_is(token, "true");
        return true;
    }
    if (token->kind != TOKEN_CHAR && token->kind != TOKEN_BYTE)
        return false;

    size_t length;
    const char *text = literal_value(session, token, &length);
    if (!text)
        return false;

    if (token->kind == TOKEN_CHAR)
        *number = g_utf8_get_char(text);
    else
        *number = g_ascii_strtoll(text, NULL, 10);
    return true;
}
