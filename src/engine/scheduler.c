/* Runs jobs on worker threads: each once, however many callers wait for it; the most urgent first;
 * and -j at a time. */
#include "internal.h"

enum {
    GAVE_UP_POLL_US = 25 * 1000,
    CLAIM_POLL_US = 5 * 1000,
    /* When no task has started for this long, slow runs hold every worker. */
    STALL_US = 250 * 1000,
};

static const VfPriority MOST_URGENT_FIRST[] = {VF_URGENT, VF_BATCH, VF_READAHEAD};

typedef enum {
    TASK_QUEUED,
    TASK_RUNNING,
    TASK_FINISHED,
} TaskState;

/* One run of a job, for all who wait for it. The last of them, or else its worker, frees it. */
typedef struct {
    VfHash id;
    VfJob job;
    TaskState state;
    VfPriority priority;
    int waiters;
    bool is_extra; /* it runs beyond -j */
    GList queue_link;
    TaskResult outcome;
} Task;

/* `lock` guards all, and the tasks too. */
struct Scheduler {
    VfEngine *engine;
    GMutex lock;
    GCond task_finished;
    GThreadPool *workers;
    GHashTable *unfinished; /* id → Task */
    GQueue queues[VF_PRIORITY_COUNT];
    int running, running_extra;
    gint64 last_start, last_finish;
};

/* Another process may be running the same job. One that is stopped must not hold us up for ever. */
static void wait_for_claim(VfEngine *engine, const VfJob *job)
{
    double timeout = vf_job_timeout(job);
    gint64 deadline = g_get_monotonic_time() + (gint64)(timeout * G_USEC_PER_SEC);
    while (!vf_cache_claim(engine->cache, job->key)) {
        if (engine->is_cancelled || g_get_monotonic_time() >= deadline)
            return;
        g_usleep(CLAIM_POLL_US);
    }
}

static TaskResult run_and_store(VfEngine *engine, const VfJob *job)
{
    /* A filter belongs to no one fixture, so it has no history, and the counts leave it out. */
    bool is_side = job->kind == VF_JOB_SIDE;
    char *reason = is_side ? vf_find_run_reason(engine, job) : NULL;
    VfResult *result = vf_job_run(engine->runner, job);
    result->run_reason = reason;
    if (is_side) {
        engine->run_count++;
        vf_cache_count_miss(engine->cache);
    }
    if (result->has_written && result->cache_policy == VF_TRANSIENT)
        engine->has_unstored_writer = true;

    VfEntry entry = vf_entry_of(vf_storage_key(job, result->cache_policy), result);
    if (result->cache_policy != VF_TRANSIENT && !result->changed_input) {
        if (is_side)
            vf_note_run(engine, job, &entry);
        if (result->cache_policy == VF_CACHEABLE_IN_MEMORY)
            vf_note_time_out(engine, &entry);
        vf_cache_put_result(engine->cache, &entry, result);
    }
    return (TaskResult){.result = result, .entry = entry};
}

static TaskResult run_unless_cached(VfEngine *engine, const VfJob *job)
{
    wait_for_claim(engine, job);

    /* Another process may have stored a result while the task was queued. */
    vf_cache_refresh(engine->cache);
    TaskResult outcome = {0};
    if (!engine->is_cancelled && !vf_find_entry(engine, job, &outcome.entry))
        outcome = run_and_store(engine, job);

    vf_cache_release(engine->cache, job->key);
    return outcome;
}

static void free_task(Task *task)
{
    vf_job_clear(&task->job);
    g_clear_pointer(&task->outcome.result, vf_result_unref);
    g_free(task);
}

static void enqueue(Scheduler *scheduler, Task *task, VfPriority priority)
{
    task->priority = priority;
    g_queue_push_tail_link(&scheduler->queues[priority], &task->queue_link);
}

static void dequeue(Scheduler *scheduler, Task *task)
{
    g_queue_unlink(&scheduler->queues[task->priority], &task->queue_link);
}

/* Marks the most urgent task as running, and returns it for a worker to run; or NULL. */
static Task *take_next_task(Scheduler *scheduler)
{
    if (scheduler->running >= scheduler->engine->jobs)
        return NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(MOST_URGENT_FIRST); i++) {
        Task *task = g_queue_peek_head(&scheduler->queues[MOST_URGENT_FIRST[i]]);
        if (!task)
            continue;

        dequeue(scheduler, task);
        task->state = TASK_RUNNING;
        scheduler->running++;
        scheduler->last_start = g_get_monotonic_time();
        return task;
    }
    return NULL;
}

static void finish_task(Scheduler *scheduler, Task *task, TaskResult outcome)
{
    task->outcome = outcome;
    task->state = TASK_FINISHED;
    scheduler->last_finish = g_get_monotonic_time();
    if (task->is_extra)
        scheduler->running_extra--;
    else
        scheduler->running--;

    g_hash_table_remove(scheduler->unfinished, &task->id);
    if (task->waiters == 0)
        free_task(task);
    g_cond_broadcast(&scheduler->task_finished);
}

static void run_worker(void *first_task, void *data)
{
    Scheduler *scheduler = data;
    Task *task = first_task;
    while (task) {
        TaskResult outcome = run_unless_cached(scheduler->engine, &task->job);

        VF_LOCK_TO_END_OF_BLOCK(&scheduler->lock);
        finish_task(scheduler, task, outcome);
        task = take_next_task(scheduler);
    }
}

static void start_workers(Scheduler *scheduler)
{
    for (Task *task = take_next_task(scheduler); task; task = take_next_task(scheduler))
        g_thread_pool_push(scheduler->workers, task, NULL);
}

/* Two configs may give a job the same key, and yet another folder or timeout. */
static VfHash task_id_of(const VfJob *job)
{
    double timeout = vf_job_timeout(job);
    VfHash id = job->key;
    vf_hash_add_string(&id, job->fixture->config->folder);
    vf_hash_add(&id, &timeout, sizeof timeout);
    return id;
}

static Task *add_waiter(Scheduler *scheduler, const VfJob *job, VfPriority priority)
{
    VfHash id = task_id_of(job);
    Task *task = g_hash_table_lookup(scheduler->unfinished, &id);
    if (!task) {
        task = g_new0(Task, 1);
        *task = (Task){.id = id, .job = vf_job_copy(job), .state = TASK_QUEUED};
        task->queue_link.data = task;
        g_hash_table_insert(scheduler->unfinished, &task->id, task);
        enqueue(scheduler, task, priority);
    }

    bool is_more_urgent =
        task->priority != priority && (priority == VF_URGENT || task->priority == VF_READAHEAD);
    if (task->state == TASK_QUEUED && is_more_urgent) {
        dequeue(scheduler, task);
        enqueue(scheduler, task, priority);
    }

    task->waiters++;
    return task;
}

/* A run that has started goes on without waiters: the next reader will want it. */
static void remove_waiter(Scheduler *scheduler, Task *task)
{
    task->waiters--;
    if (task->waiters > 0 || task->state == TASK_RUNNING)
        return;

    if (task->state == TASK_QUEUED) {
        dequeue(scheduler, task);
        g_hash_table_remove(scheduler->unfinished, &task->id);
    }
    free_task(task);
}

static Task *find_in_state(Task *const *tasks, int count, TaskState state)
{
    for (int i = 0; i < count; i++)
        if (tasks[i]->state == state)
            return tasks[i];
    return NULL;
}

/* When slow runs hold every worker, a mount's reader of something else gets one more. */
static void start_extra_if_stalled(Scheduler *scheduler, Task *const *tasks, int count)
{
    Task *task = find_in_state(tasks, count, TASK_QUEUED);
    if (!task || find_in_state(tasks, count, TASK_RUNNING))
        return;
    if (scheduler->running_extra >= scheduler->engine->max_extra_jobs)
        return;
    if (g_get_monotonic_time() - scheduler->last_start <= STALL_US)
        return;

    dequeue(scheduler, task);
    task->state = TASK_RUNNING;
    task->is_extra = true;
    scheduler->running_extra++;
    g_thread_pool_push(scheduler->workers, task, NULL);
}

/* Lets go of the lock meanwhile, since the callback may take a while. */
static bool has_given_up(Scheduler *scheduler, const VfWait *wait)
{
    g_mutex_unlock(&scheduler->lock);
    bool gave_up = scheduler->engine->is_cancelled || (wait->gave_up && wait->gave_up(wait->data));
    g_mutex_lock(&scheduler->lock);
    return gave_up;
}

static bool wait_for_tasks(Scheduler *scheduler, Task *const *tasks, int count, const VfWait *wait)
{
    gint64 next_poll = g_get_monotonic_time() + GAVE_UP_POLL_US;
    while (find_in_state(tasks, count, TASK_QUEUED) || find_in_state(tasks, count, TASK_RUNNING)) {
        if (scheduler->engine->is_live && wait->priority != VF_READAHEAD)
            start_extra_if_stalled(scheduler, tasks, count);

        g_cond_wait_until(&scheduler->task_finished, &scheduler->lock, next_poll);
        if (g_get_monotonic_time() < next_poll)
            continue;

        if (has_given_up(scheduler, wait))
            return false;
        next_poll = g_get_monotonic_time() + GAVE_UP_POLL_US;
    }
    return !scheduler->engine->is_cancelled;
}

bool vf_scheduler_run(Scheduler *scheduler, const VfJob *const *jobs, int count, const VfWait *wait,
                      TaskResult *results)
{
    Task *tasks[VF_SIDE_COUNT];
    VF_LOCK_TO_END_OF_BLOCK(&scheduler->lock);
    for (int i = 0; i < count; i++)
        tasks[i] = add_waiter(scheduler, jobs[i], wait->priority);
    start_workers(scheduler);

    bool have_finished = wait_for_tasks(scheduler, tasks, count, wait);

    for (int i = 0; i < count; i++) {
        results[i] = have_finished ? tasks[i]->outcome : (TaskResult){0};
        if (results[i].result)
            vf_result_ref(results[i].result);
        remove_waiter(scheduler, tasks[i]);
    }
    return have_finished;
}

gint64 vf_scheduler_last_finish(Scheduler *scheduler)
{
    VF_LOCK_TO_END_OF_BLOCK(&scheduler->lock);
    return scheduler->last_finish;
}

Scheduler *vf_scheduler_new(VfEngine *engine)
{
    Scheduler *scheduler = g_new0(Scheduler, 1);
    scheduler->engine = engine;
    scheduler->unfinished = g_hash_table_new(vf_hash_key, vf_hash_key_equal);

    /* The pool has no limit of its own: we push a task only when it may start. */
    scheduler->workers = g_thread_pool_new(run_worker, scheduler, -1, FALSE, NULL);
    return scheduler;
}

void vf_scheduler_free(Scheduler *scheduler)
{
    g_thread_pool_free(scheduler->workers, FALSE, TRUE);
    g_hash_table_unref(scheduler->unfinished);
    g_free(scheduler);
}
