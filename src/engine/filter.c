/* Gives the sides' texts to another command of the config, unless its output is cached. */
#include "filtered.h"

typedef struct {
    VfJob jobs[VF_SIDE_COUNT];
    VfSide sides[VF_SIDE_COUNT]; /* whose text each job is given */
    int count;
} Unanswered;

static void clear_unanswered(Unanswered *unanswered)
{
    for (int i = 0; i < unanswered->count; i++)
        vf_job_clear(&unanswered->jobs[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Unanswered, clear_unanswered)

/* A stream is known by the text that it is a part of, so that no text need be loaded. */
static VfHash input_id(const Filter *filter, const VfVerdict *verdict, VfSide side)
{
    VfHash id = verdict->answers[side].entry.text;
    if (filter->streams[side])
        vf_hash_add_string(&id, filter->streams[side]);
    if (!vf_hash_equal(filter->salt, (VfHash){0}))
        vf_hash_add(&id, &filter->salt, sizeof filter->salt);
    return id;
}

static Unanswered answer_from_cache(VfEngine *engine, Filter *filter, const VfVerdict *verdict)
{
    Unanswered unanswered = {0};
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!(filter->sides & (1U << side)))
            continue;

        VfAnswer *output = &filter->outputs[side];
        vf_answer_set_result(output, NULL, VF_STATUS_ONLY);
        g_auto(VfJob) job =
            vf_job_plan_filter(engine->runner, verdict->fixture, filter->commands[side],
                               input_id(filter, verdict, side));
        if (vf_find_entry(engine, &job, &output->entry) &&
            vf_answer_load(engine, output, filter->detail))
            continue;

        unanswered.jobs[unanswered.count] = vf_job_copy(&job);
        unanswered.sides[unanswered.count] = side;
        unanswered.count++;
    }
    return unanswered;
}

static bool has_texts(const Unanswered *unanswered, const VfVerdict *verdict)
{
    for (int i = 0; i < unanswered->count; i++)
        if (!verdict->answers[unanswered->sides[i]].result)
            return false;
    return true;
}

/* False if memory is short. */
static bool give_inputs(Unanswered *unanswered, const Filter *filter, const VfVerdict *verdict)
{
    for (int i = 0; i < unanswered->count; i++) {
        VfSide side = unanswered->sides[i];
        GBytes *input = vf_filter_input(verdict->answers[side].result, filter->streams[side]);
        if (!input)
            return false;
        unanswered->jobs[i].input = input;
    }
    return true;
}

/* False if it must be looked up again: another process has run it, or the run is void. */
static bool take_run(VfAnswer *output, TaskResult run)
{
    vf_answer_set_result(output, run.result, VF_WITH_INPUTS);
    output->entry = run.entry;
    return run.result && !run.result->changed_input;
}

static VfResult *changing_input_failure(void)
{
    return vf_result_failure(VF_FAILURE_CHANGING_INPUT,
                             "ran %d times, and each time an input changed under it",
                             MAX_RUNS_PER_JOB);
}

/* Takes the failure over. */
static FilterOutcome fail_all(Filter *filter, const Unanswered *unanswered, VfResult *failure)
{
    for (int i = 0; i < unanswered->count; i++)
        vf_answer_without_run(&filter->outputs[unanswered->sides[i]], vf_result_ref(failure));
    vf_result_unref(failure);
    return FILTER_ANSWERED;
}

FilterOutcome vf_filter_answer(VfEngine *engine, Filter *filter, const VfVerdict *verdict,
                               const VfWait *wait)
{
    for (int runs = 0;; runs++) {
        g_auto(Unanswered) unanswered = answer_from_cache(engine, filter, verdict);
        if (unanswered.count == 0)
            return FILTER_ANSWERED;
        if (wait->priority == VF_CACHED_ONLY)
            return FILTER_GAVE_UP;
        if (!has_texts(&unanswered, verdict))
            return FILTER_NEEDS_TEXT;
        if (runs == MAX_RUNS_PER_JOB)
            return fail_all(filter, &unanswered, changing_input_failure());
        if (!give_inputs(&unanswered, filter, verdict))
            return fail_all(filter, &unanswered, vf_filter_lacks_memory());

        const VfJob *jobs[VF_SIDE_COUNT] = {&unanswered.jobs[0], &unanswered.jobs[1]};
        TaskResult results[VF_SIDE_COUNT];
        if (!vf_scheduler_run(engine->scheduler, jobs, unanswered.count, wait, results))
            return FILTER_GAVE_UP;

        bool is_answered = true;
        for (int i = 0; i < unanswered.count; i++)
            is_answered &= take_run(&filter->outputs[unanswered.sides[i]], results[i]);
        if (is_answered)
            return FILTER_ANSWERED;
        vf_engine_refresh(engine);
    }
}

void vf_filter_clear(Filter *filter)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        vf_answer_set_result(&filter->outputs[side], NULL, VF_STATUS_ONLY);
    *filter = (Filter){0};
}
