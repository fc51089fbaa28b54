/* The values that a literal, a const or a range matches. */
#include "checks/usefulness.h"
#include "consteval/consteval.h"

enum {
    LAST_CHAR = 0x10ffff
};

static bool names_const(const Checker *c, const Node *value)
{
    return def_is(find_typed(c->session, value)->target, N_CONST);
}

/* Of a path pattern, or of the end of a range. */
static bool const_value(Checker *c, const Node *path, Int128 *value)
{
    const Typed *constant = find_typed(c->session, path);
    if (!type_is_scalar(shallow_resolve(constant->type)) ||
        is_float(shallow_resolve(constant->type)))
        return false;
    return const_item_value(c->program, constant->target, constant->args, value);
}

static bool is_opaque_value(Checker *c, const Node *value)
{
    if (!value)
        return false;
    if (value->kind == N_LITERAL)
        return value->token->kind == TOKEN_BYTE_STR;

    Int128 unused;
    return names_const(c, value) && !const_value(c, value, &unused);
}

bool is_opaque_pattern(Checker *c, const Node *pattern)
{
    return is_opaque_value(c, pattern) || is_opaque_value(c, pattern->lhs) ||
           is_opaque_value(c, pattern->rhs);
}

/* What is added to each value, so that the least is 0. */
static Uint128 bias_of(const Type *type)
{
    bool is_signed = type->kind == TY_INT && type->name[0] == 'i';
    if (!is_signed)
        return 0;
    return (Uint128)1 << (integer_bits(type) - 1);
}

static Uint128 literal_number(Checker *c, const Node *literal, const Type *type)
{
    size_t length;
    const char *text = literal_value(c->session, literal->token, &length);
    if (type->kind == TY_BOOL)
        return same_text(text, "true") ? 1 : 0;
    if (type->kind == TY_CHAR)
        return g_utf8_get_char(text);

    Uint128 number;
    literal_integer(&(Token){.text = text}, &number);
    return number;
}

static Uint128 biased_value(Checker *c, const Node *value, const Type *type)
{
    if (names_const(c, value)) {
        Int128 number = 0;
        const_value(c, value, &number);
        return bias_of(type) + (Uint128)number;
    }

    if (value->kind == N_UNARY)
        return bias_of(type) - literal_number(c, value->operand, type);
    return bias_of(type) + literal_number(c, value, type);
}

IntRange range_of_type(const Type *type)
{
    switch (type->kind) {
    case TY_BOOL:
        return (IntRange){.high = 1};
    case TY_CHAR:
        return (IntRange){.high = LAST_CHAR};
    default:
        return (IntRange){.high = ~(Uint128)0 >> (128 - integer_bits(type))};
    }
}

/* Where its lint is allowed, a literal that is out of range wraps around. */
static Uint128 wrapped_value(Checker *c, const Node *literal, const Type *type)
{
    Uint128 value = biased_value(c, literal, type);
    if (type->kind == TY_INT)
        return value & range_of_type(type).high;
    return value;
}

static IntRange single_value(Uint128 value)
{
    return (IntRange){.low = value, .high = value};
}

IntRange range_of_pattern(Checker *c, const Node *pattern, const Type *type)
{
    IntRange range = {.high = ~(Uint128)0};
    if (!pattern)
        return range;
    if (pattern->kind == N_PAT_PATH)
        return single_value(biased_value(c, pattern, type));
    if (pattern->kind == N_PAT_LITERAL)
        return single_value(wrapped_value(c, pattern->operand, type));

    if (pattern->lhs)
        range.low = wrapped_value(c, pattern->lhs, type);
    if (pattern->rhs)
        range.high = wrapped_value(c, pattern->rhs, type);
    if (pattern->rhs && !(pattern->flags & F_INCLUSIVE))
        range.high--;

    if (range.low > range.high)
        abandon(c->in, "empty range pattern");
    return range;
}

bool is_empty_range(Checker *c, const Node *pattern)
{
    const Type *type = shallow_resolve(typed_of(c, pattern)->type);
    if (!pattern->rhs || (type->kind != TY_INT && type->kind != TY_CHAR))
        return false;
    if (is_opaque_pattern(c, pattern))
        return false;

    Uint128 low = pattern->lhs ? biased_value(c, pattern->lhs, type) : 0;
    Uint128 high = biased_value(c, pattern->rhs, type);

    /* An end that overflows is another error. */
    if (MAX(low, high) > range_of_type(type).high)
        return false;
    return low > high || (low == high && !(pattern->flags & F_INCLUSIVE));
}
