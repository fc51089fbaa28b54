/* Lets jobs take off: each once, however many wait for it; the most urgent first; -j at a time. */
#include "internal.h"

enum {
    POLL_US = 25 * 1000,
    CLAIM_POLL_US = 5 * 1000,
    STALL_US = 250 * 1000,
};

typedef enum {
    QUEUED,
    RUNNING,
    LANDED
} Stage;

typedef struct {
    VfHash id;
    VfJob job;
    Stage stage;
    VfPriority priority;
    int waiters;
    bool is_extra;
    GList link;
    Landing landing;
} Flight;

/* `lock` guards all, and the flights too. */
struct Tower {
    VfEngine *engine;
    GMutex lock;
    GCond landed;
    GThreadPool *threads;
    GHashTable *flights; /* by id, until they land */
    GQueue queues[VF_PRIORITY_COUNT];
    int running, extra;
    gint64 last_start, last_landing;
};

static void free_flight(Flight *flight)
{
    vf_job_clear(&flight->job);
    g_clear_pointer(&flight->landing.result, vf_result_unref);
    g_free(flight);
}

static void start(Tower *tower, Flight *flight, bool is_extra)
{
    g_queue_unlink(&tower->queues[flight->priority], &flight->link);
    flight->stage = RUNNING;
    flight->is_extra = is_extra;
    *(is_extra ? &tower->extra : &tower->running) += 1;
    if (!is_extra)
        tower->last_start = g_get_monotonic_time();
}

static Flight *start_next(Tower *tower)
{
    for (int priority = VF_URGENT; priority >= 0 && tower->running < tower->engine->jobs;
         priority--) {
        Flight *flight = g_queue_peek_head(&tower->queues[priority]);
        if (flight) {
            start(tower, flight, false);
            return flight;
        }
    }
    return NULL;
}

/* Another process may be running the same job. One that is stopped must not hold us up for ever. */
static void claim(VfEngine *engine, const VfJob *job)
{
    gint64 deadline =
        g_get_monotonic_time() + (gint64)(job->fixture->config->timeout * G_USEC_PER_SEC);
    while (!vf_cache_claim(engine->cache, job->key) && !engine->cancelled &&
           g_get_monotonic_time() < deadline)
        g_usleep(CLAIM_POLL_US);
}

static Landing run(VfEngine *engine, const VfJob *job)
{
    char *cause = vf_find_cause(engine, job);
    VfResult *result = vf_job_run(engine->runner, job);
    result->run_reason = cause;
    engine->runs++;
    vf_cache_count(engine->cache, false);
    VfEntry entry = vf_entry_of(vf_storage_key(job, result->cache_policy), result);
    if (result->cache_policy != VF_TRANSIENT && !result->changed_input) {
        vf_note_current(engine, job, &entry, true);
        vf_cache_put_result(engine->cache, &entry, result);
    }
    return (Landing){result, entry};
}

static Landing fly(VfEngine *engine, const VfJob *job)
{
    Landing landing = {0};
    claim(engine, job);
    vf_cache_refresh(engine->cache);
    if (!engine->cancelled && !vf_find_entry(engine, job, &landing.entry))
        landing = run(engine, job);
    vf_cache_release(engine->cache, job->key);
    return landing;
}

static void pilot(void *first, void *data)
{
    Tower *tower = data;
    for (Flight *flight = first; flight;) {
        Landing landing = fly(tower->engine, &flight->job);
        VF_LOCK_TO_END_OF_BLOCK(&tower->lock);
        flight->landing = landing;
        flight->stage = LANDED;
        tower->last_landing = g_get_monotonic_time();
        *(flight->is_extra ? &tower->extra : &tower->running) -= 1;
        g_hash_table_remove(tower->flights, &flight->id);
        if (!flight->waiters)
            free_flight(flight);
        g_cond_broadcast(&tower->landed);
        flight = start_next(tower);
    }
}

static Flight *join(Tower *tower, const VfJob *job, VfPriority priority)
{
    VfHash id = job->key;
    vf_hash_add(&id, &job->fixture->config, sizeof(void *));
    Flight *flight = g_hash_table_lookup(tower->flights, &id);
    if (!flight) {
        flight = g_new0(Flight, 1);
        *flight = (Flight){id, vf_job_copy(job), QUEUED, priority, .link = {flight}};
        g_hash_table_insert(tower->flights, &flight->id, flight);
        g_queue_push_tail_link(&tower->queues[priority], &flight->link);
    } else if (flight->stage == QUEUED && flight->priority < priority) {
        g_queue_unlink(&tower->queues[flight->priority], &flight->link);
        g_queue_push_tail_link(&tower->queues[flight->priority = priority], &flight->link);
    }
    flight->waiters++;
    return flight;
}

/* A run that has started goes on without waiters: the next reader will want it. */
static void leave(Tower *tower, Flight *flight)
{
    if (--flight->waiters || flight->stage == RUNNING)
        return;
    if (flight->stage == QUEUED) {
        g_queue_unlink(&tower->queues[flight->priority], &flight->link);
        g_hash_table_remove(tower->flights, &flight->id);
    }
    free_flight(flight);
}

static Flight *first_at(Flight *const *flights, int count, Stage stage)
{
    for (int i = 0; i < count; i++)
        if (flights[i]->stage == stage)
            return flights[i];
    return NULL;
}

/* When slow runs hold every place, a reader of something else gets one more. */
static void break_stall(Tower *tower, Flight *const *flights, int count)
{
    Flight *queued = first_at(flights, count, QUEUED);
    if (queued && !first_at(flights, count, RUNNING) &&
        tower->extra < tower->engine->max_extra_jobs &&
        g_get_monotonic_time() - tower->last_start > STALL_US) {
        start(tower, queued, true);
        g_thread_pool_push(tower->threads, queued, NULL);
    }
}

static bool await(Tower *tower, Flight *const *flights, int count, const VfWait *wait)
{
    gint64 next_poll = g_get_monotonic_time() + POLL_US;
    while (first_at(flights, count, QUEUED) || first_at(flights, count, RUNNING)) {
        if (tower->engine->live && wait->priority > VF_READAHEAD)
            break_stall(tower, flights, count);
        g_cond_wait_until(&tower->landed, &tower->lock, next_poll);
        if (g_get_monotonic_time() < next_poll)
            continue;
        g_mutex_unlock(&tower->lock);
        bool gave_up = tower->engine->cancelled || (wait->gave_up && wait->gave_up(wait->data));
        g_mutex_lock(&tower->lock);
        if (gave_up)
            return false;
        next_poll = g_get_monotonic_time() + POLL_US;
    }
    return !tower->engine->cancelled;
}

bool vf_tower_run(Tower *tower, const VfJob *const *jobs, int count, const VfWait *wait,
                  Landing *landings)
{
    Flight *flights[VF_SIDE_COUNT];
    VF_LOCK_TO_END_OF_BLOCK(&tower->lock);
    for (int i = 0; i < count; i++)
        flights[i] = join(tower, jobs[i], wait->priority);
    for (Flight *next; (next = start_next(tower));)
        g_thread_pool_push(tower->threads, next, NULL);
    bool landed = await(tower, flights, count, wait);
    for (int i = 0; i < count; i++) {
        landings[i] = landed ? flights[i]->landing : (Landing){0};
        if (landings[i].result)
            vf_result_ref(landings[i].result);
        leave(tower, flights[i]);
    }
    return landed;
}

gint64 vf_tower_last_landing(Tower *tower)
{
    VF_LOCK_TO_END_OF_BLOCK(&tower->lock);
    return tower->last_landing;
}

Tower *vf_tower_new(VfEngine *engine)
{
    Tower *tower = g_new0(Tower, 1);
    tower->engine = engine;
    tower->flights = g_hash_table_new(vf_hash_key, vf_hash_key_equal);
    tower->threads = g_thread_pool_new(pilot, tower, -1, FALSE, NULL);
    return tower;
}

void vf_tower_free(Tower *tower)
{
    g_thread_pool_free(tower->threads, FALSE, TRUE);
    g_hash_table_unref(tower->flights);
    g_free(tower);
}
