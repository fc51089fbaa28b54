#include "typeck/operator_traits.h"

static const Operator BINARY_OPERATORS[] = {
    {.spelling = "+",
     .class = OP_ARITHMETIC,
     .trait = "add",
     .method = "add",
     .assignment = "add_assign"},
    {.spelling = "-",
     .class = OP_ARITHMETIC,
     .trait = "sub",
     .method = "sub",
     .assignment = "sub_assign"},
    {.spelling = "*",
     .class = OP_ARITHMETIC,
     .trait = "mul",
     .method = "mul",
     .assignment = "mul_assign"},
    {.spelling = "/",
     .class = OP_ARITHMETIC,
     .trait = "div",
     .method = "div",
     .assignment = "div_assign"},
    {.spelling = "%",
     .class = OP_ARITHMETIC,
     .trait = "rem",
     .method = "rem",
     .assignment = "rem_assign"},
    {.spelling = "&",
     .class = OP_BITWISE,
     .trait = "bitand",
     .method = "bitand",
     .assignment = "bitand_assign"},
    {.spelling = "|",
     .class = OP_BITWISE,
     .trait = "bitor",
     .method = "bitor",
     .assignment = "bitor_assign"},
    {.spelling = "^",
     .class = OP_BITWISE,
     .trait = "bitxor",
     .method = "bitxor",
     .assignment = "bitxor_assign"},
    {.spelling = "<<",
     .class = OP_SHIFT,
     .trait = "shl",
     .method = "shl",
     .assignment = "shl_assign"},
    {.spelling = ">>",
     .class = OP_SHIFT,
     .trait = "shr",
     .method = "shr",
     .assignment = "shr_assign"},
    {.spelling = "==", .class = OP_COMPARISON, .trait = "eq", .method = "eq"},
    {.spelling = "!=", .class = OP_COMPARISON, .trait = "eq", .method = "ne"},
    {.spelling = "<", .class = OP_COMPARISON, .trait = "partial_ord", .method = "lt"},
    {.spelling = "<=", .class = OP_COMPARISON, .trait = "partial_ord", .method = "le"},
    {.spelling = ">", .class = OP_COMPARISON, .trait = "partial_ord", .method = "gt"},
    {.spelling = ">=", .class = OP_COMPARISON, .trait = "partial_ord", .method = "ge"},
};

static const Operator NEG = {.spelling = "-", .class = OP_PREFIX, .trait = "neg", .method = "neg"};
static const Operator NOT = {.spelling = "!", .class = OP_PREFIX, .trait = "not", .method = "not"};

const Operator *operator_of(const Node *expr)
{
    const char *spelling = expr->name.text;
    if (expr->kind == N_UNARY)
        return same_text(spelling, NEG.spelling) ? &NEG : &NOT;

    size_t length = strlen(spelling);
    if (expr->kind == N_COMPOUND_ASSIGN)
        length -= strlen("=");

    for (size_t i = 0; i < G_N_ELEMENTS(BINARY_OPERATORS); i++) {
        const Operator *op = &BINARY_OPERATORS[i];
        if (strlen(op->spelling) == length && strncmp(op->spelling, spelling, length) == 0)
            return op;
    }
    g_assert_not_reached();
}
