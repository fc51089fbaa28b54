/* Lays JSON values over each other, and writes the result in one canonical spelling. */
#pragma once

#include "verdictfs/base.h"

/* `layers` is a list of at least one VfJson, the lowest first. Objects are merged member by member,
 * and any other value replaces what is below it.
 *
 * Keys are sorted, except that those in `leading_keys` come first in the outermost object. That
 * array ends with NULL and may itself be NULL; the merged object must have each of its keys. */
void vf_put_merged(VfJsonWriter *writer, VfArena *arena, const VfList *layers,
                   const char *const *leading_keys);
