/* Finds the cached result that fits a job. */
#include "internal.h"

/* Many results share a list of inputs, so each list is checked once for all of them. */
typedef struct {
    VfHash key; /* of the list's id and the config's folder */
    GPtrArray *inputs;
    VfGeneration checked_at;
    bool is_unchanged;
} CheckedInputs;

static void free_checked_inputs(void *data)
{
    CheckedInputs *checked = data;
    g_ptr_array_unref(checked->inputs);
    g_free(checked);
}

GHashTable *vf_checked_inputs_new(void)
{
    return g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, NULL, free_checked_inputs);
}

/* Returns whether an earlier check still holds. If not, it hands over that check's list, if any. */
static bool find_earlier_check(VfEngine *engine, CheckedInputs *check)
{
    VF_LOCK_TO_END_OF_BLOCK(&engine->lock);
    const CheckedInputs *earlier = g_hash_table_lookup(engine->checked_inputs, &check->key);
    if (!earlier)
        return false;

    if (vf_disk_unchanged(engine->disk, earlier->checked_at)) {
        check->is_unchanged = earlier->is_unchanged;
        return true;
    }
    check->inputs = g_ptr_array_ref(earlier->inputs);
    return false;
}

static void run_check(VfEngine *engine, const VfConfig *config, CheckedInputs *check)
{
    VfTracer *tracer = vf_runner_tracer(engine->runner);
    check->checked_at = vf_disk_generation(engine->disk);
    check->is_unchanged = true;
    for (guint i = 0; i < check->inputs->len && check->is_unchanged; i++)
        if (vf_input_has_changed(tracer, config->folder, check->inputs->pdata[i],
                                 &check->checked_at))
            check->is_unchanged = false;
}

static bool are_inputs_unchanged(VfEngine *engine, const VfConfig *config, VfHash list_id)
{
    bool is_empty_list = vf_hash_equal(list_id, (VfHash){0});
    if (is_empty_list)
        return true;

    CheckedInputs check = {.key = list_id};
    vf_hash_add_string(&check.key, config->folder);
    if (find_earlier_check(engine, &check))
        return check.is_unchanged;

    if (!check.inputs)
        check.inputs = vf_cache_inputs(engine->cache, list_id);
    if (!check.inputs)
        return false;
    run_check(engine, config, &check);

    CheckedInputs *kept = g_memdup2(&check, sizeof check);
    VF_LOCK_TO_END_OF_BLOCK(&engine->lock);
    g_hash_table_replace(engine->checked_inputs, &kept->key, kept);
    return check.is_unchanged;
}

VfJob vf_plan_job(VfEngine *engine, const VfFixture *fixture, VfSide side, const VfSource *source)
{
    VfJob job = vf_job_plan(engine->runner, fixture, side, source);
    VfHash salt;
    if (vf_cache_get_salt(engine->cache, job.key, &salt))
        vf_hash_add(&job.key, &salt, sizeof salt);
    return job;
}

VfHash vf_storage_key(const VfJob *job, VfCachePolicy policy)
{
    /* A time-out holds only for the timeout that caused it. */
    VfHash key = job->key;
    double timeout = vf_job_timeout(job);
    if (policy == VF_CACHEABLE_IN_MEMORY)
        vf_hash_add(&key, &timeout, sizeof timeout);
    return key;
}

static bool entry_fits(VfEngine *engine, const VfJob *job, const VfEntry *entry,
                       VfCachePolicy policy)
{
    /* The timeout has been lowered since. */
    if (policy == VF_CACHEABLE && entry->min_seconds > vf_job_timeout(job))
        return false;

    /* What was run unobserved is good enough only where we could do no better. */
    if (!entry->observed && vf_runner_observes(engine->runner))
        return false;

    const VfConfig *config = job->fixture->config;
    return are_inputs_unchanged(engine, config, entry->system_inputs) &&
           are_inputs_unchanged(engine, config, entry->project_inputs);
}

/* A run would give `$TMP` where such a result has a path. One that is lost counts too. */
static bool spells_scratch(VfEngine *engine, const VfJob *job, const VfEntry *entry)
{
    if (!job->config->is_text || !entry->may_spell_scratch)
        return false;

    VfAnswer answer = {.entry = *entry};
    bool matches = false;
    bool is_found = vf_answer_find_text(engine, &answer, VF_SCRATCH_PREFIX, &matches);
    vf_answer_set_result(&answer, NULL, VF_STATUS_ONLY);
    return matches || !is_found;
}

static bool find_with_policy(VfEngine *engine, const VfJob *job, VfCachePolicy policy,
                             VfEntry *found)
{
    g_autoptr(GArray) entries = vf_cache_entries(engine->cache, vf_storage_key(job, policy));
    if (!entries)
        return false;

    for (guint i = 0; i < entries->len; i++) {
        const VfEntry *entry = &g_array_index(entries, VfEntry, i);
        if (entry_fits(engine, job, entry, policy) && !spells_scratch(engine, job, entry)) {
            *found = *entry;
            return true;
        }
    }
    return false;
}

bool vf_find_entry(VfEngine *engine, const VfJob *job, VfEntry *entry)
{
    return find_with_policy(engine, job, VF_CACHEABLE, entry) ||
           find_with_policy(engine, job, VF_CACHEABLE_IN_MEMORY, entry);
}

static bool list_changed_only_by_runs(VfTracer *tracer, const char *work, const VfResult *result,
                                      VfInputGroup group, VfWriteTime since)
{
    for (guint i = 0; i < result->inputs[group]->len; i++) {
        const VfInput *input = result->inputs[group]->pdata[i];

        /* A folder that others keep changing can't be waited out either. */
        if (input->query == VF_QUERY_LISTING && result->cache_policy == VF_TRANSIENT)
            continue;
        if (vf_input_has_changed(tracer, work, input, NULL) &&
            !vf_input_was_written(tracer, work, input, since))
            return false;
    }
    return true;
}

/* What our own runs have written is no reason to run again: some suites would never be done. */
bool vf_changed_only_by_runs(VfEngine *engine, const VfJob *job, const VfResult *result,
                             VfWriteTime since)
{
    VfTracer *tracer = vf_runner_tracer(engine->runner);
    const char *work = job->fixture->config->folder;
    return list_changed_only_by_runs(tracer, work, result, VF_PROJECT_INPUTS, since) &&
           list_changed_only_by_runs(tracer, work, result, VF_SYSTEM_INPUTS, since);
}
