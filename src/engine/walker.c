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
    bool is_walking;
    unsigned sides;
    char *scope;              /* the folder that `route` covers */
    GPtrArray *route;         /* its fixtures, in the order of a walk */
    int position, next, left; /* the reader's place, ours, and how many more to take */
    int direction;            /* a shell's glob goes backwards */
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
    walker->position = walker->next = walker->left = 0;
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

void vf_engine_note_listing(VfEngine *engine, const VfCorpusNode *folder)
{
    gint64 now = g_get_monotonic_time();
    VF_LOCK_TO_END_OF_BLOCK(&engine->walker->lock);
    g_hash_table_replace(engine->walker->listed, g_strdup(folder->path),
                         g_memdup2(&now, sizeof now));
}

static bool has_work(const Walker *walker)
{
    return walker->left > 0 && walker->next >= 0 && walker->next < (int)walker->route->len;
}

static void *work(void *data)
{
    VfEngine *engine = data;
    Walker *walker = engine->walker;
    VF_LOCK_TO_END_OF_BLOCK(&walker->lock);
    while (has_work(walker) && !engine->cancelled) {
        g_autofree char *path = g_strdup(((VfFixture *)walker->route->pdata[walker->next])->path);
        walker->next += walker->direction;
        walker->left--;
        unsigned sides = walker->sides;
        g_mutex_unlock(&walker->lock);
        g_autoptr(VfFixture) fixture = vf_suite_find_fixture(engine->suite, path);
        g_auto(VfVerdict) verdict = {0};
        if (fixture)
            vf_engine_evaluate(engine, fixture, sides, &(VfWait){VF_READAHEAD}, &verdict);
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
    g_autoptr(VfCorpusNode) folder = scope ? vf_suite_find(engine->suite, scope) : NULL;
    if (!folder)
        return false;
    g_autoptr(VfListing) listing = vf_listing_new();
    vf_suite_walk(engine->suite, folder, listing);
    walker->route = g_ptr_array_ref(listing->fixtures);
    walker->scope = g_steal_pointer(&scope);
    return true;
}

static int position_of(const GPtrArray *route, const char *path)
{
    int low = 0, high = (int)route->len;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (vf_compare_paths(((VfFixture *)route->pdata[middle])->path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void move_window(VfEngine *engine)
{
    Walker *walker = engine->walker;
    /* The window grows with the walk, so that a short one wastes little. */
    int size = MIN(2 * walker->steps + engine->jobs, WINDOW_PER_JOB * engine->jobs);
    int lead = (walker->next - walker->position) * walker->direction;
    if (lead < 1 || lead > size + 1)
        lead = 1;
    walker->next = walker->position + lead * walker->direction;
    walker->left = size + 1 - lead;
    for (; walker->workers < engine->jobs && has_work(walker); walker->workers++)
        g_thread_unref(g_thread_new("ahead", work, engine));
}

void vf_engine_note_miss(VfEngine *engine, const VfFixture *fixture, unsigned sides)
{
    Walker *walker = engine->walker;
    VF_LOCK_TO_END_OF_BLOCK(&walker->lock);
    gint64 quiet_since = MAX(walker->last_miss, vf_tower_last_landing(engine->tower));
    if (g_get_monotonic_time() - quiet_since > PAUSE_US) {
        walker->steps = walker->steps_in_order = 0;
        walker->sides = 0;
        walker->is_walking = false;
        drop_route(walker);
    }
    walker->last_miss = g_get_monotonic_time();
    walker->sides |= sides;
    if (g_strcmp0(walker->last_path, fixture->path) == 0)
        return;
    g_autofree char *before = walker->last_path;
    walker->last_path = g_strdup(fixture->path);
    if (++walker->steps < 2 || !plan_route(engine, fixture->path))
        return;
    if (walker->steps == 2)
        walker->position = position_of(walker->route, before);
    int step = position_of(walker->route, fixture->path) - walker->position;
    walker->steps_in_order = ABS(step) == 1 ? MAX(walker->steps_in_order, 1) + 1 : 1;
    walker->position += step;
    walker->direction = step < 0 ? -1 : 1;
    walker->is_walking |=
        walker->steps_in_order >= STEPS_IN_ORDER || walker->steps >= STEPS_ANY_ORDER;
    if (walker->is_walking)
        move_window(engine);
}
