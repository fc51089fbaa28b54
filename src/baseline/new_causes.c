/* Which causes the known failures don't account for. */
#include "verdictfs/baseline.h"

static VfRowHistory history_of(VfBaselineStatus status)
{
    switch (status) {
    case VF_BASELINE_KNOWN:
        return VF_ROW_KNOWN;
    case VF_BASELINE_NEW:
        return VF_ROW_NEW;
    case VF_BASELINE_CHANGED:
        return VF_ROW_CHANGED;
    case VF_BASELINE_WORSE:
        return VF_ROW_WORSE;
    default:
        return VF_ROW_NO_HISTORY;
    }
}

GPtrArray *vf_known_failures_causes(const VfKnownFailures *known, const VfVerdictTable *table)
{
    g_autofree VfRowHistory *histories = g_new0(VfRowHistory, table->row_count);
    for (guint i = 0; i < table->row_count; i++)
        if (table->rows[i].failure)
            histories[i] = history_of(vf_known_failures_status(known, &table->rows[i]));
    return vf_find_causes_since(table, histories);
}

GPtrArray *vf_find_marked_causes(const VfVerdictTable *table)
{
    g_autoptr(VfKnownFailures) known =
        vf_known_failures_open(table->listing, /*for_writing=*/false, NULL);
    return known ? vf_known_failures_causes(known, table) : vf_find_causes(table);
}
