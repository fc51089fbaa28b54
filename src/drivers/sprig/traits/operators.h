/* The operators, and the traits of `core` that the language ties them to. */
#pragma once

#include "syntax/ast.h"

typedef enum {
    OP_ARITHMETIC,
    OP_BITWISE,
    OP_SHIFT,
    OP_COMPARISON,
    OP_PREFIX,
    OP_INDEX
} OperatorClass;

typedef struct {
    const char *spelling;
    OperatorClass class;
    const char *module; /* below `core::ops`, or NULL for `core::cmp` */
    const char *trait, *method;
} Operator;

/* For a unary, binary, compound or index expression. `a += b` gives the row of `+`. */
const Operator *operator_of(const Node *expr);
