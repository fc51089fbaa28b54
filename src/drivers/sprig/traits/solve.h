/* Proves predicates, from the item's own bounds and the impls of the crate and the library. */
#pragma once

#include "traits/instantiate.h"

typedef enum {
    HOLDS,
    UNDECIDED,
    FAILS
} Outcome;

/* Assumes the predicates of the item and of its parent, and all that their supertraits add. */
void assume_predicates(Infer *in, const Def *item, VfList args);

/* The same without the parent's. */
void assume_own_predicates(Infer *in, const Def *item, VfList args);

/* Adds the predicate and all that its supertraits add to `list`. Projections are not normalised. */
void elaborate(Infer *in, Type *predicate, VfList *list);
/* The same for the bounds that come with a `dyn`, a projection or an opaque type. */
VfList inherent_bounds(Infer *in, Type *self);

/* Whether the projections among such a bound's other arguments can be normalised. */
bool is_usable_bound(Infer *in, const Type *bound);

/* `self: trait<argument>`. `argument` may be NULL. */
Type *trait_predicate(Infer *in, const Def *trait, Type *self, Type *argument);
/* `self: Trait`, for the lang item of that name. */
Type *lang_predicate(Infer *in, const char *lang, Type *self);
/* The TY_IMPLEMENTS behind an item of a trait with these arguments. */
Type *parent_predicate(Infer *in, const Def *item, VfList args);
/* Abandons the check if the library has none such. */
const Def *lang_item(Infer *in, const char *name);

static inline bool is_lang(const Def *def, const char *name)
{
    return def && same_text(def->lang, name);
}

/* A TY_IMPLEMENTS itself, or the projection of a TY_EQUALS. */
static inline Type *left_side(Type *predicate)
{
    return predicate->kind == TY_EQUALS ? type_arg(predicate, 0) : predicate;
}

/* The Self of a TY_IMPLEMENTS or a TY_EQUALS. */
static inline Type *subject_of(const Type *predicate)
{
    if (predicate->kind == TY_EQUALS)
        predicate = type_arg(predicate, 0);
    return type_arg(predicate, 0);
}

/* unify(), as a step of a proof. */
static inline Outcome equate_outcome(Infer *in, Type *a, Type *b)
{
    bool same = unify(in, a, b);
    return same ? HOLDS : FAILS;
}

/* Whether one of the types is the same as that one already. */
bool has_same_type(Infer *in, VfList types, Type *type);

void require(Infer *in, Type *predicate);
/* Requires what the item and its parent ask of these arguments. */
void require_predicates(Infer *in, const Def *item, VfList args);

/* Works on the pending predicates from that index on, until nothing more can be learnt. The
 * first that fails is taken out, and left in `in->failed`. */
Outcome select_where_possible(Infer *in, guint from);
/* The same for all obligations, outside any snapshot. An undecided one is stalled: it leaves
 * `pending`, and comes back when one of its variables gets a value. So time is linear in them. */
Outcome select_all(Infer *in);
/* Makes all that are stalled pending again. */
void wake_all(Infer *in);
/* Those, pending or stalled, whose Self is that variable; some more than once. */
VfList obligations_for_self(Infer *in, const Type *variable);
/* What would come of the predicate. It decides nothing. */
Outcome outcome_of(Infer *in, Type *predicate);
/* One step of a proof, whose conditions are left pending. */
Outcome solve(Infer *in, const Obligation *goal);

/* The type that a projection stands for, or a variable that will be. */
Type *normalize(Infer *in, Type *projection);

/* Replaces an item of a trait, with arguments that are all known, by that of the impl that applies.
 * If the impl has none, the trait's stays. False if no impl is found. */
bool resolve_instance(Infer *in, const Def **item, VfList *args);

/* The TY_IMPLEMENTS that an impl provides, with these arguments. */
Type *impl_trait(Infer *in, const Def *impl, VfList args);
