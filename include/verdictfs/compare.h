/* Verdicts and differences. The texts are JSON, laid out as vf_json_reindent does. */
#pragma once

#include "verdictfs/run.h"

/* From best to worst. */
typedef enum {
    VF_STATUS_AGREE,
    VF_STATUS_PARTIAL,
    VF_STATUS_DIFFER,
    VF_STATUS_SKIP,
    VF_STATUS_ERROR,
    VF_STATUS_COUNT,
} VfStatus;

VfStatus vf_status_of(VfOutcome oracle, VfOutcome subject, bool same_text, bool partial);
const char *vf_status_name(VfStatus status);

/* Whether `check` fails on it. */
bool vf_status_fails(VfStatus status);

/* The source positions that two sides' notes give for paths in their JSON. */
typedef struct VfSpans VfSpans;

VfSpans *vf_spans_new(const GString *oracle_notes, const GString *subject_notes);
void vf_spans_free(VfSpans *spans);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfSpans, vf_spans_free)

/* "file:line:col" for a jq path in one side's text, or for the nearest path above it; or NULL. */
const char *vf_spans_find(VfSpans *spans, VfSide side, const char *path);

/* Appends a unified diff. Each hunk's header has the jq path and source position of its first
 * change. */
void vf_write_diff(GString *out, const char *const names[VF_SIDE_COUNT],
                   const GString *const texts[VF_SIDE_COUNT], VfSpans *spans);

/* Writes an array with each path at which the two values differ, and what each side has there. */
void vf_write_differences(VfJsonWriter *writer, const GString *const texts[VF_SIDE_COUNT]);

/* One difference, told without names or positions. */
typedef struct {
    const char *phrase;               /* the whole of it; or "", and then: */
    const char *where;                /* such as "call.args" */
    const char *kinds[VF_SIDE_COUNT]; /* what each side has there; a node's kind is in backticks */
    const char *path, *position;      /* of this instance; either may be "" */
} VfDifference;

/* The differences between two results, with arrays aligned, and without the numbers that only moved
 * because something came or went. `patterns` are the sides' `partial` keys. */
VfList vf_find_differences(VfArena *arena, const VfResult *const results[VF_SIDE_COUNT],
                           const char *const patterns[VF_SIDE_COUNT]);

/* "the oracle" or "the subject", whatever the config calls it. */
const char *vf_side_phrase(VfSide side);
const char *vf_left_out_phrase(VfArena *arena, VfSide side, const char *what);

/* What a side's notes say that it left out, a string each. */
VfList vf_placeholders_of(VfArena *arena, const VfResult *result);

/* Where a failed side's stderr says that it crashed, and its message there without names and
 * numbers. Either may be "". */
typedef struct {
    const char *file, *line, *message;
} VfCrash;

VfCrash vf_find_crash(VfArena *arena, const VfResult *result, const VfFixture *fixture);

/* An estimate, on the high side, of the bytes that any one comparison of these results needs. */
size_t vf_comparison_cost(const VfResult *const results[VF_SIDE_COUNT]);
