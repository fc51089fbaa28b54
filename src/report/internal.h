/* What the reports share. */
#pragma once

#include "verdictfs/report.h"

#include <string.h>

/* Appends someone else's text, on one line and with its control characters made visible. */
static inline void vf_append_visible(GString *out, const char *text)
{
    vf_text_append_visible(out, text, strlen(text), /*multiline=*/false);
}

/* Appends our own label, someone else's text and a newline. */
static inline void vf_append_line(GString *out, const char *label, const char *text)
{
    g_string_append(out, label);
    vf_append_visible(out, text);
    g_string_append_c(out, '\n');
}

/* Without its newline, which it need not have. */
static inline size_t vf_first_line_length(const char *text, size_t length)
{
    const char *newline = memchr(text, '\n', length);
    return newline ? (size_t)(newline - text) : length;
}

/* "the oracle" or "the subject", whatever the config calls it. */
const char *vf_side_phrase(VfSide side);

/* "`a` for the oracle and `b` for the subject", or NULL unless it holds both. */
char *vf_values_text(const VfSignature *signature);

/* "oracle" or "subject", for a key in JSON. */
const char *vf_side_key(VfSide side);

/* Appends someone else's text to XML or HTML, as text. */
void vf_append_markup(GString *out, const char *bytes, size_t length, bool multiline);

/* Appends the start of a row's diff to XML or HTML. */
void vf_append_markup_diff(GString *out, VfEngine *engine, const VfRow *row);

/* The totals of a table that has items, and what they leave out. */
void vf_write_item_totals(GString *out, const VfVerdictTable *table);

/* Writes the member "hollow", unless no agreement is hollow. */
void vf_put_hollow_counts(VfJsonWriter *writer, const VfVerdictTable *table);

/* Appends ": 3 agree, 0 partial, ..." and a newline. */
void vf_write_status_counts(GString *out, const guint counts[VF_STATUS_COUNT]);

/* A line for each variant, or the member "variants". Nothing if there are none. */
void vf_write_variant_counts(GString *out, const VfVerdictTable *table);
void vf_put_variant_counts(VfJsonWriter *writer, const VfVerdictTable *table);

/* How long one side took, and both. A time that is not known counts as 0. */
double vf_side_seconds(const VfVerdict *verdict, VfSide side);
double vf_verdict_seconds(const VfVerdict *verdict);

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} VfSecondsText;

/* As a number for JSON or XML. */
VfSecondsText vf_seconds_text(double seconds);

/* Someone else's lines, made visible. Of more than `max_bytes`, the middle is left out. */
char *vf_excerpt(const char *bytes, size_t length, size_t max_bytes);

/* NULL unless the verdict fails and the side wrote to its stderr. */
char *vf_stderr_excerpt(const VfEngine *engine, const VfVerdict *verdict, VfSide side);

/* What JUnit and HTML say of the row at this index beside its status, or NULL. */
const char *vf_check_report_remark(const VfCheckReport *report, guint index);

/* A line for each tool of which the sides name different versions. Needs both results loaded. */
void vf_write_version_notes(GString *out, const VfVerdict *verdict);
