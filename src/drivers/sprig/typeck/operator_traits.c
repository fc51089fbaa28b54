#include "typeck/operator_traits.h"

static const Operator operators[] = {
    {"+", OP_ARITHMETIC, "add", "add", "add_assign"},
    {"-", OP_ARITHMETIC, "sub", "sub", "sub_assign"},
    {"*", OP_ARITHMETIC, "mul", "mul", "mul_assign"},
    {"/", OP_ARITHMETIC, "div", "div", "div_assign"},
    {"%", OP_ARITHMETIC, "rem", "rem", "rem_assign"},
    {"&", OP_BITWISE, "bitand", "bitand", "bitand_assign"},
    {"|", OP_BITWISE, "bitor", "bitor", "bitor_assign"},
    {"^", OP_BITWISE, "bitxor", "bitxor", "bitxor_assign"},
    {"<<", OP_SHIFT, "shl", "shl", "shl_assign"},
    {">>", OP_SHIFT, "shr", "shr", "shr_assign"},
    {"==", OP_COMPARISON, "eq", "eq"},
    {"!=", OP_COMPARISON, "eq", "ne"},
    {"<", OP_COMPARISON, "partial_ord", "lt"},
    {"<=", OP_COMPARISON, "partial_ord", "le"},
    {">", OP_COMPARISON, "partial_ord", "gt"},
    {">=", OP_COMPARISON, "partial_ord", "ge"},
    {"-", OP_PREFIX, "neg", "neg"},
    {"!", OP_PREFIX, "not", "not"},
};

const Operator *operator_of(const Node *expr)
{
    size_t length = strlen(expr->name.text) - (expr->kind == N_COMPOUND_ASSIGN);
    for (const Operator *op = operators; op < operators + G_N_ELEMENTS(operators); op++)
        if ((op->class == OP_PREFIX) == (expr->kind == N_UNARY) && strlen(op->spelling) == length &&
            strncmp(op->spelling, expr->name.text, length) == 0)
            return op;
    g_assert_not_reached();
}
