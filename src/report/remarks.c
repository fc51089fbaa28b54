/* The words for how a fixture compares with its baseline. */
#include "internal.h"

typedef struct {
    const char *name, *text;
} Words;

static const Words WORDS[] = {
    [VF_BASELINE_OK] = {.name = NULL, .text = NULL},
    [VF_BASELINE_NO_LIST] = {.name = NULL, .text = NULL},
    [VF_BASELINE_KNOWN] = {.name = "known", .text = "a known failure"},
    [VF_BASELINE_NEW] = {.name = "new", .text = "a new failure"},
    [VF_BASELINE_CHANGED] = {.name = "changed", .text = "now fails in another way"},
    [VF_BASELINE_WORSE] = {.name = "worse", .text = "now fails in another way, and a worse one"},
    [VF_BASELINE_FIXED] = {.name = "fixed", .text = "a known failure that now agrees"},
};

const char *vf_baseline_status_name(VfBaselineStatus status)
{
    return WORDS[status].name;
}

const char *vf_baseline_status_text(VfBaselineStatus status)
{
    return WORDS[status].text;
}

const char *vf_check_report_remark(const VfCheckReport *report, guint index)
{
    if (report->is_flaky[index])
        return "flaky";

    const VfRow *row = &report->table->rows[index];
    VfHollow hollow = vf_hollow_kind(&row->verdict);
    if (report->hollow_fails && hollow != VF_NOT_HOLLOW)
        return vf_hollow_text(hollow);

    return vf_baseline_status_text(vf_known_failures_status(report->known, row));
}
