/* Failing fixtures, grouped by what would fix them. */
#pragma once

#include "verdictfs/engine/verdicts.h"

/* One fault may show in many places, or in place of many kinds of node. So a cause may leave open
 * one part of its signature, which is then zero. */
typedef enum {
    VF_OPEN_NOTHING,
    VF_OPEN_WHERE,
    VF_OPEN_ORACLE_SHAPE,
    VF_OPEN_SUBJECT_SHAPE,
    VF_OPEN_VALUES,
} VfOpenPart;

typedef struct {
    VfSignature signature;
    VfOpenPart open_part;
} VfPattern;

/* How a failing row compares with the known failures. */
typedef enum {
    VF_ROW_NO_HISTORY, /* there is no list of them */
    VF_ROW_KNOWN,
    VF_ROW_CHANGED, /* it was known to fail in another way */
    VF_ROW_WORSE,   /* likewise, and now it has a worse status or more differences */
    VF_ROW_NEW,
    VF_ROW_HISTORY_COUNT,
} VfRowHistory;

typedef enum {
    VF_CAUSE_UNMARKED,
    VF_CAUSE_NEW,     /* a new or worse row shows it, and no known one */
    VF_CAUSE_GROWN,   /* it is not new, but accounts for new or worse rows */
    VF_CAUSE_CHANGED, /* it accounts only for changed rows, which may have had it before */
} VfCauseMark;

/* Differences that one fix would probably remove. */
typedef struct {
    VfPattern pattern;
    char *name;      /* of [a-z0-9-]; unique in its table, and the same for the same pattern */
    GPtrArray *rows; /* each const VfRow that shows it, in the table's order */
    GPtrArray *differences; /* the first const VfDifference of each of those rows that shows it */
    GPtrArray
        *followers; /* each VfCause that only comes with this one; it has no name or example */
    guint fixes;    /* how many of them have no other cause */

    guint row_counts[VF_ROW_HISTORY_COUNT];
    VfCauseMark mark;
    guint unexpected;  /* how many new, worse or changed rows it accounts for */
    guint regressions; /* how many of those are new or worse */

    /* The smallest fixture that has no other cause, or else the smallest. New rows are preferred,
     * and then worse and changed ones. */
    const VfRow *example;
    const VfDifference *example_difference;
    bool fixes_example;
} VfCause;

/* Each VfCause of a table whose rows are explained, best fix first. They point into it. */
GPtrArray *vf_find_causes(const VfVerdictTable *table);

/* The same, given each row's history. Marked causes come first, by their regressions. */
GPtrArray *vf_find_causes_since(const VfVerdictTable *table, const VfRowHistory *histories);

/* Whether its mark is, or will be, VF_CAUSE_NEW. */
bool vf_cause_is_new(const VfCause *cause);

/* Whether the difference fits the cause's pattern. */
bool vf_cause_covers(const VfCause *cause, const VfDifference *difference);
