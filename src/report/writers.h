/* The writers behind the table of files. */
#pragma once

#include "verdictfs/report.h"

/* A side's command, or its snapshot. */
char *vf_side_text(const VfSideConfig *side);

/* Appends someone else's text to XML or HTML, as text. */
void vf_append_markup(GString *out, const char *bytes, size_t length, bool multiline);

/* Appends the start of a row's diff to XML or HTML. */
void vf_append_markup_diff(GString *out, VfEngine *engine, const VfRow *row);

/* The name of a fixture in its config's list of known failures. */
char *vf_local_name(const VfFixture *fixture);

/* The names in a config's list. */
GPtrArray *vf_known_failures_names(const VfKnownFailures *ratchet, const VfConfig *config);
void vf_known_failures_forget(VfKnownFailures *ratchet, const VfConfig *config, const char *name);

/* Fills in the hollow counts and examples of a tally that has all its rows. */
void vf_verdict_table_count_hollow(VfVerdictTable *tally, VfEngine *engine);
void vf_put_hollow_counts(VfJsonWriter *writer, const VfVerdictTable *tally);

/* What JUnit and HTML say of a row beside its status, or NULL. */
const char *vf_check_report_remark(const VfCheckReport *checkup, guint row);

/* The side of a verdict that was asked for one. */
static inline VfSide vf_only_side(unsigned sides)
{
    return sides == VF_ONLY_ORACLE ? VF_ORACLE : VF_SUBJECT;
}

/* Appends one line's worth of someone else's text. */
static inline void vf_append_visible(GString *out, const char *text)
{
    vf_text_append_visible(out, text, strlen(text), false);
}
