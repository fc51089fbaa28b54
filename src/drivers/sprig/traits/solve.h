/* Proves predicates, from the item's own bounds and the crate's impls. */
#pragma once

#include "types/infer.h"

typedef enum {
    HOLDS,
    UNDECIDED,
    FAILS
} Outcome;

/* Assumes the predicates of the item and of its parent, and all that their supertraits add. */
void assume_predicates(Infer *in, const Def *item, VfList args);

/* The same without the parent's. */
void assume_own_predicates(Infer *in, const Def *item, VfList args);

/* What may be assumed of `self`: the item's bounds, and those that come with a projection or a
 * `dyn`. */
VfList assumptions(Infer *in, Type *self);
/* That `self` implements the trait of a TY_DYN. */
Type *object_predicate(Infer *in, const Type *object, Type *self);

void require(Infer *in, Type *predicate);
/* Requires what the item and its parent ask of these arguments. */
void require_predicates(Infer *in, const Def *item, VfList args);

/* Works on the pending predicates from that index on, until nothing more can be learnt. */
Outcome settle(Infer *in, guint from);

/* The type that a projection stands for, or a variable that will be. */
Type *normalize(Infer *in, Type *projection);

/* The TY_IMPLEMENTS that an impl provides, with these arguments. */
Type *impl_trait(Infer *in, const Def *impl, VfList args);
