/* Which elements of two arrays stand for each other. */
#pragma once

#include "pairs.h"

/* Digits only, as in an id or an index. */
bool vf_is_whole_number(const VfJson *value);

/* A hash of a value's kind and its scalar members, such as a name. Whole numbers don't count. */
guint32 vf_outline_of(const VfJson *value);

/* Returns a Pair for each element, in order. If the arrays hold the same things in another order,
 * sets `is_reordered`, and the pairs are in no useful order. `content_hashes` is a table that
 * starts empty and lasts for one comparison, so that no container is hashed twice. */
GArray *vf_align(GHashTable *content_hashes, const VfJson *first, const VfJson *second,
                 bool *is_reordered);
