/* Decides when a store's packs are rewritten, and which. */
#include "rewrite.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

enum {
    MAX_PACKS = 32,
    LARGE_PACKS_LEFT_ALONE = 8,
    MAX_PACKS_PER_MERGE = 512, /* each takes a descriptor */
    PERCENT_LEFT_BY_TRIM = 80,
};

static void clear_pack_files(void *data)
{
    PackFiles *pack = data;
    vf_close_fd(&pack->lock_fd);
    g_free(pack->index_path);
    g_free(pack->pack_path);
}

/* Oldest first. */
static GArray *list_packs(const char *store)
{
    GArray *packs = g_array_new(FALSE, FALSE, sizeof(PackFiles));
    g_array_set_clear_func(packs, clear_pack_files);

    g_autoptr(GPtrArray) index_paths = vf_store_indexes(store);
    for (guint i = 0; i < index_paths->len; i++) {
        const char *index_path = index_paths->pdata[i];
        PackFiles pack = {
            .index_path = g_strdup(index_path), .pack_path = vf_pack_of(index_path), .lock_fd = -1};
        pack.size = vf_file_size(pack.index_path) + vf_file_size(pack.pack_path);
        g_array_append_val(packs, pack);
    }
    return packs;
}

static gint64 total_size(const GArray *packs)
{
    gint64 total = 0;
    for (guint i = 0; i < packs->len; i++)
        total += g_array_index(packs, PackFiles, i).size;
    return total;
}

static int compare_smallest_first(const void *first, const void *second)
{
    const PackFiles *a = first;
    const PackFiles *b = second;
    if (a->size == b->size)
        return 0;
    return a->size < b->size ? -1 : 1;
}

static void merge_small_packs(const char *store)
{
    guint count_before = G_MAXUINT;
    for (;;) {
        g_autoptr(GArray) packs = list_packs(store);
        bool is_making_progress = packs->len < count_before;
        if (packs->len <= MAX_PACKS || !is_making_progress)
            return;
        count_before = packs->len;

        g_array_sort(packs, compare_smallest_first);
        g_array_set_size(packs, MIN(packs->len - LARGE_PACKS_LEFT_ALONE, MAX_PACKS_PER_MERGE));
        if (!vf_rewrite_packs(store, packs, G_MAXINT64))
            return;
    }
}

/* False, with errno, on failure. */
static bool trim(const char *store, gint64 room)
{
    merge_small_packs(store);
    g_autoptr(GArray) packs = list_packs(store);
    gint64 total = total_size(packs);
    if (packs->len == 0 || vf_rewrite_packs(store, packs, room))
        return true;

    int failure = errno;
    if (failure != ENOSPC && failure != EDQUOT)
        return false;

    /* With no space for a copy, whole packs go. */
    for (guint i = 0; i < packs->len && total > room; i++) {
        const PackFiles *pack = &g_array_index(packs, PackFiles, i);
        vf_remove_pack(pack);
        total -= pack->size;
    }
    errno = failure;
    return total <= room;
}

void vf_store_tidy(const char *store, gint64 limit)
{
    g_autoptr(GArray) packs = list_packs(store);
    bool is_over_limit = total_size(packs) > limit;
    if (!is_over_limit && packs->len <= MAX_PACKS)
        return;

    /* If another process is at it, we leave the work to that one. */
    VF_AUTO_FD int lock_fd = vf_store_open(store, "trim", O_RDWR);
    if (lock_fd < 0)
        return;
    int failure = flock(lock_fd, LOCK_EX | LOCK_NB);
    if (failure && errno == EWOULDBLOCK)
        return;

    if (is_over_limit)
        trim(store, limit / 100 * PERCENT_LEFT_BY_TRIM);
    else
        merge_small_packs(store);
}

bool vf_cache_trim(const char *folder, gint64 limit, GError **error)
{
    g_autofree char *store = vf_store_of(folder);
    VF_AUTO_FD int lock_fd = vf_store_open(store, "trim", O_RDWR);
    if (lock_fd < 0 && errno == ENOENT)
        return true;
    if (lock_fd >= 0)
        flock(lock_fd, LOCK_EX);

    if (!trim(store, limit))
        return vf_fail_errno(error, "%s", store);
    return true;
}
