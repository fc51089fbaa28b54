/* Notices a reader that walks the mounted tree, as `grep -r` does, and evaluates the fixtures just
 * ahead of it. A "miss" is a fixture that the reader has had to wait for. */
#include "internal.h"

#include <string.h>

enum {
    /* Either of these makes a walk: misses of neighbours in a row, or misses in any order. */
    MIN_NEIGHBOUR_MISSES = 4,
    MIN_MISSES = 16,
    MAX_WINDOW_PER_JOB = 32,
    /* A walk has ended when nothing has been missed or run for this long. */
    MAX_PAUSE_US = 2 * G_USEC_PER_SEC,
    MAX_LISTING_AGE_US = 600 * G_USEC_PER_SEC,
};

/* `lock` guards all. */
struct Readahead {
    GMutex lock;
    GCond thread_ended;
    int thread_count;
    GHashTable *listed_at; /* folder's path → when a reader last listed it */

    /* What the reader has done since its last pause. */
    char *last_missed_path;
    gint64 last_miss_time;
    int misses, neighbour_misses;
    bool is_walking;
    unsigned sides;

    /* The fixtures below one folder, in the order of a walk, and indexes into them. */
    char *folder;
    GPtrArray *fixtures;
    int reader_index, next_index;
    int remaining; /* how many more to evaluate, from `next_index` on */
    int direction; /* 1 or -1: a shell's glob goes backwards */
};

Readahead *vf_readahead_new(void)
{
    Readahead *readahead = g_new0(Readahead, 1);
    readahead->listed_at = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return readahead;
}

static void forget_fixtures(Readahead *readahead)
{
    g_clear_pointer(&readahead->fixtures, g_ptr_array_unref);
    g_clear_pointer(&readahead->folder, g_free);
    readahead->reader_index = 0;
    readahead->next_index = 0;
    readahead->remaining = 0;
}

void vf_readahead_free(Readahead *readahead)
{
    g_mutex_lock(&readahead->lock);
    forget_fixtures(readahead);
    while (readahead->thread_count > 0)
        g_cond_wait(&readahead->thread_ended, &readahead->lock);
    g_mutex_unlock(&readahead->lock);

    g_hash_table_unref(readahead->listed_at);
    g_free(readahead->last_missed_path);
    g_free(readahead);
}

void vf_engine_note_listing(VfEngine *engine, const VfCorpusNode *folder)
{
    gint64 now = g_get_monotonic_time();
    VF_LOCK_TO_END_OF_BLOCK(&engine->readahead->lock);
    g_hash_table_replace(engine->readahead->listed_at, g_strdup(folder->path),
                         g_memdup2(&now, sizeof now));
}

static const char *path_at(const Readahead *readahead, int index)
{
    const VfFixture *fixture = readahead->fixtures->pdata[index];
    return fixture->path;
}

static bool has_work(const Readahead *readahead)
{
    if (readahead->remaining <= 0)
        return false;
    return readahead->next_index >= 0 && readahead->next_index < (int)readahead->fixtures->len;
}

/* By its path, since the fixture or its config may have changed since the list was made. */
static void evaluate_ahead(VfEngine *engine, const char *path, unsigned sides)
{
    g_autoptr(VfFixture) fixture = vf_suite_find_fixture(engine->suite, path);
    g_auto(VfVerdict) verdict = {0};
    if (fixture)
        vf_engine_evaluate(engine, fixture, sides, &(VfWait){.priority = VF_READAHEAD}, &verdict);
}

static void *work_through_window(void *data)
{
    VfEngine *engine = data;
    Readahead *readahead = engine->readahead;
    VF_LOCK_TO_END_OF_BLOCK(&readahead->lock);
    while (has_work(readahead) && !engine->is_cancelled) {
        g_autofree char *path = g_strdup(path_at(readahead, readahead->next_index));
        unsigned sides = readahead->sides;
        readahead->next_index += readahead->direction;
        readahead->remaining--;

        g_mutex_unlock(&readahead->lock);
        evaluate_ahead(engine, path, sides);
        g_mutex_lock(&readahead->lock);
    }

    readahead->thread_count--;
    g_cond_signal(&readahead->thread_ended);
    return NULL;
}

/* The outermost folder above the path that was listed recently, or NULL. */
static char *find_walked_folder(const Readahead *readahead, const char *path)
{
    for (const char *end = path; end; end = strchr(end + 1, '/')) {
        g_autofree char *folder = g_strndup(path, end - path);
        const gint64 *listed_at = g_hash_table_lookup(readahead->listed_at, folder);
        if (listed_at && g_get_monotonic_time() - *listed_at < MAX_LISTING_AGE_US)
            return g_steal_pointer(&folder);
    }
    return NULL;
}

static int compare_by_path(const void *a, const void *b)
{
    return vf_compare_paths((*(VfFixture *const *)a)->path, (*(VfFixture *const *)b)->path);
}

/* Makes sure that our list of fixtures covers the path. False if no folder above it was listed. */
static bool list_fixtures_around(VfEngine *engine, const char *path)
{
    Readahead *readahead = engine->readahead;
    if (readahead->folder && vf_path_below(path, readahead->folder))
        return true;
    forget_fixtures(readahead);

    g_autofree char *folder = find_walked_folder(readahead, path);
    g_autoptr(VfCorpusNode) node = folder ? vf_suite_find(engine->suite, folder) : NULL;
    if (!node)
        return false;

    g_autoptr(VfListing) listing = vf_listing_new();
    vf_suite_walk(engine->suite, node, listing);

    /* A reader meets cases by their names, not in their file's order. */
    g_ptr_array_sort(listing->fixtures, compare_by_path);
    readahead->fixtures = g_ptr_array_ref(listing->fixtures);
    readahead->folder = g_steal_pointer(&folder);
    return true;
}

/* Where the path is in our list, or would be. */
static int index_of(const Readahead *readahead, const char *path)
{
    int low = 0;
    int high = (int)readahead->fixtures->len;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (vf_compare_paths(path_at(readahead, middle), path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void move_window(VfEngine *engine)
{
    /* The window grows with the walk, so that a short one wastes little. */
    Readahead *readahead = engine->readahead;
    int window = MIN(2 * readahead->misses + engine->jobs, MAX_WINDOW_PER_JOB * engine->jobs);

    /* If the reader has overtaken us or jumped, we start again just ahead of it. */
    int lead = (readahead->next_index - readahead->reader_index) * readahead->direction;
    if (lead < 1 || lead > window + 1)
        lead = 1;
    readahead->next_index = readahead->reader_index + lead * readahead->direction;
    readahead->remaining = window + 1 - lead;

    while (readahead->thread_count < engine->jobs && has_work(readahead)) {
        g_thread_unref(g_thread_new("readahead", work_through_window, engine));
        readahead->thread_count++;
    }
}

static void end_walk_after_pause(VfEngine *engine)
{
    Readahead *readahead = engine->readahead;
    gint64 last_finish = vf_scheduler_last_finish(engine->scheduler);
    gint64 quiet_since = MAX(readahead->last_miss_time, last_finish);
    if (g_get_monotonic_time() - quiet_since <= MAX_PAUSE_US)
        return;

    readahead->misses = 0;
    readahead->neighbour_misses = 0;
    readahead->sides = 0;
    readahead->is_walking = false;
    forget_fixtures(readahead);
}

static void follow_reader(Readahead *readahead, const char *path)
{
    int step = index_of(readahead, path) - readahead->reader_index;
    readahead->reader_index += step;
    readahead->direction = step < 0 ? -1 : 1;

    if (ABS(step) == 1)
        readahead->neighbour_misses++;
    else
        readahead->neighbour_misses = 1;

    if (readahead->neighbour_misses >= MIN_NEIGHBOUR_MISSES || readahead->misses >= MIN_MISSES)
        readahead->is_walking = true;
}

void vf_engine_note_miss(VfEngine *engine, const VfFixture *fixture, unsigned sides)
{
    Readahead *readahead = engine->readahead;
    VF_LOCK_TO_END_OF_BLOCK(&readahead->lock);
    end_walk_after_pause(engine);
    readahead->last_miss_time = g_get_monotonic_time();
    readahead->sides |= sides;
    if (g_strcmp0(readahead->last_missed_path, fixture->path) == 0)
        return;

    g_autofree char *previous_path = readahead->last_missed_path;
    readahead->last_missed_path = g_strdup(fixture->path);
    readahead->misses++;
    readahead->neighbour_misses = MAX(readahead->neighbour_misses, 1);

    /* One miss is no reason to list a whole corpus. */
    if (readahead->misses == 1 || !list_fixtures_around(engine, fixture->path))
        return;
    if (readahead->misses == 2)
        readahead->reader_index = index_of(readahead, previous_path);

    follow_reader(readahead, fixture->path);
    if (readahead->is_walking)
        move_window(engine);
}
