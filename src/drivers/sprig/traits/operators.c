#include "traits/operators.h"

static const Operator operators[] = {
    {"+", OP_ARITHMETIC, "arith", "Add", "add"},    {"-", OP_ARITHMETIC, "arith", "Sub", "sub"},
    {"*", OP_ARITHMETIC, "arith", "Mul", "mul"},    {"/", OP_ARITHMETIC, "arith", "Div", "div"},
    {"%", OP_ARITHMETIC, "arith", "Rem", "rem"},    {"&", OP_BITWISE, "bit", "BitAnd", "bitand"},
    {"|", OP_BITWISE, "bit", "BitOr", "bitor"},     {"^", OP_BITWISE, "bit", "BitXor", "bitxor"},
    {"<<", OP_SHIFT, "bit", "Shl", "shl"},          {">>", OP_SHIFT, "bit", "Shr", "shr"},
    {"==", OP_COMPARISON, NULL, "PartialEq", "eq"}, {"!=", OP_COMPARISON, NULL, "PartialEq", "ne"},
    {"<", OP_COMPARISON, NULL, "PartialOrd", "lt"}, {"<=", OP_COMPARISON, NULL, "PartialOrd", "le"},
    {">", OP_COMPARISON, NULL, "PartialOrd", "gt"}, {">=", OP_COMPARISON, NULL, "PartialOrd", "ge"},
    {"-", OP_PREFIX, "arith", "Neg", "neg"},        {"!", OP_PREFIX, "bit", "Not", "not"},
};

static const Operator indexing = {"[]", OP_INDEX, "index", "Index", "index"};

const Operator *operator_of(const Node *expr)
{
    if (expr->kind == N_INDEX)
        return &indexing;
    size_t length = strlen(expr->name.text) - (expr->kind == N_COMPOUND_ASSIGN);
    for (const Operator *op = operators; op < operators + G_N_ELEMENTS(operators); op++)
        if ((op->class == OP_PREFIX) == (expr->kind == N_UNARY) && strlen(op->spelling) == length &&
            strncmp(op->spelling, expr->name.text, length) == 0)
            return op;
    g_assert_not_reached();
}
