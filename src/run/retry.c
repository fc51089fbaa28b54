/* Runs a side until its result says something about the fixture, and not about the circumstances:
 * another run on the same path, Ctrl-Z, a signal in a stopped call, a process killed from outside.
 */
#include "runner.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SUSPENDED_ATTEMPTS = 3,
    MAX_INTERRUPTED_ATTEMPTS = 2,
};

typedef struct {
    VfRunner *runner;
    const VfJob *job;
    const VfSideConfig *side;
    bool observe, alone;
    char *raced_path; /* of an earlier attempt */
    int suspensions, interruptions;
    VfResult *with_killed_process; /* of an earlier attempt */
    gint64 oom_kills;              /* the system's count, when that attempt had ended */
} Retries;

static gint64 count_oom_kills(void)
{
    return (gint64)vf_read_labelled_number("/proc/vmstat", "\noom_kill ", /*base=*/10);
}

static bool is_lone_side(VfRunner *runner, const VfSideConfig *side)
{
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    return g_hash_table_contains(runner->lone_sides, side);
}

/* A side that keeps writing where runs have raced would only race again. */
static void update_lone_sides(const Retries *retries, const Attempt *attempt)
{
    VfRunner *runner = retries->runner;
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    if (!attempt->writes_raced_path) {
        g_hash_table_remove(runner->lone_sides, retries->side);
        return;
    }

    g_hash_table_add(runner->lone_sides, (void *)retries->side);
    if (retries->raced_path && !runner->has_warned_of_race) {
        runner->has_warned_of_race = true;
        vf_warn("runs write and read the same path, %s, so they take turns; a side that writes to "
                "{tmp} instead can run in parallel",
                retries->raced_path);
    }
}

static bool is_same_result(const VfResult *a, const VfResult *b)
{
    return a->outcome == b->outcome && g_string_equal(a->text, b->text) &&
           g_strcmp0(a->reason, b->reason) == 0;
}

static bool retry_after_race(Retries *retries, Attempt *attempt)
{
    retries->alone = true;
    retries->raced_path = g_steal_pointer(&attempt->raced_path);
    return true;
}

/* While we are stopped, a side waits in its next call, and its own clocks run on. */
static bool retry_after_suspension(Retries *retries, VfResult *result)
{
    retries->suspensions++;
    if (retries->suspensions < MAX_SUSPENDED_ATTEMPTS && !result->overwrote_inputs)
        return true;

    vf_result_mark_transient(result, "verdictfs was suspended while it ran.");
    return false;
}

static bool retry_after_interruption(Retries *retries, VfResult *result)
{
    /* A second run would start from other files than this one did. */
    if (result->overwrote_inputs) {
        vf_result_remark(result, "A signal may have made one of its calls fail as we observed it.");
        return false;
    }

    retries->interruptions++;
    if (retries->interruptions == MAX_INTERRUPTED_ATTEMPTS)
        retries->observe = false;
    return true;
}

static bool retry_after_killed_process(Retries *retries, VfResult *result)
{
    if (result->cache_policy != VF_CACHEABLE)
        return false;

    if (!retries->with_killed_process) {
        retries->with_killed_process = vf_result_ref(result);
        retries->oom_kills = count_oom_kills();
        return true;
    }

    if (!is_same_result(result, retries->with_killed_process))
        vf_result_mark_transient(result, "A signal ended a process in two runs, and they differ.");
    else if (count_oom_kills() != retries->oom_kills)
        vf_result_mark_transient(result, "A signal ended a process while memory was short.");
    return false;
}

static bool needs_retry(Retries *retries, Attempt *attempt)
{
    /* The caller must plan the job anew. */
    if (attempt->result->changed_input)
        return false;

    if (attempt->raced_path && !retries->alone)
        return retry_after_race(retries, attempt);
    if (attempt->was_suspended)
        return retry_after_suspension(retries, attempt->result);
    if (attempt->was_interrupted)
        return retry_after_interruption(retries, attempt->result);
    if (attempt->process_was_killed)
        return retry_after_killed_process(retries, attempt->result);
    return false;
}

static void remark_on_retries(const Retries *retries, VfResult *result)
{
    if (retries->raced_path)
        vf_result_remark(result, "It ran again, alone, because it raced with another run for %s.",
                         retries->raced_path);
    else if (retries->alone)
        vf_result_remark(result, "It ran alone, because runs of this side share a path.");

    if (retries->interruptions == MAX_INTERRUPTED_ATTEMPTS)
        vf_result_remark(result, "Under observation, its signals kept interrupting its calls.");
    if (retries->with_killed_process)
        vf_result_remark(result, "It ran twice, because a signal ended one of its processes.");
}

static Attempt make_attempt(Retries *retries)
{
    VfRunner *runner = retries->runner;
    if (is_lone_side(runner, retries->side))
        retries->alone = true;

    vf_gate_enter(&runner->gate, retries->alone);
    Attempt attempt = vf_attempt_run(runner, retries->job, retries->observe);
    if (attempt.result->observed)
        update_lone_sides(retries, &attempt);
    vf_gate_leave(&runner->gate);
    return attempt;
}

VfResult *vf_job_run(VfRunner *runner, const VfJob *job)
{
    const VfSideConfig *side = job->config;
    if (!job->tool->program)
        return vf_result_failure(VF_FAILURE_NOT_STARTED, "could not start: %s: not found on PATH",
                                 (const char *)side->words.at[0]);

    Retries retries = {
        .runner = runner, .job = job, .side = side, .observe = vf_runner_observes(runner)};
    VfResult *result = NULL;
    while (!result) {
        g_auto(Attempt) attempt = make_attempt(&retries);
        if (!needs_retry(&retries, &attempt))
            result = g_steal_pointer(&attempt.result);
    }

    remark_on_retries(&retries, result);
    g_free(retries.raced_path);
    g_clear_pointer(&retries.with_killed_process, vf_result_unref);
    return result;
}
