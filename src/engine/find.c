/* Finds the cached result that fits. Inputs that many results share are checked once for all. */
#include "internal.h"

typedef struct {
    VfHash key;
    GPtrArray *inputs;
    VfGeneration seen;
    bool holds;
} InputSet;

void vf_input_set_free(void *set)
{
    g_ptr_array_unref(((InputSet *)set)->inputs);
    g_free(set);
}

static bool all_unchanged(VfEngine *engine, const VfConfig *config, const GPtrArray *inputs,
                          VfGeneration *generation)
{
    VfTracer *tracer = vf_runner_tracer(engine->runner);
    for (guint i = 0; i < inputs->len; i++)
        if (vf_input_has_changed(tracer, config->folder, inputs->pdata[i], generation))
            return false;
    return true;
}

static bool still_holds(VfEngine *engine, const VfConfig *config, VfHash id)
{
    if (vf_hash_equal(id, (VfHash){0}))
        return true;
    InputSet set = {id};
    vf_hash_add_string(&set.key, config->folder);
    g_mutex_lock(&engine->lock);
    const InputSet *known = g_hash_table_lookup(engine->input_sets, &set.key);
    bool is_current = known && vf_disk_unchanged(engine->disk, known->seen);
    set.holds = is_current && known->holds;
    set.inputs = known && !is_current ? g_ptr_array_ref(known->inputs) : NULL;
    g_mutex_unlock(&engine->lock);
    if (is_current || !(set.inputs || (set.inputs = vf_cache_inputs(engine->cache, id))))
        return set.holds;
    set.seen = vf_disk_begin(engine->disk);
    set.holds = all_unchanged(engine, config, set.inputs, &set.seen);
    VF_LOCK_TO_END_OF_BLOCK(&engine->lock);
    InputSet *kept = g_memdup2(&set, sizeof set);
    g_hash_table_replace(engine->input_sets, &kept->key, kept);
    return set.holds;
}

VfHash vf_storage_key(const VfJob *job, VfCachePolicy policy)
{
    VfHash key = job->key;
    if (policy == VF_CACHEABLE_IN_MEMORY)
        vf_hash_add(&key, &job->fixture->config->timeout, sizeof(double));
    return key;
}

static bool find_under(VfEngine *engine, const VfJob *job, VfCachePolicy policy, VfEntry *entry)
{
    const VfConfig *config = job->fixture->config;
    g_autoptr(GArray) entries = vf_cache_entries(engine->cache, vf_storage_key(job, policy));
    for (guint i = 0; entries && i < entries->len; i++) {
        *entry = g_array_index(entries, VfEntry, i);
        /* The timeout has been lowered since. */
        if (policy == VF_CACHEABLE && entry->min_seconds > config->timeout)
            continue;

        /* What was run unobserved is good enough only where we could do no better. */
        if ((entry->observed || !vf_runner_observes(engine->runner)) &&
            still_holds(engine, config, entry->system_inputs) &&
            still_holds(engine, config, entry->project_inputs))
            return true;
    }
    return false;
}

bool vf_find_entry(VfEngine *engine, const VfJob *job, VfEntry *entry)
{
    return find_under(engine, job, VF_CACHEABLE, entry) ||
           find_under(engine, job, VF_CACHEABLE_IN_MEMORY, entry);
}
