/* Evaluates many fixtures at once, on -j threads. */
#include "internal.h"

enum {
    /* With a warm cache nothing waits, so the caller must be asked now and then. */
    FIXTURES_BETWEEN_POLLS = 256
};

typedef struct {
    VfEngine *engine;
    const GPtrArray *fixtures;
    const VfWait *wait;
    VfVisit *visit;
    void *data;
    _Atomic guint next_index;
    _Atomic bool has_stopped;
} Batch;

/* Once one thread has stopped, the others don't wait for their runs. */
static bool has_given_up(void *data)
{
    const Batch *batch = data;
    const VfWait *wait = batch->wait;
    return batch->has_stopped || (wait->gave_up && wait->gave_up(wait->data));
}

/* False if the batch must stop. */
static bool evaluate_and_visit(Batch *batch, guint index)
{
    if (batch->has_stopped || batch->engine->is_cancelled)
        return false;
    if ((index + 1) % FIXTURES_BETWEEN_POLLS == 0 && has_given_up(batch))
        return false;

    VfWait wait = {.priority = batch->wait->priority, .gave_up = has_given_up, .data = batch};
    const VfFixture *fixture = batch->fixtures->pdata[index];
    g_auto(VfVerdict) verdict = {0};
    if (!vf_engine_evaluate(batch->engine, fixture, VF_BOTH_SIDES, &wait, &verdict))
        return false;
    return batch->visit(index, &verdict, batch->data);
}

static void *work_through_batch(void *data)
{
    Batch *batch = data;
    for (;;) {
        guint index = atomic_fetch_add(&batch->next_index, 1);
        if (index >= batch->fixtures->len)
            return NULL;

        if (!evaluate_and_visit(batch, index)) {
            batch->has_stopped = true;
            return NULL;
        }
    }
}

bool vf_engine_for_each_verdict(VfEngine *engine, const GPtrArray *fixtures, const VfWait *wait,
                                VfVisit *visit, void *data)
{
    Batch batch = {
        .engine = engine, .fixtures = fixtures, .wait = wait, .visit = visit, .data = data};

    /* The caller's thread is one of them. */
    guint thread_count = MIN((guint)engine->jobs, fixtures->len);
    g_autoptr(GPtrArray) other_threads = g_ptr_array_new();
    for (guint i = 1; i < thread_count; i++)
        g_ptr_array_add(other_threads, g_thread_new("batch", work_through_batch, &batch));
    work_through_batch(&batch);

    for (guint i = 0; i < other_threads->len; i++)
        g_thread_join(other_threads->pdata[i]);
    return !batch.has_stopped;
}
