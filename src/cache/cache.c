/* Opening and closing a cache, and what processes that share one tell each other. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SAVE_COUNTS_INTERVAL_US = G_USEC_PER_SEC
};

const char *vf_own_store(const VfCache *cache)
{
    return cache->stores->pdata[0];
}

/* Our own store comes last, so that its entries count as the newest. */
static GPtrArray *list_index_files(const VfCache *cache)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = cache->stores->len; i > 0; i--)
        g_ptr_array_extend_and_steal(paths, vf_store_indexes(cache->stores->pdata[i - 1]));
    if (cache->memory_writer)
        g_ptr_array_add(paths, g_strdup(cache->memory_writer->index_path));
    return paths;
}

void vf_cache_refresh(VfCache *cache)
{
    VF_LOCK_TO_END_OF_BLOCK(&cache->lock);
    g_autoptr(GPtrArray) paths = list_index_files(cache);

    /* A trim has rewritten packs, so what we know of the records' places is void. */
    if (vf_index_has_lost_packs(&cache->index, paths)) {
        vf_index_clear(&cache->index);
        cache->index = vf_index_new();
    }

    const PackWriter *memory = cache->memory_writer;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        bool is_in_memory = memory && g_str_equal(path, memory->index_path);
        vf_index_read_new_entries(&cache->index, path, is_in_memory ? memory->pack_path : NULL);
    }
}

VfCache *vf_cache_open(const char *const *folders, gint64 limit)
{
    VfCache *cache = g_new0(VfCache, 1);
    cache->stores = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *folder = folders; *folder; folder++) {
        g_autofree char *store = vf_store_of(*folder);
        if (!g_ptr_array_find_with_equal_func(cache->stores, store, g_str_equal, NULL))
            g_ptr_array_add(cache->stores, g_steal_pointer(&store));
    }

    cache->limit = limit;
    cache->index = vf_index_new();
    cache->counts_saved_at = g_get_monotonic_time();
    vf_store_make(vf_own_store(cache));
    cache->claims_fd = vf_store_open(vf_own_store(cache), "claims", O_RDWR);

    vf_cache_refresh(cache);
    return cache;
}

static void save_counts(VfCache *cache)
{
    gint64 hits = atomic_exchange(&cache->unsaved_hits, 0);
    gint64 misses = atomic_exchange(&cache->unsaved_misses, 0);
    if (hits > 0 || misses > 0)
        vf_store_add_counts(vf_own_store(cache), hits, misses);
}

void vf_cache_close(VfCache *cache)
{
    save_counts(cache);
    vf_pack_writer_free(cache->disk_writer);
    vf_pack_writer_free(cache->memory_writer);
    vf_store_tidy(vf_own_store(cache), cache->limit);

    vf_close_fd(&cache->claims_fd);
    vf_index_clear(&cache->index);
    g_ptr_array_unref(cache->stores);
    g_free(cache);
}

static void save_counts_if_due(VfCache *cache)
{
    gint64 now = g_get_monotonic_time();
    gint64 saved_at = cache->counts_saved_at;
    if (now - saved_at <= SAVE_COUNTS_INTERVAL_US)
        return;

    bool is_our_turn = atomic_compare_exchange_strong(&cache->counts_saved_at, &saved_at, now);
    if (is_our_turn)
        save_counts(cache);
}

void vf_cache_count_hit(VfCache *cache)
{
    cache->unsaved_hits++;
    save_counts_if_due(cache);
}

void vf_cache_count_miss(VfCache *cache)
{
    cache->unsaved_misses++;
    save_counts_if_due(cache);
}

char *vf_cache_memo_folder(VfCache *cache)
{
    /* It gets the store's permissions, so that a group can share it too. */
    g_autofree char *folder = vf_path_join(vf_own_store(cache), "memo");
    struct stat store;
    if (stat(vf_own_store(cache), &store) == 0 && mkdir(folder, 0700) == 0)
        chmod(folder, store.st_mode & 07777);

    if (access(folder, W_OK) != 0)
        return NULL;
    return realpath(folder, NULL);
}

/* A claim is a lock on one byte of an empty file, which the kernel lifts if its owner dies. */
static bool set_claim(const VfCache *cache, VfHash key, short lock_type)
{
    /* An offset is signed, so it takes only part of the key's bits. */
    guint64 key_bits;
    memcpy(&key_bits, &key, sizeof key_bits);
    struct flock range = {.l_type = lock_type, .l_start = (off_t)(key_bits >> 2), .l_len = 1};
    if (fcntl(cache->claims_fd, F_OFD_SETLK, &range) == 0)
        return true;

    /* Where locks don't work at all, each process goes ahead. */
    return errno != EAGAIN && errno != EACCES;
}

bool vf_cache_claim(VfCache *cache, VfHash key)
{
    return set_claim(cache, key, F_WRLCK);
}

void vf_cache_release(VfCache *cache, VfHash key)
{
    set_claim(cache, key, F_UNLCK);
}
