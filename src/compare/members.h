/* Pairs the members of two JSON objects by key, and repeated keys by their turn. */
#pragma once

#include "verdictfs/compare.h"

typedef struct {
    const VfJson *a, *b; /* one may be NULL */
} Pair;

/* Pairs in the order of `a`, then what only `b` has. Sets `is_reordered` if `b` has the common keys
 * in another order. */
GArray *vf_pair_members(const VfJson *a, const VfJson *b, bool *is_reordered);

bool vf_same_text(const VfJson *a, const VfJson *b);

/* Appends the step from a value's parent to it. */
void vf_append_step(GString *path, const VfJson *value);
