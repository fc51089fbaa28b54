/* The kinds of coercion. Each adjusts the expression if it applies, and else changes nothing. */
#pragma once

#include "typeck/common.h"

/* unsize.c */
bool coerce_unsized(Checker *c, Node *expr, Type *source, Type *target);

/* reify.c */

/* Whether the type can become a TY_FN_POINTER. */
bool is_function(const Type *type);
bool coerce_function(Checker *c, Node *expr, Type *source, Type *target);
