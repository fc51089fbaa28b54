/* Finds the agreements that tested nothing. */
#include "verdictfs/engine/verdicts.h"

/* Whether some side runs, and none that runs opened the fixture. */
static bool is_unread(const VfVerdict *verdict)
{
    bool has_running_side = false;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (verdict->answers[side].origin != VF_FROM_COMMAND)
            continue;
        if (!verdict->answers[side].entry.fixture_unread)
            return false;
        has_running_side = true;
    }
    return has_running_side;
}

VfHollow vf_hollow_kind(const VfVerdict *verdict)
{
    if (verdict->status != VF_STATUS_AGREE)
        return VF_NOT_HOLLOW;

    const VfAnswer *answers = verdict->answers;
    if (answers[VF_ORACLE].entry.failed_silently && answers[VF_SUBJECT].entry.failed_silently)
        return VF_HOLLOW_BOTH_FAILED;
    return is_unread(verdict) ? VF_HOLLOW_UNREAD : VF_NOT_HOLLOW;
}

/* Loads a copy, since a damaged record would change a verdict that is already counted. */
static void load_example(VfHollowGroup *group, VfEngine *engine, const VfVerdict *verdict)
{
    group->first = verdict->fixture;

    g_auto(VfVerdict) copy = *verdict;
    copy.fixture = vf_fixture_ref(verdict->fixture);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        if (verdict->answers[side].result)
            copy.answers[side].result = vf_result_ref(verdict->answers[side].result);

    const VfWait wait = {.priority = VF_CACHED_ONLY};
    if (!vf_engine_load(engine, &copy, VF_WITH_TEXT, &wait))
        return;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        group->results[side] = vf_result_ref(copy.answers[side].result);
}

void vf_verdict_table_group_hollow(VfVerdictTable *table, VfEngine *engine)
{
    for (guint i = 0; i < table->row_count; i++) {
        const VfVerdict *verdict = &table->rows[i].verdict;
        VfHollow kind = vf_hollow_kind(verdict);
        if (kind == VF_NOT_HOLLOW)
            continue;

        VfHollowGroup *group = &table->hollow[kind];
        if (group->count == 0)
            load_example(group, engine, verdict);
        group->count++;
    }
}
