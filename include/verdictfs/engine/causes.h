/* Failing fixtures, grouped by what would fix them. */
#pragma once

#include "verdictfs/engine/verdicts.h"

/* One fault may show in many places, or in place of many kinds of node. So a cause may leave open
 * one part of a VF_DIFFERENCE_SHAPE signature, which is then zero. */
typedef enum {
    VF_OPEN_NOTHING,
    VF_OPEN_WHERE,
    VF_OPEN_ORACLE_SHAPE,
    VF_OPEN_SUBJECT_SHAPE,
} VfOpenPart;

typedef struct {
    VfSignature signature;
    VfOpenPart open_part;
} VfPattern;

/* Differences that one fix would probably remove. */
typedef struct {
    VfPattern pattern;
    char *name;      /* of [a-z0-9-]; unique in its table, and the same for the same pattern */
    GPtrArray *rows; /* each const VfRow that shows it, in the table's order */
    guint fixes;     /* how many of them have no other cause */

    /* The smallest fixture that has no other cause, or else the smallest. */
    const VfRow *example;
    const VfDifference *example_difference;
    bool fixes_example;
} VfCause;

/* Each VfCause of a table whose rows are explained, best fix first. They point into it. */
GPtrArray *vf_find_causes(const VfVerdictTable *table);
