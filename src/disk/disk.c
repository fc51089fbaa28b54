/* Remembers the answers to queries, and knows when each must be asked again. */
#include "query.h"
#include "watch.h"

#include <stdatomic.h>
#include <string.h>
#include <time.h>

enum {
    /* Below this, reading a file costs no more than storing its hash would. */
    MIN_STORED_SIZE = 1 << 15,
    /* Polling takes at most one part in this many of a live disk's time. */
    POLL_TIME_SHARE = 20,
    /* Unused time is saved up to this much, so that an ordinary read always polls. */
    MAX_POLL_BUDGET_US = 25 * 1000,
};

typedef struct {
    VfFileInfo info;
    bool is_stable;          /* any later change will show in the stamp */
    VfGeneration generation; /* tick 0: only ever asked for by vf_disk_query_now */
} Answer;

/* `lock` guards the answers and the mappable files; `watch_lock` the watcher and all writes to the
 * ticks; `poll_lock` the budget for polling. */
struct VfDisk {
    GMutex lock, watch_lock, poll_lock;
    GHashTable *answers[VF_QUERY_COUNT]; /* path → Answer */
    GHashTable *mappable_files;          /* the watched paths whose contents are a file's */
    bool is_live;
    mode_t umask;
    Watcher *watcher;
    VfStateStore store;
    gint64 poll_budget_us, budget_updated_at;
    _Atomic guint64 tick, last_change;
};

VfDisk *vf_disk_new(bool live)
{
    VfDisk *disk = g_new0(VfDisk, 1);
    for (int query = 0; query < VF_QUERY_COUNT; query++)
        disk->answers[query] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    disk->mappable_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    disk->is_live = live;
    if (live)
        disk->watcher = vf_watcher_new();
    disk->tick = 1;
    disk->last_change = 1;

    /* The only way to read the umask is to set it. */
    disk->umask = umask(0077);
    umask(disk->umask);
    return disk;
}

void vf_disk_free(VfDisk *disk)
{
    for (int query = 0; query < VF_QUERY_COUNT; query++)
        g_hash_table_unref(disk->answers[query]);
    g_hash_table_unref(disk->mappable_files);
    vf_watcher_free(disk->watcher);
    g_free(disk);
}

void vf_disk_set_store(VfDisk *disk, VfStateStore store)
{
    disk->store = store;
}

mode_t vf_disk_umask(const VfDisk *disk)
{
    return disk->umask;
}

static void next_tick(VfDisk *disk, bool has_changed)
{
    VF_LOCK_TO_END_OF_BLOCK(&disk->watch_lock);
    bool saw_event = disk->watcher && vf_watcher_saw_change(disk->watcher);
    if (saw_event || has_changed)
        disk->last_change = disk->tick + 1;
    disk->tick++;
}

void vf_disk_note_write(VfDisk *disk)
{
    if (!disk->is_live)
        next_tick(disk, /*has_changed=*/true);
}

static GPtrArray *list_mappable_files(VfDisk *disk)
{
    GPtrArray *paths = g_ptr_array_new();
    VF_LOCK_TO_END_OF_BLOCK(&disk->lock);
    GHashTableIter each;
    void *path;
    g_hash_table_iter_init(&each, disk->mappable_files);
    while (g_hash_table_iter_next(&each, &path, NULL))
        g_ptr_array_add(paths, path);
    return paths;
}

/* Unlike the wall clock, it doesn't count the time in which a busy machine runs something else. */
static gint64 thread_cpu_time_us(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

/* A write through mmap raises no inotify event until the writer closes the file. */
static void poll_mappable_files(VfDisk *disk)
{
    if (!g_mutex_trylock(&disk->poll_lock))
        return;

    gint64 now = g_get_monotonic_time();
    gint64 earned_us = (now - disk->budget_updated_at) / POLL_TIME_SHARE;
    disk->poll_budget_us = MIN(disk->poll_budget_us + earned_us, MAX_POLL_BUDGET_US);
    disk->budget_updated_at = now;

    if (disk->poll_budget_us > 0) {
        gint64 start = thread_cpu_time_us();
        g_autoptr(GPtrArray) paths = list_mappable_files(disk);
        for (guint i = 0; i < paths->len; i++)
            vf_disk_query_now(disk, VF_QUERY_CONTENTS, paths->pdata[i]);
        disk->poll_budget_us -= thread_cpu_time_us() - start;
    }
    g_mutex_unlock(&disk->poll_lock);
}

void vf_disk_refresh(VfDisk *disk)
{
    if (!disk->is_live)
        return;
    poll_mappable_files(disk);
    next_tick(disk, /*has_changed=*/false);
}

VfGeneration vf_disk_generation(VfDisk *disk)
{
    return (VfGeneration){.tick = disk->tick, .watched = true};
}

bool vf_disk_unchanged(VfDisk *disk, VfGeneration generation)
{
    if (generation.watched)
        return generation.tick >= disk->last_change;
    return generation.tick >= disk->tick;
}

/* Whether vf_disk_query has handed it out, and not only vf_disk_query_now. */
static bool is_shared(const Answer *answer)
{
    return answer->generation.tick != 0;
}

static Answer get_answer(VfDisk *disk, VfQuery query, const char *path)
{
    VF_LOCK_TO_END_OF_BLOCK(&disk->lock);
    const Answer *answer = g_hash_table_lookup(disk->answers[query], path);
    return answer ? *answer : (Answer){0};
}

static void put_answer(VfDisk *disk, VfQuery query, const char *path, const Answer *answer)
{
    VF_LOCK_TO_END_OF_BLOCK(&disk->lock);
    g_hash_table_replace(disk->answers[query], g_strdup(path), g_memdup2(answer, sizeof *answer));

    bool is_file_contents = query == VF_QUERY_CONTENTS && answer->info.type == VF_FILE;
    if (!disk->is_live || !is_shared(answer) || !is_file_contents)
        return;

    /* A key is never replaced, since a poll may be using it. */
    if (!g_hash_table_contains(disk->mappable_files, path))
        g_hash_table_add(disk->mappable_files, g_strdup(path));
}

static void read_state(VfDisk *disk, Probe *probe)
{
    const VfStateStore *store = &disk->store;
    bool hashes_bytes = vf_probe_hashes_bytes(probe);
    bool is_large = hashes_bytes && probe->status.st_size >= MIN_STORED_SIZE;
    bool is_stored = is_large && store->store;
    if (is_stored && store->get(store->store, probe->info.stamp, &probe->info.state))
        return;

    vf_probe_read(probe, is_large);

    /* A write through mmap may leave the stamp alone, and a small file is quick to read again. */
    if (hashes_bytes && !is_large && disk->is_live)
        probe->is_stable = false;

    if (is_stored && probe->is_stable)
        store->put(store->store, probe->info.stamp, probe->info.state);
}

/* Asks the file system. Returns false if the answer is the old one, by its stamp. */
static bool update_answer(VfDisk *disk, VfQuery query, const char *path, Answer *answer)
{
    if (query == VF_QUERY_WRITABLE) {
        answer->info = vf_query_writable(path, disk->umask);
        return true;
    }

    Probe probe = vf_probe_stat(query, path);
    if (answer->is_stable && vf_hash_equal(answer->info.stamp, probe.info.stamp))
        return false;

    read_state(disk, &probe);
    answer->info = probe.info;
    answer->is_stable = probe.is_stable;
    return true;
}

static bool add_watch(VfDisk *disk, VfQuery query, const char *path)
{
    if (!disk->watcher)
        return false;
    VF_LOCK_TO_END_OF_BLOCK(&disk->watch_lock);
    return vf_watcher_add(disk->watcher, query, path);
}

VfFileInfo vf_disk_query(VfDisk *disk, VfQuery query, const char *path, VfGeneration *generation)
{
    Answer answer = get_answer(disk, query, path);
    if (!vf_disk_unchanged(disk, answer.generation)) {
        answer.generation = vf_disk_generation(disk);
        bool is_watched = add_watch(disk, query, path);
        update_answer(disk, query, path, &answer);
        answer.generation.watched = is_watched && answer.info.type != VF_UNREADABLE;
        put_answer(disk, query, path, &answer);
    }

    if (generation && !answer.generation.watched)
        generation->watched = false;
    return answer.info;
}

VfFileInfo vf_disk_query_now(VfDisk *disk, VfQuery query, const char *path)
{
    const Answer before = get_answer(disk, query, path);
    Answer answer = before;
    if (!update_answer(disk, query, path, &answer))
        return answer.info;

    /* An answer that is neither stable nor shared would never be used again. */
    if (answer.is_stable || before.is_stable || is_shared(&answer))
        put_answer(disk, query, path, &answer);

    /* Whatever was worked out from the old answer is void, also where nothing is watched. */
    if (is_shared(&answer) && !vf_hash_equal(before.info.state, answer.info.state))
        next_tick(disk, /*has_changed=*/true);
    return answer.info;
}
