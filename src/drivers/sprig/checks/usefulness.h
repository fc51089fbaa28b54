/* Which values patterns match. */
#pragma once

#include "mir/properties.h"

typedef enum {
    COVERS_ALL,
    COVERS_SOME,
    COVERAGE_UNKNOWN /* they may cover more than sprig can tell */
} Coverage;

Coverage coverage_of(Checker *c, Type *type, VfList patterns);

/* A pattern that is tried after others. */
typedef struct {
    const Node *pattern;
    bool has_guard;
    bool is_useful; /* it may match a value that gets past those before it */
} Candidate;

/* Sets the `is_useful` of each. */
void find_useful(Checker *c, Type *type, VfList candidates);

/* ranges.c: the values of a bool, a char or an integer. Signed numbers are shifted, so that all
 * compare as unsigned ones. */
typedef struct {
    Uint128 low, high;
} IntRange;

IntRange range_of_type(const Type *type);
/* `pattern` is NULL for a wildcard. */
IntRange range_of_pattern(Checker *c, const Node *pattern, const Type *type);
/* Whether an N_PAT_RANGE is sure to hold no value. */
bool is_empty_range(Checker *c, const Node *pattern);
/* Whether the pattern is, or ends in, a constant that sprig can't take apart. */
bool is_opaque_pattern(Checker *c, const Node *pattern);
