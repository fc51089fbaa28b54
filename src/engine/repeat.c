/* Runs that go past the cache. */
#include "internal.h"

VfResult *vf_engine_run_afresh(VfEngine *engine, const VfPlace *fixture, VfSide side)
{
    g_auto(VfSource) source = vf_source_read(engine->runner, fixture);
    g_auto(VfJob) job = vf_job_plan(engine->runner, fixture, side, &source);
    return vf_job_run(engine->runner, &job);
}

bool vf_engine_is_flaky(VfEngine *engine, const VfVerdict *verdict, VfSide side)
{
    if (vf_reads_snapshot(verdict, side) || vf_fixture_exclusion(verdict->fixture))
        return false;
    g_autoptr(VfResult) result = vf_engine_run_afresh(engine, verdict->fixture, side);
    VfEntry first = verdict->answers[side].entry, second = vf_entry_of(first.key, result);
    return first.outcome != second.outcome || first.partial != second.partial ||
           !vf_hash_equal(first.text, second.text);
}
