/* How large a cache is, how well it serves, and whether it is whole. */
#include "record.h"
#include "upkeep.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static void read_counts(int fd, gint64 *hits, gint64 *misses)
{
    char text[64] = "", *end;
    *hits = g_ascii_strtoll(pread(fd, text, sizeof text - 1, 0) > 0 ? text : "", &end, 10);
    *misses = g_ascii_strtoll(end, NULL, 10);
    /* Whatever a damaged file says, adding to it must not overflow. */
    if (*hits < 0 || *misses < 0 || MAX(*hits, *misses) > G_MAXINT64 / 2)
        *hits = *misses = 0;
}

void vf_store_add_counts(const char *store, gint64 hits, gint64 misses)
{
    VF_AUTO_FD int fd = vf_store_open(store, "counts", O_RDWR);
    /* A count is not worth waiting long for. */
    for (int attempt = 0; fd >= 0 && attempt < 20 && flock(fd, LOCK_EX | LOCK_NB) != 0; attempt++)
        g_usleep(500);
    gint64 old_hits, old_misses;
    read_counts(fd, &old_hits, &old_misses);
    g_autofree char *text = g_strdup_printf("%20" G_GINT64_FORMAT " %20" G_GINT64_FORMAT "\n",
                                            old_hits + hits, old_misses + misses);
    vf_write_all(fd, text, strlen(text));
}

static bool is_whole(const char *pack_path, const Line *line)
{
    if (line->kind == LINE_FACT)
        return true;
    g_autoptr(GString) record = vf_pack_read(pack_path, line);
    g_autoptr(GString) plain = record ? vf_decompress(record) : NULL;
    if (!plain || line->kind != LINE_RESULT)
        return plain;
    g_autoptr(VfResult) result = vf_record_decode(plain, &(VfHash){0});
    return result && vf_hash_equal(vf_hash(result->text->str, result->text->len), line->value);
}

static void add_pack(VfCacheStats *stats, const char *index_path, bool verify)
{
    g_autofree char *pack_path = vf_pack_of(index_path);
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    struct stat info;
    stats->bytes += stat(index_path, &info) == 0 ? info.st_size : 0;
    stats->bytes += stat(pack_path, &info) == 0 ? info.st_size : 0;
    int damaged = vf_index_read(index_path, &(gint64){0}, arena, lines);
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = lines->pdata[i];
        stats->results += line->kind == LINE_RESULT;
        damaged += verify && !is_whole(pack_path, line);
    }
    stats->damaged += verify ? damaged : 0;
}

VfCacheStats vf_cache_stats(const char *folder, bool verify)
{
    VfCacheStats stats = {0};
    g_autofree char *store = vf_store_of(folder);
    g_autoptr(GPtrArray) indexes = vf_store_indexes(store);
    for (guint i = 0; i < indexes->len; i++)
        add_pack(&stats, indexes->pdata[i], verify);
    g_autofree char *counts = vf_path_join(store, "counts");
    VF_AUTO_FD int fd = open(counts, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    read_counts(fd, &stats.hits, &stats.misses);
    return stats;
}
