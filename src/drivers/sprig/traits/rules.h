/* What the files with the rules of the built-in traits share. */
#pragma once

#include "traits/builtin.h"

typedef enum {
    RULE_HOLDS, /* if the conditions that it left pending do */
    RULE_UNDECIDED,
    RULE_FAILS,
    RULE_ASKS_IMPLS
} RuleAnswer;

/* `goal` is a TY_IMPLEMENTS, and `self` its first argument. */
typedef RuleAnswer Rule(Infer *in, Type *goal, Type *self);

Rule solve_auto_trait;               /* auto_traits.c */
Rule solve_fn_trait, solve_async_fn; /* callable.c */

/* callable.c: the value of an associated type of the Fn or AsyncFn family, or NULL. */
Type *callable_projection(Infer *in, const Type *projection);

/* These require the goal's trait of the parts of its type. */
RuleAnswer require_of(Infer *in, const Type *goal, Type *part);
RuleAnswer require_of_all(Infer *in, const Type *goal, VfList parts);
RuleAnswer require_of_captures(Infer *in, const Type *goal, const Type *closure);
