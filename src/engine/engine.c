/* Puts an engine together from the modules below it. */
#include "internal.h"

#include <stdlib.h>

enum {
    CACHE_REFRESH_INTERVAL_US = 20 * 1000
};

char *vf_default_cache(const VfConfig *config)
{
    if (config && config->cache)
        return g_strdup(config->cache);
    return vf_user_cache_folder();
}

static bool get_file_state(void *cache, VfHash stamp, VfHash *state)
{
    return vf_cache_get_file_state(cache, stamp, state);
}

static void put_file_state(void *cache, VfHash stamp, VfHash state)
{
    vf_cache_put_file_state(cache, stamp, state);
}

static VfCache *open_cache(const VfConfig *config, const VfEngineOptions *options)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, options->cache ? g_strdup(options->cache) : vf_default_cache(config));

    for (const char *const *folder = options->read_caches; folder && *folder; folder++) {
        if (!g_file_test(*folder, G_FILE_TEST_IS_DIR))
            vf_warn("%s: no such cache; going on without it", *folder);
        g_ptr_array_add(folders, g_strdup(*folder));
    }
    if (config->read_cache)
        g_ptr_array_add(folders, g_strdup(config->read_cache));
    g_ptr_array_add(folders, NULL);

    gint64 limit = config->cache_limit ? config->cache_limit : VF_DEFAULT_CACHE_LIMIT;
    return vf_cache_open((const char *const *)folders->pdata, limit);
}

static char *find_memo_folder(VfCache *cache)
{
    const char *chosen = g_getenv("VERDICTFS_MEMO");
    if (chosen && g_mkdir_with_parents(chosen, 0700) == 0)
        return realpath(chosen, NULL);
    return vf_cache_memo_folder(cache);
}

static void set_job_limits(VfEngine *engine, int asked_for)
{
    if (asked_for > 0) {
        engine->jobs = asked_for;
    } else {
        engine->jobs = (int)g_get_num_processors();
        engine->max_extra_jobs = engine->jobs;
    }
}

VfEngine *vf_engine_open(const VfEngineOptions *options, GError **error)
{
    g_autoptr(VfDisk) disk = vf_disk_new(options->live);
    g_autoptr(VfSuite) suite = vf_suite_open(options->corpus, &options->overrides, disk, error);
    g_autoptr(VfCorpusNode) root = suite ? vf_suite_find(suite, "") : NULL;
    if (!root)
        return NULL;
    if (root->config->problem) {
        vf_fail(error, "%s", root->config->problem);
        return NULL;
    }

    VfEngine *engine = g_new0(VfEngine, 1);
    engine->disk = g_steal_pointer(&disk);
    engine->suite = g_steal_pointer(&suite);
    engine->is_live = options->live;
    set_job_limits(engine, options->jobs);

    engine->cache = open_cache(root->config, options);
    VfStateStore store = {.get = get_file_state, .put = put_file_state, .store = engine->cache};
    vf_disk_set_store(engine->disk, store);

    g_autofree char *memo = find_memo_folder(engine->cache);
    engine->runner = vf_runner_new(engine->disk, memo);
    engine->checked_inputs = vf_checked_inputs_new();
    engine->own_results = vf_own_results_new();
    engine->unstored_time_outs =
        g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, g_free, NULL);
    engine->scheduler = vf_scheduler_new(engine);
    engine->readahead = vf_readahead_new();
    return engine;
}

void vf_engine_cancel(VfEngine *engine)
{
    engine->is_cancelled = true;
    vf_runner_cancel(engine->runner);
}

void vf_engine_close(VfEngine *engine)
{
    /* These two wait for their threads, which use all the rest. */
    vf_engine_cancel(engine);
    vf_readahead_free(engine->readahead);
    vf_scheduler_free(engine->scheduler);

    g_hash_table_unref(engine->checked_inputs);
    g_hash_table_unref(engine->own_results);
    g_hash_table_unref(engine->unstored_time_outs);
    vf_runner_free(engine->runner);
    vf_cache_close(engine->cache);
    vf_suite_free(engine->suite);
    vf_disk_free(engine->disk);
    g_free(engine);
}

VfSuite *vf_engine_suite(const VfEngine *engine)
{
    return engine->suite;
}

VfDisk *vf_engine_disk(const VfEngine *engine)
{
    return engine->disk;
}

VfCache *vf_engine_cache(const VfEngine *engine)
{
    return engine->cache;
}

VfRunner *vf_engine_runner(const VfEngine *engine)
{
    return engine->runner;
}

bool vf_engine_has_unstored_writer(const VfEngine *engine)
{
    return engine->has_unstored_writer;
}

gint64 vf_engine_runs(const VfEngine *engine)
{
    return engine->run_count;
}

void vf_engine_refresh(VfEngine *engine)
{
    vf_disk_refresh(engine->disk);

    /* Another process may have discarded results, with `check --rerun`. */
    gint64 now = g_get_monotonic_time();
    if (engine->is_live && now - engine->cache_refreshed_at > CACHE_REFRESH_INTERVAL_US) {
        vf_cache_refresh(engine->cache);
        engine->cache_refreshed_at = now;
    }
}
