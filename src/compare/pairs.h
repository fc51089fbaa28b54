/* Values of the two sides that stand for each other. */
#pragma once

#include "verdictfs/compare.h"

/* Throughout this module, `a` is the oracle's and `b` is the subject's. */
typedef struct {
    const VfJson *a, *b; /* one may be NULL */
} Pair;

static inline const VfJson *pair_side(Pair pair, VfSide side)
{
    return side == VF_ORACLE ? pair.a : pair.b;
}

/* The oracle's value if there is one, else the subject's. */
static inline const VfJson *pair_either(Pair pair)
{
    return pair.a ? pair.a : pair.b;
}

/* The next sibling of each. */
static inline Pair pair_next(Pair pair)
{
    return (Pair){.a = pair.a ? pair.a->next : NULL, .b = pair.b ? pair.b->next : NULL};
}

static inline bool is_container(const VfJson *value)
{
    return value->type == VF_JSON_ARRAY || value->type == VF_JSON_OBJECT;
}

/* Whether two members of objects have keys that are spelled alike. */
bool vf_same_key(const VfJson *a, const VfJson *b);

/* Pairs the members of two objects by key; a key that is repeated pairs first with first, and so
 * on. The pairs are in the order of `a`, and then comes what only `b` has. Sets `is_reordered` if
 * `b` has the common keys in another order. */
GArray *vf_pair_members(const VfJson *a, const VfJson *b, bool *is_reordered);

/* The last byte at which two texts were seen to differ, in each of them. Zero at first. */
typedef struct {
    const char *a, *b;
} Mismatch;

/* Whether both values are there, and spelled alike. A walk down to a deep difference asks this at
 * each level; `last` saves it from reading the text before that difference again each time. */
bool vf_same_text(Pair pair, Mismatch *last);
