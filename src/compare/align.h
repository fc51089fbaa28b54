/* Which elements of two arrays stand for each other. */
#pragma once

#include "members.h"

/* Remembers the hashes of containers. */
typedef GHashTable Shapes;

/* A hash of a value's kind and its plain members, such as a name. Whole numbers don't count. */
guint32 vf_outline_of(const VfJson *value);

bool vf_is_whole_number(const VfJson *value);

/* Pairs in order. If the arrays hold the same things in another order, sets `is_reordered`. */
GArray *vf_align(Shapes *shapes, const VfJson *first, const VfJson *second, bool *is_reordered);
