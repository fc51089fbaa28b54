/* Verdicts as text: the files of the mount, and what the commands print. Changes nothing. */
#pragma once

#include "verdictfs/baseline.h"
#include "verdictfs/engine/items.h"

/* The path in the corpus that names a fixture, without its variant. */
char *vf_fixture_name(const VfFixture *fixture);

/* A phrase for people, without names or positions. */
char *vf_difference_text(const VfDifference *difference);

/* The same without its two values. */
char *vf_difference_kind_text(const VfDifference *difference);

/* Likewise for a cause. It may hold control characters. */
char *vf_cause_text(const VfCause *cause);
/* Its text, its counts and its smallest fixture. */
void vf_report_cause(GString *out, const VfCause *cause);

/* One word for scripts, and a few for people. Both are NULL where there is nothing to remark. */
const char *vf_cause_mark_name(VfCauseMark mark);
const char *vf_hollow_name(VfHollow kind);
const char *vf_hollow_text(VfHollow kind);
const char *vf_baseline_status_name(VfBaselineStatus status);
const char *vf_baseline_status_text(VfBaselineStatus status);

/* The side of a verdict that was asked for one. */
static inline VfSide vf_only_side(unsigned sides)
{
    return sides == VF_ONLY_ORACLE ? VF_ORACLE : VF_SUBJECT;
}

/* Needs a verdict of one side that is loaded VF_WITH_TEXT. */
void vf_write_side_json(GString *out, const VfEngine *engine, const VfVerdict *verdict);

/* These need a verdict of both sides that is loaded VF_WITH_TEXT, unless it is `agree`. */
void vf_report_diff(GString *out, const VfVerdict *verdict);
void vf_write_diff_json(GString *out, const VfEngine *engine, const VfVerdict *verdict);
void vf_write_quickfix(GString *out, const VfEngine *engine, const VfVerdict *verdict);

/* A unified diff of the item's two texts, after what was left out of it. Empty only for `agree`. */
void vf_write_item_diff(GString *out, const VfConfig *config, const VfItem *item);

/* For a person: where the sides differ, what each has there, the cause, stderr, and how to run them
 * by hand. Loads the verdict, which has both sides. `causes` holds each VfCause of the fixture; if
 * it is NULL, no fixtures are counted. False if the wait was given up. */
bool vf_report_explanation(GString *out, VfEngine *engine, VfVerdict *verdict,
                           const GPtrArray *causes, const VfWait *wait);

/* The same in a few lines, for a cause's example and without the commands. */
bool vf_report_cause_explanation(GString *out, VfEngine *engine, const VfCause *cause,
                                 const VfWait *wait);

/* Needs a verdict that is loaded VF_WITH_INPUTS. */
void vf_report_why(GString *out, const VfEngine *engine, const VfVerdict *verdict);

void vf_report_summary(GString *out, const VfEngine *engine, const VfVerdictTable *table);
void vf_write_summary_json(GString *out, const VfEngine *engine, const VfVerdictTable *table);
void vf_write_failing(GString *out, const VfEngine *engine, const VfVerdictTable *table);

/* Needs a table that has items. A line for each fixture whose items don't all agree, and totals. */
void vf_report_score(GString *out, const VfEngine *engine, const VfVerdictTable *table);

/* Writes the member "items". */
void vf_put_item_counts(VfJsonWriter *writer, const VfItemCounts *counts);

/* Two parts of the summary: the hollow agreements, and its last line. */
void vf_report_hollow(GString *out, const VfVerdictTable *table);
void vf_report_counts(GString *out, const VfVerdictTable *table);

/* These need a table whose rows are explained. */
void vf_report_causes(GString *out, const VfVerdictTable *table, guint max_causes);
void vf_write_causes_json(GString *out, const VfEngine *engine, const VfVerdictTable *table);
void vf_report_quickfix(GString *out, const VfEngine *engine, const VfVerdictTable *table);

/* A line for each of the few fixtures that took much longer than the others. */
void vf_report_slowest(GString *out, const VfVerdictTable *table);

/* A line on the fixtures that an early stop left out, if there are any. */
void vf_report_not_run(GString *out, const VfCheckReport *report);

/* The start and the end of each text side's stderr, for a verdict that is `differ`. */
void vf_report_text_stderr(GString *out, const VfEngine *engine, const VfVerdict *verdict);

/* Write the members "seconds" and, for a verdict that fails, "stderr", unless they are empty. */
void vf_put_seconds(VfJsonWriter *writer, const VfVerdict *verdict);
void vf_put_stderr(VfJsonWriter *writer, const VfEngine *engine, const VfVerdict *verdict);

/* The member "filter", with the command of each side that has one; nothing if neither has. */
void vf_put_filters(VfJsonWriter *writer, const VfConfig *config);

/* Each loads the verdicts that it shows. */
void vf_report_junit(GString *out, const VfCheckReport *report);
void vf_report_html(GString *out, const VfCheckReport *report);
