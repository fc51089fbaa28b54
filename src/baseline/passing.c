/* The rule for whether a check passes. */
#include "verdictfs/baseline.h"

bool vf_baseline_status_passes(VfBaselineStatus status)
{
    return status == VF_BASELINE_OK || status == VF_BASELINE_KNOWN;
}

bool vf_baseline_status_is_regression(VfBaselineStatus status)
{
    return status == VF_BASELINE_NEW || status == VF_BASELINE_WORSE;
}

bool vf_baseline_status_is_outdated(VfBaselineStatus status)
{
    return vf_baseline_status_is_regression(status) || status == VF_BASELINE_CHANGED ||
           status == VF_BASELINE_FIXED;
}

/* A fixture that the config excludes is skipped on purpose. */
static bool is_unexpected_skip(const VfVerdict *verdict)
{
    return verdict->status == VF_STATUS_SKIP && !vf_fixture_exclusion(verdict->fixture);
}

bool vf_check_report_fails(const VfCheckReport *report, guint index)
{
    const VfRow *row = &report->table->rows[index];

    if (report->is_flaky[index])
        return true;
    if (report->hollow_fails && vf_hollow_kind(&row->verdict) != VF_NOT_HOLLOW)
        return true;
    if (report->skips_fail && is_unexpected_skip(&row->verdict))
        return true;
    return !vf_baseline_status_passes(vf_known_failures_status(report->known, row));
}

guint vf_check_report_count_failures(const VfCheckReport *report)
{
    guint count = 0;
    for (guint i = 0; i < report->table->row_count; i++)
        if (vf_check_report_fails(report, i))
            count++;

    /* A stale snapshot is only pointed out. */
    for (guint i = 0; i < report->stale_entries->len; i++) {
        const VfStaleEntry *stale = report->stale_entries->pdata[i];
        if (stale->kind == VF_STALE_KNOWN_FAILURE)
            count++;
    }
    return count;
}
