/* What the files about the `filter` key share. */
#pragma once

#include "internal.h"

/* filtered_result.c */

enum {
    MAX_FILTER_PARTS = 2
};

/* The parts of a side's value that its filter is given, in one run each. */
typedef struct {
    const VfSideConfig *command;
    int count;                             /* 0 if the side is not filtered */
    const char *streams[MAX_FILTER_PARTS]; /* a text side's members; NULL for a whole JSON value */
} FilterParts;

FilterParts vf_filter_parts(const VfConfig *config, VfSide side);

/* The bytes of a stream, or with NULL the result's text. NULL if memory is short. */
GBytes *vf_filter_input(const VfResult *result, const char *stream);

/* The failure for that case. */
VfResult *vf_filter_lacks_memory(void);

/* The result with the filter's output in place of each part, or a failure if the filter failed. */
VfResult *vf_filtered_result(const VfResult *unfiltered, const FilterParts *parts,
                             VfResult *const outputs[]);

/* filtered_answer.c */

/* Replaces the answer of each side that has a filter by the filtered one. FILTER_NEEDS_TEXT means
 * that a record is lost, and the sides must be answered again. */
FilterOutcome vf_verdict_filter(VfEngine *engine, VfVerdict *verdict, const VfWait *wait);

/* Makes the fixture's filters run again. */
void vf_discard_filtered(VfEngine *engine, const VfFixture *fixture);

/* Runs the side's filter, if it has one, on this thread, and keeps nothing. */
VfResult *vf_filter_uncached(VfEngine *engine, const VfFixture *fixture, VfSide side,
                             const VfResult *unfiltered);
