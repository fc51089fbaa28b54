/* Read-ahead: notices a reader that walks the tree, and keeps a window of fixtures ready before it.
 */
#include "internal.h"

#include <string.h>

enum {
    STEPS_IN_ORDER = 4,   /* so many neighbours in a row are a walk */
    STEPS_ANY_ORDER = 16, /* and so are so many misses in quick succession */
    WINDOW_PER_JOB = 32,
    PAUSE_US = 2 * G_USEC_PER_SEC,
    LISTING_US = 600 * G_USEC_PER_SEC,
};

/* `lock` guards all. */
struct Walker {
    GMutex lock;
    GCond idle;
    GHashTable *listed; /* folder's path → when */
    char *last_path;
    gint64 last_miss;
    int steps, steps_in_order;
    unsigned sides;
    char *scope;      /* the folder that `route` covers */
    GPtrArray *route; /* its fixtures, in the order of a walk */
    guint position, next, end;
    int workers;
};

Walker *vf_walker_new(void)
{
    Walker *walker = g_new0(Walker, 1);
    walker->listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return walker;
}

static void drop_route(Walker *walker)
{
    g_clear_pointer(&walker->route, g_ptr_array_unref);
    g_clear_pointer(&walker->scope, g_free);
    walker->position = walker->next = walker->end = 0;
}

void vf_walker_free(Walker *walker)
{
    g_mutex_lock(&walker->lock);
    drop_route(walker);
    while (walker->workers)
        g_cond_wait(&walker->idle, &walker->lock);
    g_mutex_unlock(&walker->lock);
    g_hash_table_unref(walker->listed);
    g_free(walker->last_path);
    g_free(walker);
}

void vf_engine_note_listing(VfEngine *engine, const VfPlace *folder)
{
    gint64 now = g_get_monotonic_time();
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->walker->lock);
    g_hash_table_replace(engine->walker->listed, g_strdup(folder->path),
                         g_memdup2(&now, sizeof now));
}

static void *work(void *data)
{
    VfEngine *engine = data;
    Walker *walker = engine->walker;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&walker->lock);
    while (walker->next < walker->end && !engine->cancelled) {
        g_autofree char *path = g_strdup(((VfPlace *)walker->route->pdata[walker->next++])->path);
        unsigned sides = walker->sides;
        g_mutex_unlock(&walker->lock);
        g_autoptr(VfPlace) fixture = vf_suite_find(engine->suite, path);
        g_auto(VfVerdict) verdict = {0};
        if (fixture && fixture->entry)
            vf_engine_judge(engine, fixture, sides, &(VfWait){VF_AHEAD}, &verdict);
        g_mutex_lock(&walker->lock);
    }
    walker->workers--;
    g_cond_signal(&walker->idle);
    return NULL;
}

/* The outermost folder above the path that was listed of late. */
static char *find_scope(const Walker *walker, const char *path)
{
    for (const char *end = path; end; end = strchr(end + 1, '/')) {
        g_autofree char *folder = g_strndup(path, end - path);
        const gint64 *when = g_hash_table_lookup(walker->listed, folder);
        if (when && g_get_monotonic_time() - *when < LISTING_US)
            return g_steal_pointer(&folder);
    }
    return NULL;
}

static bool plan_route(VfEngine *engine, const char *path)
{
    Walker *walker = engine->walker;
    if (walker->scope && vf_path_below(path, walker->scope))
        return true;
    drop_route(walker);
    g_autofree char *scope = find_scope(walker, path);
    g_autoptr(VfPlace) folder = scope ? vf_suite_find(engine->suite, scope) : NULL;
    if (!folder)
        return false;
    g_autoptr(VfCensus) census = vf_census_new();
    vf_suite_walk(engine->suite, folder, census);
    walker->route = g_ptr_array_ref(census->places);
    walker->scope = g_steal_pointer(&scope);
    return true;
}

static guint position_after(const GPtrArray *route, const char *path)
{
    guint low = 0, high = route->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (vf_compare_paths(((VfPlace *)route->pdata[middle])->path, path) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void move_window(VfEngine *engine, guint position)
{
    Walker *walker = engine->walker;
    /* The window grows with the walk, so that a short one wastes little. */
    guint size = MIN(2 * walker->steps + engine->jobs, WINDOW_PER_JOB * engine->jobs);
    walker->end = MIN(position + size, walker->route->len);
    if (walker->next < position || walker->next > walker->end)
        walker->next = position;
    for (; walker->workers < engine->jobs && walker->next < walker->end; walker->workers++)
        g_thread_unref(g_thread_new("ahead", work, engine));
}

void vf_engine_note_miss(VfEngine *engine, const VfPlace *fixture, unsigned sides)
{
    Walker *walker = engine->walker;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&walker->lock);
    gint64 quiet_since = MAX(walker->last_miss, vf_tower_last_landing(engine->tower));
    if (g_get_monotonic_time() - quiet_since > PAUSE_US) {
        walker->steps = walker->steps_in_order = (int)(walker->sides = 0);
        drop_route(walker);
    }
    walker->last_miss = g_get_monotonic_time();
    walker->sides |= sides;
    if (g_strcmp0(walker->last_path, fixture->path) == 0)
        return;
    g_free(walker->last_path);
    walker->last_path = g_strdup(fixture->path);
    if (++walker->steps < 2 || !plan_route(engine, fixture->path))
        return;
    guint position = position_after(walker->route, fixture->path);
    bool is_in_order = position == walker->position + 1 ||
                       (position > walker->position && position <= walker->end + 1);
    walker->steps_in_order = is_in_order ? walker->steps_in_order + 1 : 1;
    walker->position = position;
    if (walker->steps_in_order >= STEPS_IN_ORDER || walker->steps >= STEPS_ANY_ORDER)
        move_window(engine, position);
}
