/* Finds the cached result that fits. Inputs that many results share are checked once for all. */
#include "internal.h"

typedef struct {
    VfHash key;
    GPtrArray *inputs;
    VfSeen seen;
    bool holds;
} InputSet;

void vf_input_set_free(void *set)
{
    g_ptr_array_unref(((InputSet *)set)->inputs);
    g_free(set);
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
    set.holds = !vf_runner_changed_input(engine->runner, config, set.inputs, &set.seen);
    VF_LOCK_TO_END_OF_BLOCK(&engine->lock);
    InputSet *kept = g_memdup2(&set, sizeof set);
    g_hash_table_replace(engine->input_sets, &kept->key, kept);
    return set.holds;
}

VfHash vf_storage_key(const VfJob *job, VfLife life)
{
    VfHash key = job->key;
    if (life == VF_TOO_SLOW)
        vf_hash_add(&key, &job->fixture->config->timeout, sizeof(double));
    return key;
}

static bool find_under(VfEngine *engine, const VfJob *job, VfLife life, VfEntry *entry)
{
    const VfConfig *config = job->fixture->config;
    g_autoptr(GArray) entries = vf_cache_entries(engine->cache, vf_storage_key(job, life));
    for (guint i = 0; entries && i < entries->len; i++) {
        *entry = g_array_index(entries, VfEntry, i);
        /* What was run unobserved is good enough only where we could do no better. */
        if ((entry->observed || !vf_runner_observes(engine->runner)) &&
            still_holds(engine, config, entry->far) && still_holds(engine, config, entry->near))
            return true;
    }
    return false;
}

bool vf_find_entry(VfEngine *engine, const VfJob *job, VfEntry *entry)
{
    return find_under(engine, job, VF_LASTING, entry) ||
           find_under(engine, job, VF_TOO_SLOW, entry);
}
