/* Relates a side's value to what a filter has made of it. */
#pragma once

#include "verdictfs/compare.h"

typedef struct {
    const VfJson *before, *after;
} Filtering;

/* Whether `part` is `whole`, but for members that were taken out of objects or put in another
 * order. */
bool vf_is_part_of(const VfJson *part, const VfJson *whole);

/* `by_path` is an object whose keys are jq paths in the value before. Writes it with the paths of
 * the same things in the value after, and without those that can't be found there for sure. */
void vf_put_moved_paths(VfJsonWriter *writer, VfArena *arena, const VfJson *by_path,
                        const Filtering *filtering);
