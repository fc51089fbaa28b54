/* How large a cache is, how well it serves, and whether it is whole. */
#include "pack.h"
#include "record.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    MAX_LOCK_ATTEMPTS = 20,
    LOCK_RETRY_US = 500,
};

typedef struct {
    gint64 hits, misses;
} Counts;

/* Whatever a damaged file says, adding to it must not overflow. */
static bool is_plausible(gint64 count)
{
    return count >= 0 && count <= G_MAXINT64 / 2;
}

/* The file holds two numbers, as text. */
static Counts read_counts(int fd)
{
    char text[64] = "";
    if (pread(fd, text, sizeof text - 1, 0) <= 0)
        return (Counts){0};

    char *rest;
    Counts counts;
    counts.hits = g_ascii_strtoll(text, &rest, 10);
    counts.misses = g_ascii_strtoll(rest, NULL, 10);
    if (!is_plausible(counts.hits) || !is_plausible(counts.misses))
        return (Counts){0};
    return counts;
}

void vf_store_add_counts(const char *store, gint64 hits, gint64 misses)
{
    VF_AUTO_FD int fd = vf_store_open(store, "counts", O_RDWR);
    if (fd < 0)
        return;

    /* A count is not worth waiting long for, so in the end we write without the lock. */
    for (int attempt = 0; attempt < MAX_LOCK_ATTEMPTS; attempt++) {
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            break;
        g_usleep(LOCK_RETRY_US);
    }

    /* Of a fixed width, so that the new text covers the old. */
    Counts before = read_counts(fd);
    g_autofree char *text = g_strdup_printf("%20" G_GINT64_FORMAT " %20" G_GINT64_FORMAT "\n",
                                            before.hits + hits, before.misses + misses);
    vf_write_all(fd, text, strlen(text));
}

static bool is_record_whole(const char *pack_path, const IndexEntry *entry)
{
    if (entry->kind == ENTRY_FACT)
        return true;

    g_autoptr(GString) compressed = vf_pack_read_record(pack_path, entry);
    g_autoptr(GString) record = compressed ? vf_decompress(compressed) : NULL;
    if (!record)
        return false;
    if (entry->kind != ENTRY_RESULT)
        return true;

    VfHash tool_parts;
    g_autoptr(VfResult) result = vf_record_decode(record, &tool_parts);
    return result && vf_hash_equal(vf_hash(result->text->str, result->text->len), entry->value);
}

static void count_pack(VfCacheStats *stats, const char *index_path, bool verify)
{
    g_autofree char *pack_path = vf_pack_of(index_path);
    stats->bytes += vf_file_size(index_path) + vf_file_size(pack_path);

    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    gint64 offset = 0;
    int damaged_stretches = vf_pack_read_index(index_path, &offset, arena, entries);
    if (verify)
        stats->damaged += damaged_stretches;

    for (guint i = 0; i < entries->len; i++) {
        const IndexEntry *entry = entries->pdata[i];
        if (entry->kind == ENTRY_RESULT)
            stats->results++;
        if (verify && !is_record_whole(pack_path, entry))
            stats->damaged++;
    }
}

VfCacheStats vf_cache_stats(const char *folder, bool verify)
{
    VfCacheStats stats = {0};
    g_autofree char *store = vf_store_of(folder);
    g_autoptr(GPtrArray) index_paths = vf_store_indexes(store);
    for (guint i = 0; i < index_paths->len; i++)
        count_pack(&stats, index_paths->pdata[i], verify);

    g_autofree char *counts_path = vf_path_join(store, "counts");
    VF_AUTO_FD int fd = open(counts_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    Counts counts = read_counts(fd);
    stats.hits = counts.hits;
    stats.misses = counts.misses;
    return stats;
}
