/* Judges many fixtures at once. */
#include "internal.h"

typedef struct {
    VfEngine *engine;
    const GPtrArray *fixtures;
    const VfWait *wait;
    VfVisit *visit;
    void *data;
    _Atomic guint next;
    _Atomic bool stopped;
} Survey;

enum {
    ASK_EVERY = 256
};

static bool should_stop(const Survey *survey, guint index)
{
    const VfWait *wait = survey->wait;
    return survey->stopped || survey->engine->cancelled ||
           (index % ASK_EVERY == ASK_EVERY - 1 && wait->gave_up && wait->gave_up(wait->data));
}

/* Once one thread has stopped, the others don't wait for their runs. */
static bool has_given_up(void *data)
{
    const Survey *survey = data;
    const VfWait *wait = survey->wait;
    return survey->stopped || (wait->gave_up && wait->gave_up(wait->data));
}

static void *work(void *data)
{
    Survey *survey = data;
    VfWait wait = {.priority = survey->wait->priority, .gave_up = has_given_up, .data = survey};
    for (guint index; (index = survey->next++) < survey->fixtures->len;) {
        g_auto(VfVerdict) verdict = {0};
        if (should_stop(survey, index) ||
            !vf_engine_evaluate(survey->engine, survey->fixtures->pdata[index], VF_BOTH_SIDES,
                                &wait, &verdict) ||
            !survey->visit(index, &verdict, survey->data)) {
            survey->stopped = true;
            break;
        }
    }
    return NULL;
}

bool vf_engine_for_each_verdict(VfEngine *engine, const GPtrArray *fixtures, const VfWait *wait,
                                VfVisit *visit, void *data)
{
    Survey survey = {engine, fixtures, wait, visit, data};
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    for (guint i = 1; i < MIN((guint)engine->jobs, fixtures->len); i++)
        g_ptr_array_add(helpers, g_thread_new("survey", work, &survey));
    work(&survey);
    for (guint i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
    return !survey.stopped;
}
