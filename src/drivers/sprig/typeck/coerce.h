/* The kinds of coercion. Each adjusts the expression if it applies, and else changes nothing. */
#pragma once

#include "typeck/trait_uses.h"

/* unsize.c */
bool coerce_unsized(Checker *c, Node *expr, Type *source, Type *target);

/* reify.c: whether the type can become a TY_FN_POINTER, and which. */
bool is_function(const Type *type);
Type *as_pointer(Checker *c, Type *function);
bool coerce_function(Checker *c, Node *expr, Type *source, Type *target);
