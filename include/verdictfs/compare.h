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
    VF_STATUSES,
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
void vf_write_diff(GString *out, const char *const names[VF_SIDES],
                   const GString *const texts[VF_SIDES], VfSpans *spans);

/* Writes an array with each path at which the two values differ, and what each side has there. */
void vf_write_differences(VfJsonWriter *writer, const GString *const texts[VF_SIDES]);
