#include "internal.h"

#include <stdlib.h>

enum {
    CACHE_READ_INTERVAL_US = 20 * 1000
};

char *vf_default_cache(const VfConfig *config)
{
    return config && config->cache ? g_strdup(config->cache) : vf_user_cache_folder();
}

static bool recall_state(void *cache, VfHash stamp, VfHash *state)
{
    return vf_cache_recall(cache, stamp, state) != 0;
}

static void remember_state(void *cache, VfHash stamp, VfHash state)
{
    vf_cache_remember(cache, stamp, state);
}

static void open_cache(VfEngine *engine, const VfConfig *config, const VfEngineOptions *options)
{
    g_autofree char *usual = vf_default_cache(config);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_ptr_array_add(folders, options->cache ? (char *)options->cache : usual);
    for (const char *const *folder = options->read_caches; folder && *folder; folder++) {
        if (!g_file_test(*folder, G_FILE_TEST_IS_DIR))
            vf_warn("%s: no such cache; going on without it", *folder);
        g_ptr_array_add(folders, (char *)*folder);
    }
    g_ptr_array_add(folders, (char *)config->read_cache);
    g_ptr_array_add(folders, NULL);
    engine->cache =
        vf_cache_open((const char *const *)folders->pdata,
                      config->cache_limit ? config->cache_limit : VF_DEFAULT_CACHE_LIMIT);
    vf_disk_set_store(engine->disk, (VfStateStore){recall_state, remember_state, engine->cache});
}

static char *memo_folder(VfCache *cache)
{
    const char *chosen = g_getenv("VERDICTFS_MEMO");
    return chosen && g_mkdir_with_parents(chosen, 0700) == 0 ? realpath(chosen, NULL)
                                                             : vf_cache_memo_folder(cache);
}

VfEngine *vf_engine_open(const VfEngineOptions *options, GError **error)
{
    g_autoptr(VfDisk) disk = vf_disk_new(options->live);
    g_autoptr(VfSuite) suite = vf_suite_open(options->corpus, disk, error);
    g_autoptr(VfCorpusNode) root = suite ? vf_suite_find(suite, "") : NULL;
    if (root && root->config->problem)
        vf_fail(error, "%s", root->config->problem);
    if (!root || root->config->problem)
        return NULL;
    VfEngine *engine = g_new0(VfEngine, 1);
    engine->disk = g_steal_pointer(&disk);
    engine->suite = g_steal_pointer(&suite);
    engine->jobs = options->jobs > 0 ? options->jobs : (int)g_get_num_processors();
    engine->max_extra_jobs = options->jobs > 0 ? 0 : engine->jobs;
    engine->live = options->live;
    open_cache(engine, root->config, options);
    g_autofree char *memo = memo_folder(engine->cache);
    engine->runner = vf_runner_new(engine->disk, memo);
    engine->input_sets =
        g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, NULL, vf_input_set_free);
    engine->ran = g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, g_free, NULL);
    engine->tower = vf_tower_new(engine);
    engine->walker = vf_walker_new();
    return engine;
}

void vf_engine_cancel(VfEngine *engine)
{
    engine->cancelled = true;
    vf_runner_cancel(engine->runner);
}

void vf_engine_close(VfEngine *engine)
{
    vf_engine_cancel(engine);
    vf_walker_free(engine->walker);
    vf_tower_free(engine->tower);
    g_hash_table_unref(engine->input_sets);
    g_hash_table_unref(engine->ran);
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

gint64 vf_engine_runs(const VfEngine *engine)
{
    return engine->runs;
}

void vf_engine_refresh(VfEngine *engine)
{
    vf_disk_refresh(engine->disk);

    /* Another process may have discarded results. */
    gint64 now = g_get_monotonic_time();
    if (engine->live && now - engine->cache_read_at > CACHE_READ_INTERVAL_US) {
        vf_cache_refresh(engine->cache);
        engine->cache_read_at = now;
    }
}
