/* Pairs the members of two JSON objects by key, and repeated keys by their turn. */
#pragma once

#include "verdictfs/compare.h"

typedef struct {
    const VfJson *a, *b; /* one may be NULL */
} Pair;

/* Pairs in the order of `a`, then what only `b` has. Sets `is_reordered` if `b` has the common keys
 * in another order. */
GArray *vf_pair_members(const VfJson *a, const VfJson *b, bool *is_reordered);

/* The last byte at which two texts were seen to differ, in each of them. Zero at first. */
typedef struct {
    const char *a, *b;
} Mismatch;

/* Whether both values are there, and spelled alike. `last` spares a walk down to a difference from
 * reading the text before it again at each level. */
bool vf_same_text(Pair pair, Mismatch *last);
