/* Gets both sides' answers for one state of a fixture.
 *
 * It works in passes. A pass reads the fixture, and answers each side from the cache or from a run
 * of an earlier pass. If a side has no answer, it is run and another pass follows. So the last pass
 * runs nothing, and no edit can come between the two answers. */
#include "filtered.h"

typedef struct {
    VfEngine *engine;
    VfVerdict *verdict;
    const VfWait *wait;
    TaskResult last_runs[VF_SIDE_COUNT];
    int passes_with_runs;
} Evaluation;

typedef enum {
    PASS_ANSWERED,
    PASS_RAN,
    PASS_GAVE_UP,
} PassOutcome;

static bool run_still_fits(VfEngine *engine, const VfJob *job, const TaskResult *run)
{
    const VfResult *result = run->result;
    if (!result || result->changed_input)
        return false;
    if (!vf_hash_equal(run->entry.key, vf_storage_key(job, result->cache_policy)))
        return false;
    return result->overwrote_inputs ||
           vf_changed_only_by_runs(engine, job, result, result->started);
}

/* With an empty cache the oracle would have run first, and so not have seen what the subject has
 * since written. */
static bool keeps_cached_oracle(const Evaluation *evaluation, const VfJob *job)
{
    const VfResult *oracle_run = evaluation->last_runs[VF_ORACLE].result;
    const VfResult *subject_run = evaluation->last_runs[VF_SUBJECT].result;
    if (oracle_run || !subject_run || !subject_run->has_written)
        return false;

    VfAnswer *answer = &evaluation->verdict->answers[VF_ORACLE];
    if (!vf_hash_equal(answer->entry.key, job->key))
        return false;
    if (!vf_answer_load(evaluation->engine, answer, VF_WITH_INPUTS))
        return false;
    return vf_changed_only_by_runs(evaluation->engine, job, answer->result, subject_run->started);
}

/* False if the side must run. */
static bool find_answer(const Evaluation *evaluation, const VfJob *job)
{
    if (job->side == VF_ORACLE && keeps_cached_oracle(evaluation, job))
        return true;

    VfEngine *engine = evaluation->engine;
    VfAnswer *answer = &evaluation->verdict->answers[job->side];
    const TaskResult *run = &evaluation->last_runs[job->side];
    if (run_still_fits(engine, job, run)) {
        vf_answer_set_result(answer, vf_result_ref(run->result), VF_WITH_INPUTS);
        answer->entry = run->entry;
        answer->ran = true;
    } else if (vf_find_entry(engine, job, &answer->entry)) {
        vf_answer_set_result(answer, NULL, VF_STATUS_ONLY);
        answer->ran = vf_note_cache_hit(engine, job, &answer->entry);
    } else {
        return false;
    }

    const char *pattern = job->fixture->config->sides[job->side].placeholder_text;
    return vf_answer_check_for_placeholder(engine, answer, pattern);
}

static void fail_for_changing_input(const Evaluation *evaluation, VfSide side)
{
    const VfResult *run = evaluation->last_runs[side].result;
    const char *input = "an input";
    if (run && run->changed_input)
        input = run->changed_input;

    VfResult *failure = vf_result_failure(VF_FAILURE_CHANGING_INPUT,
                                          "ran %d times, and each time %s changed under it",
                                          MAX_RUNS_PER_JOB, input);
    failure->changed_input = g_strdup(input);
    vf_answer_without_run(&evaluation->verdict->answers[side], failure);
}

static PassOutcome run_jobs(Evaluation *evaluation, const VfJob *const *jobs, int count)
{
    if (count == 0)
        return PASS_ANSWERED;
    if (evaluation->wait->priority == VF_CACHED_ONLY)
        return PASS_GAVE_UP;

    TaskResult results[VF_SIDE_COUNT];
    if (!vf_scheduler_run(evaluation->engine->scheduler, jobs, count, evaluation->wait, results))
        return PASS_GAVE_UP;

    for (int i = 0; i < count; i++) {
        TaskResult *last_run = &evaluation->last_runs[jobs[i]->side];
        g_clear_pointer(&last_run->result, vf_result_unref);
        *last_run = results[i];
    }
    evaluation->passes_with_runs++;
    return PASS_RAN;
}

static PassOutcome make_pass(Evaluation *evaluation)
{
    VfVerdict *verdict = evaluation->verdict;
    g_auto(VfSource) source = vf_source_read(evaluation->engine->runner, verdict->fixture);
    VfJob jobs[VF_SIDE_COUNT] = {0};
    const VfJob *unanswered[VF_SIDE_COUNT];
    int unanswered_count = 0;

    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        if (!vf_verdict_has_side(verdict, side))
            continue;

        if (!(verdict->sides & VF_IGNORE_SNAPSHOTS))
            verdict->answers[side].origin = vf_side_origin(verdict->fixture, side);
        if (vf_verdict_reads_snapshot(verdict, side)) {
            vf_answer_load_snapshot(&verdict->answers[side], verdict->fixture, side);
            continue;
        }

        jobs[side] = vf_plan_job(evaluation->engine, verdict->fixture, side, &source);
        if (find_answer(evaluation, &jobs[side]))
            continue;
        if (evaluation->passes_with_runs == MAX_RUNS_PER_JOB)
            fail_for_changing_input(evaluation, side);
        else
            unanswered[unanswered_count++] = &jobs[side];
    }

    PassOutcome outcome = run_jobs(evaluation, unanswered, unanswered_count);
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        vf_job_clear(&jobs[side]);
    return outcome;
}

static void count_cache_hits(const Evaluation *evaluation)
{
    const VfVerdict *verdict = evaluation->verdict;
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        if (!vf_verdict_has_side(verdict, side) || vf_verdict_reads_snapshot(verdict, side))
            continue;
        if (!evaluation->last_runs[side].result)
            vf_cache_count_hit(evaluation->engine->cache);
    }
}

/* False if the wait was given up. */
static bool answer_sides(VfEngine *engine, VfVerdict *verdict, const VfWait *wait)
{
    Evaluation evaluation = {.engine = engine, .verdict = verdict, .wait = wait};
    PassOutcome outcome = make_pass(&evaluation);
    while (outcome == PASS_RAN) {
        vf_engine_refresh(engine);
        outcome = make_pass(&evaluation);
    }

    if (outcome == PASS_ANSWERED)
        count_cache_hits(&evaluation);
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        g_clear_pointer(&evaluation.last_runs[side].result, vf_result_unref);
    return outcome == PASS_ANSWERED;
}

/* False if the wait was given up. */
static bool answer_and_filter(VfEngine *engine, VfVerdict *verdict, const VfWait *wait)
{
    /* Each failed load drops an entry, and a run's answer needs no loading, so this ends. */
    while (answer_sides(engine, verdict, wait)) {
        FilterOutcome outcome = vf_verdict_filter(engine, verdict, wait);
        if (outcome != FILTER_NEEDS_TEXT)
            return outcome == FILTER_ANSWERED;

        for (int side = 0; side < VF_SIDE_COUNT; side++)
            verdict->answers[side].is_filtered = false;
    }
    return false;
}

/* NULL if nothing keeps the fixture from running. */
static VfResult *result_without_run(const VfFixture *fixture)
{
    const char *problem = vf_fixture_problem(fixture);
    if (problem)
        return vf_result_failure(VF_FAILURE_NOT_STARTED, "could not start: %s", problem);

    const char *exclusion = vf_fixture_exclusion(fixture);
    if (!exclusion)
        return NULL;
    g_autofree char *reason = g_strconcat("excluded: ", exclusion, NULL);
    return vf_result_skip(reason);
}

bool vf_engine_evaluate(VfEngine *engine, const VfFixture *fixture, unsigned sides,
                        const VfWait *wait, VfVerdict *verdict)
{
    *verdict = (VfVerdict){.fixture = vf_fixture_ref(fixture), .sides = sides};

    g_autoptr(VfResult) result = result_without_run(fixture);
    if (result) {
        for (int side = 0; side < VF_SIDE_COUNT; side++)
            vf_answer_without_run(&verdict->answers[side], vf_result_ref(result));
    } else if (!answer_and_filter(engine, verdict, wait)) {
        return false;
    }

    vf_verdict_update_status(verdict);
    return true;
}
