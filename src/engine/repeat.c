/* Runs that go past the cache. */
#include "internal.h"

#include <string.h>

/* A pack is only ever added to. So to discard a job's results, we give the job a salt: a random
 * value that becomes part of its key. */
static VfHash salt_key(const VfJob *job)
{
    VfHash key = job->key;
    vf_hash_add_string(&key, "salt");
    return key;
}

VfJob vf_plan_job(VfEngine *engine, const VfFixture *fixture, VfSide side, const VfSource *source)
{
    VfJob job = vf_job_plan(engine->runner, fixture, side, source);
    VfHash salt;
    if (vf_cache_recall(engine->cache, salt_key(&job), &salt))
        vf_hash_add(&job.key, &salt, sizeof salt);
    return job;
}

void vf_engine_discard_results(VfEngine *engine, const VfFixture *fixture)
{
    if (fixture->config->problem || vf_fixture_exclusion(fixture))
        return;

    g_auto(VfSource) source = vf_source_read(engine->runner, fixture);
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        if (fixture->config->sides[side].snapshot)
            continue;
        g_auto(VfJob) job = vf_job_plan(engine->runner, fixture, side, &source);
        g_autofree char *random = g_uuid_string_random();
        vf_cache_remember(engine->cache, salt_key(&job), vf_hash(random, strlen(random)));
    }
}

VfResult *vf_engine_run_uncached(VfEngine *engine, const VfFixture *fixture, VfSide side)
{
    g_auto(VfSource) source = vf_source_read(engine->runner, fixture);
    g_auto(VfJob) job = vf_job_plan(engine->runner, fixture, side, &source);
    return vf_job_run(engine->runner, &job);
}

bool vf_engine_is_flaky(VfEngine *engine, const VfVerdict *verdict, VfSide side)
{
    if (vf_reads_snapshot(verdict, side) || vf_fixture_exclusion(verdict->fixture))
        return false;
    g_autoptr(VfResult) result = vf_engine_run_uncached(engine, verdict->fixture, side);
    VfEntry first = verdict->answers[side].entry, second = vf_entry_of(first.key, result);
    return first.outcome != second.outcome || first.partial != second.partial ||
           !vf_hash_equal(first.text, second.text);
}
