/* The operators, and the traits of `core` that the language ties them to. */
#pragma once

#include "syntax/ast.h"

typedef enum {
    OP_ARITHMETIC,
    OP_BITWISE,
    OP_SHIFT,
    OP_COMPARISON,
    OP_PREFIX
} OperatorClass;

typedef struct {
    const char *spelling;
    OperatorClass class;
    const char *trait, *method; /* the trait by its name as a lang item */
    const char *assignment;     /* both of those, for `a += b` */
} Operator;

/* For a unary, binary or compound expression. `a += b` gives the row of `+`. */
const Operator *operator_of(const Node *expr);
