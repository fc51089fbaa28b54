/* Gets both sides' answers for one state of a fixture. */
#include "internal.h"

#include <string.h>

enum {
    MOST_ROUNDS = 8
};

static void set_result(VfAnswer *answer, VfResult *result, VfDetail detail)
{
    g_clear_pointer(&answer->result, vf_result_unref);
    answer->result = result;
    answer->detail = result ? detail : VF_STATUS_ONLY;
}

static void answer_without_run(VfAnswer *answer, VfResult *result)
{
    set_result(answer, result, VF_WITH_INPUTS);
    answer->entry = vf_entry_of((VfHash){0}, result);
}

static bool load(VfEngine *engine, VfAnswer *answer, VfDetail detail)
{
    if (answer->detail < detail)
        set_result(answer, vf_cache_load(engine->cache, &answer->entry, detail == VF_WITH_INPUTS),
                   detail);
    return answer->detail >= detail;
}

static bool is_partial(const VfVerdict *verdict, VfSide side)
{
    const VfResult *result = verdict->answers[side].result;
    const char *pattern = verdict->fixture->config->sides[side].partial;
    return result->partial || (pattern && strstr(result->text->str, pattern));
}

/* False if the file has changed since the answer was given. */
static bool load_snapshot(VfVerdict *verdict, VfSide side)
{
    VfAnswer *answer = &verdict->answers[side];
    VfEntry before = answer->entry;
    set_result(answer, vf_read_snapshot(verdict->fixture, side, &answer->entry), VF_WITH_INPUTS);
    answer->partial = is_partial(verdict, side);
    return vf_hash_equal(before.key, answer->entry.key) &&
           vf_hash_equal(before.text, answer->entry.text);
}

static bool load_side(VfEngine *engine, VfVerdict *verdict, VfSide side, VfDetail detail)
{
    if (!(verdict->sides & 1 << side) || verdict->answers[side].detail >= detail)
        return true;
    return vf_reads_snapshot(verdict, side) ? load_snapshot(verdict, side)
                                            : load(engine, &verdict->answers[side], detail);
}

/* False if the text was needed, and is lost. */
static bool find_placeholder(VfEngine *engine, VfAnswer *answer, const char *pattern)
{
    answer->partial = answer->entry.partial;
    if (answer->partial || !pattern || answer->entry.outcome != VF_PRINTED)
        return true;
    VfHash key = answer->entry.text, found = {0};
    vf_hash_add_string(&key, pattern);
    if (!vf_cache_recall(engine->cache, key, &found)) {
        if (!load(engine, answer, VF_WITH_TEXT))
            return false;
        found.bytes[0] = strstr(answer->result->text->str, pattern) != NULL;
        vf_cache_remember(engine->cache, key, found);
    }
    answer->partial = found.bytes[0];
    return true;
}

/* What our own runs have written since is no reason to run again: some suites would never rest. */
static bool changed_only_by_runs(VfEngine *engine, const VfJob *job, const VfResult *result,
                                 VfWriteTime since)
{
    VfTracer *tracer = vf_runner_tracer(engine->runner);
    const char *work = job->fixture->config->folder;
    for (int group = VF_PROJECT_INPUTS; group < VF_INPUT_GROUP_COUNT; group++) {
        for (guint i = 0; i < result->inputs[group]->len; i++) {
            const VfInput *input = result->inputs[group]->pdata[i];

            /* A folder that others keep changing can't be waited out either. */
            if (input->query == VF_QUERY_LISTING && result->cache_policy == VF_TRANSIENT)
                continue;
            if (vf_input_has_changed(tracer, work, input, NULL) &&
                !vf_input_was_written(tracer, work, input, since))
                return false;
        }
    }
    return true;
}

static bool still_fits(VfEngine *engine, const VfJob *job, const Landing *landing)
{
    const VfResult *result = landing->result;
    if (!result || result->changed_input)
        return false;
    if (!vf_hash_equal(landing->entry.key, vf_storage_key(job, result->cache_policy)))
        return false;
    return result->overwrote_inputs || changed_only_by_runs(engine, job, result, result->started);
}

/* With an empty cache the oracle would have run first, and so not have seen what the subject has
 * since written. */
static bool keeps_cached_oracle(VfEngine *engine, const VfJob *job, const Landing *landings,
                                VfAnswer *answer)
{
    const VfResult *subject = landings[VF_SUBJECT].result;
    if (job->side != VF_ORACLE || landings[VF_ORACLE].result || !subject || !subject->has_written)
        return false;
    if (!vf_hash_equal(answer->entry.key, job->key) || !load(engine, answer, VF_WITH_INPUTS))
        return false;
    return changed_only_by_runs(engine, job, answer->result, subject->started);
}

static bool answer_from(VfEngine *engine, const VfJob *job, const Landing *landing,
                        VfAnswer *answer)
{
    if (still_fits(engine, job, landing)) {
        set_result(answer, vf_result_ref(landing->result), VF_WITH_INPUTS);
        answer->entry = landing->entry;
        answer->ran = true;
    } else if (vf_find_entry(engine, job, &answer->entry)) {
        set_result(answer, NULL, VF_STATUS_ONLY);
        answer->ran = vf_note_current(engine, job, &answer->entry, false);
    } else {
        return false;
    }
    return find_placeholder(engine, answer, job->fixture->config->sides[job->side].partial);
}

typedef enum {
    ANSWERED,
    RAN,
    GAVE_UP
} Round;

static VfResult *never_at_rest(const Landing *landing)
{
    const char *name = landing->result && landing->result->changed_input
                           ? landing->result->changed_input
                           : "an input";
    return vf_result_transient(VF_FAILED, "ran %d times, and each time %s changed under it",
                               MOST_ROUNDS, name);
}

static Round play_round(VfEngine *engine, VfVerdict *verdict, const VfWait *wait, Landing *landings,
                        bool is_last)
{
    g_auto(VfSource) source = vf_source_read(engine->runner, verdict->fixture);
    VfJob jobs[VF_SIDE_COUNT] = {0};
    const VfJob *missing[VF_SIDE_COUNT];
    int count = 0;
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        if (!(verdict->sides & 1 << side))
            continue;
        if (vf_reads_snapshot(verdict, side)) {
            load_snapshot(verdict, side);
            continue;
        }
        jobs[side] = vf_plan_job(engine, verdict->fixture, side, &source);
        if (keeps_cached_oracle(engine, &jobs[side], landings, &verdict->answers[side]))
            continue;
        if (answer_from(engine, &jobs[side], &landings[side], &verdict->answers[side]))
            continue;
        if (is_last)
            answer_without_run(&verdict->answers[side], never_at_rest(&landings[side]));
        else
            missing[count++] = &jobs[side];
    }
    Landing fresh[VF_SIDE_COUNT];
    Round round = count ? GAVE_UP : ANSWERED;
    if (count && wait->priority != VF_CACHED_ONLY &&
        vf_tower_run(engine->tower, missing, count, wait, fresh))
        round = RAN;
    for (int i = 0; round == RAN && i < count; i++) {
        g_clear_pointer(&landings[missing[i]->side].result, vf_result_unref);
        landings[missing[i]->side] = fresh[i];
    }
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        vf_job_clear(&jobs[side]);
    return round;
}

/* After a run, all is looked at again, so that an edit can't come between the two sides. */
static bool ask_sides(VfEngine *engine, VfVerdict *verdict, const VfWait *wait)
{
    Landing landings[VF_SIDE_COUNT] = {0};
    Round round;
    for (int played = 0;
         (round = play_round(engine, verdict, wait, landings, played == MOST_ROUNDS)) == RAN;
         played++)
        vf_engine_refresh(engine);
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        if (round == ANSWERED && verdict->sides & 1 << side && !landings[side].result &&
            !vf_reads_snapshot(verdict, side))
            vf_cache_count(engine->cache, true);
        g_clear_pointer(&landings[side].result, vf_result_unref);
    }
    return round == ANSWERED;
}

static void settle_status(VfVerdict *verdict)
{
    const VfAnswer *answers = verdict->answers;
    verdict->status = vf_status_of(answers[0].entry.outcome, answers[1].entry.outcome,
                                   vf_hash_equal(answers[0].entry.text, answers[1].entry.text),
                                   answers[0].partial || answers[1].partial);
    /* A side that skips can't have left a snapshot, so the lack of one is no error. */
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        if (answers[side].result && answers[side].result->snapshot_missing &&
            answers[!side].entry.outcome == VF_SKIPPED)
            verdict->status = VF_STATUS_SKIP;
}

void vf_verdict_of_results(const VfFixture *fixture, VfResult *const results[VF_SIDE_COUNT],
                           VfVerdict *verdict)
{
    *verdict = (VfVerdict){vf_fixture_ref(fixture), VF_BOTH_SIDES | VF_IGNORE_SNAPSHOTS};
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        answer_without_run(&verdict->answers[side], vf_result_ref(results[side]));
        verdict->answers[side].partial = is_partial(verdict, side);
    }
    settle_status(verdict);
}

bool vf_engine_evaluate(VfEngine *engine, const VfFixture *fixture, unsigned sides,
                        const VfWait *wait, VfVerdict *verdict)
{
    *verdict = (VfVerdict){vf_fixture_ref(fixture), sides};
    VfAnswer *answers = verdict->answers;
    const char *problem = fixture->config->problem, *exclusion = vf_fixture_exclusion(fixture);
    for (int side = 0; side < VF_SIDE_COUNT && (problem || exclusion); side++)
        answer_without_run(&answers[side],
                           problem ? vf_result_transient(VF_FAILED, "could not start: %s", problem)
                                   : vf_result_transient(VF_SKIPPED, "excluded: %s", exclusion));
    if (!problem && !exclusion && !ask_sides(engine, verdict, wait))
        return false;
    settle_status(verdict);
    return true;
}

/* Without room, the side with the longer text fails. */
static void reserve_comparison(VfVerdict *verdict)
{
    VfAnswer *answers = verdict->answers;
    if ((verdict->sides & VF_BOTH_SIDES) != VF_BOTH_SIDES || verdict->status != VF_STATUS_DIFFER)
        return;

    const VfResult *results[] = {answers[VF_ORACLE].result, answers[VF_SUBJECT].result};
    if (vf_memory_reserve(&verdict->room, vf_comparison_cost(results)))
        return;

    VfSide longer = VF_SUBJECT;
    if (results[VF_ORACLE]->text->len > results[VF_SUBJECT]->text->len)
        longer = VF_ORACLE;
    answer_without_run(
        &answers[longer],
        vf_result_transient(VF_FAILED, "printed too much to compare while memory was short"));
    settle_status(verdict);
}

bool vf_engine_load(VfEngine *engine, VfVerdict *verdict, VfDetail detail, const VfWait *wait)
{
    /* Each failed load drops an entry, and a run's answer needs no loading, so this ends. */
    for (;;) {
        bool is_loaded = true;
        for (int side = 0; side < VF_SIDE_COUNT; side++)
            is_loaded &= load_side(engine, verdict, side, detail);
        if (is_loaded && detail == VF_WITH_TEXT)
            reserve_comparison(verdict);
        if (is_loaded)
            return true;
        g_auto(VfVerdict) damaged = *verdict;
        if (!vf_engine_evaluate(engine, damaged.fixture, damaged.sides, wait, verdict))
            return false;
    }
}

void vf_verdict_unload(VfVerdict *verdict)
{
    vf_memory_release(&verdict->room);
    for (VfAnswer *answer = verdict->answers; answer < verdict->answers + VF_SIDE_COUNT; answer++)
        if (answer->result && answer->result->cache_policy != VF_TRANSIENT)
            set_result(answer, NULL, VF_STATUS_ONLY);
}

void vf_verdict_clear(VfVerdict *verdict)
{
    vf_memory_release(&verdict->room);
    g_clear_pointer(&verdict->fixture, vf_fixture_unref);
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        set_result(&verdict->answers[side], NULL, VF_STATUS_ONLY);
}

VfHash vf_verdict_version(const VfVerdict *verdict)
{
    VfHash version = vf_hash(&verdict->fixture->config, sizeof(void *));
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        const VfAnswer *answer = &verdict->answers[side];
        version.bytes[0] ^= answer->ran + 2 * answer->partial + 4 * answer->entry.outcome;
        vf_hash_add(&version, &answer->entry, offsetof(VfEntry, outcome));
        if (answer->result && answer->result->cache_policy == VF_TRANSIENT) {
            vf_hash_add_string(&version, answer->result->reason ? answer->result->reason : "");
            vf_hash_add(&version, answer->result->errors->str, answer->result->errors->len);
        }
    }
    return version;
}
