/* Getting past the cache. */
#include "filtered.h"

void vf_engine_discard_results(VfEngine *engine, const VfFixture *fixture)
{
    if (vf_fixture_problem(fixture) || vf_fixture_exclusion(fixture))
        return;

    vf_discard_filtered(engine, fixture);
    g_auto(VfSource) source = vf_source_read(engine->runner, fixture);
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        if (vf_side_origin(fixture, side) != VF_FROM_COMMAND)
            continue;
        g_auto(VfJob) job = vf_job_plan(engine->runner, fixture, side, &source);
        vf_cache_renew_salt(engine->cache, job.key);
    }
}

void vf_note_time_out(VfEngine *engine, const VfEntry *entry)
{
    VfHash id = vf_entry_id(entry);
    VF_LOCK_TO_END_OF_BLOCK(&engine->lock);
    g_hash_table_add(engine->unstored_time_outs, g_memdup2(&id, sizeof id));
}

static bool take_unstored_time_out(VfEngine *engine, const VfEntry *entry)
{
    VfHash id = vf_entry_id(entry);
    VF_LOCK_TO_END_OF_BLOCK(&engine->lock);
    return g_hash_table_remove(engine->unstored_time_outs, &id);
}

void vf_engine_store_time_outs(VfEngine *engine, const VfVerdict *verdict)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfEntry *entry = &verdict->answers[side].entry;
        if (!take_unstored_time_out(engine, entry))
            continue;

        g_autoptr(VfResult) result = vf_cache_load(engine->cache, entry, /*with_inputs=*/true);
        if (!result)
            continue;
        result->cache_policy = VF_CACHEABLE;
        vf_cache_put_result(engine->cache, entry, result);
    }
}

VfResult *vf_engine_run_uncached(VfEngine *engine, const VfFixture *fixture, VfSide side)
{
    g_auto(VfSource) source = vf_source_read(engine->runner, fixture);
    g_auto(VfJob) job = vf_job_plan(engine->runner, fixture, side, &source);
    g_autoptr(VfResult) unfiltered = vf_job_run(engine->runner, &job);
    return vf_filter_uncached(engine, fixture, side, unfiltered);
}

bool vf_engine_is_flaky(VfEngine *engine, const VfVerdict *verdict, VfSide side)
{
    if (vf_verdict_reads_snapshot(verdict, side) || vf_fixture_exclusion(verdict->fixture))
        return false;

    g_autoptr(VfResult) result = vf_engine_run_uncached(engine, verdict->fixture, side);
    VfEntry first = verdict->answers[side].entry;
    VfEntry second = vf_entry_of(first.key, result);
    return first.outcome != second.outcome || first.partial != second.partial ||
           !vf_hash_equal(first.text, second.text);
}
