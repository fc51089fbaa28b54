#pragma once

#include "pairs.h"
#include "verdictfs/compare.h"

/* The first lines that differ in two arrays of lines. One is NULL if its side has ended. */
Pair vf_first_differing_lines(Pair streams);

/* How two arrays of lines differ, which they must. `name` is the stream's, or the file's. */
VfDifference vf_difference_of_lines(VfArena *arena, const VfFixture *fixture, const char *name,
                                    Pair streams);

/* The text of this line, which may be NULL, and of those after it. */
GString *vf_text_from(const VfJson *line);
