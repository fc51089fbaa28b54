/* A verdict: its status, and loading and unloading its answers. */
#include "internal.h"

bool vf_verdict_has_side(const VfVerdict *verdict, VfSide side)
{
    return verdict->sides & (1U << side);
}

bool vf_verdict_reads_snapshot(const VfVerdict *verdict, VfSide side)
{
    return verdict->answers[side].origin != VF_FROM_COMMAND;
}

/* A side that skips can't have left a snapshot, so the lack of one is no error. */
static bool lacks_snapshot_of_skip(const VfAnswer *snapshot, const VfAnswer *other)
{
    return snapshot->result && snapshot->result->failure.kind == VF_FAILURE_NO_SNAPSHOT &&
           other->entry.outcome == VF_SKIPPED;
}

void vf_verdict_update_status(VfVerdict *verdict)
{
    const VfAnswer *oracle = &verdict->answers[VF_ORACLE];
    const VfAnswer *subject = &verdict->answers[VF_SUBJECT];
    if (lacks_snapshot_of_skip(oracle, subject) || lacks_snapshot_of_skip(subject, oracle)) {
        verdict->status = VF_STATUS_SKIP;
        return;
    }

    bool is_same_text = vf_hash_equal(oracle->entry.text, subject->entry.text);
    verdict->status = vf_status_of(oracle->entry.outcome, subject->entry.outcome, is_same_text,
                                   oracle->partial || subject->partial);
}

void vf_verdict_of_results(const VfFixture *fixture, VfResult *const results[VF_SIDE_COUNT],
                           VfVerdict *verdict)
{
    *verdict = (VfVerdict){.fixture = vf_fixture_ref(fixture),
                           .sides = VF_BOTH_SIDES | VF_IGNORE_SNAPSHOTS};
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        VfAnswer *answer = &verdict->answers[side];
        vf_answer_without_run(answer, vf_result_ref(results[side]));
        vf_answer_check_text_for_placeholder(answer, fixture->config->sides[side].placeholder_text);
    }
    vf_verdict_update_status(verdict);
}

/* Without room, the side with the longer text fails. */
static void reserve_comparison(VfVerdict *verdict)
{
    bool has_both_sides = (verdict->sides & VF_BOTH_SIDES) == VF_BOTH_SIDES;
    if (!has_both_sides || verdict->status != VF_STATUS_DIFFER)
        return;

    VfAnswer *answers = verdict->answers;
    const VfResult *results[] = {answers[VF_ORACLE].result, answers[VF_SUBJECT].result};
    if (vf_memory_reserve(&verdict->room, vf_comparison_cost(results)))
        return;

    VfSide longer = VF_SUBJECT;
    if (results[VF_ORACLE]->text->len > results[VF_SUBJECT]->text->len)
        longer = VF_ORACLE;
    VfResult *failure = vf_result_failure(VF_FAILURE_OUT_OF_MEMORY,
                                          "printed too much to compare while memory was short");
    vf_answer_without_run(&answers[longer], failure);
    vf_verdict_update_status(verdict);
}

static bool load_side(VfEngine *engine, VfVerdict *verdict, VfSide side, VfDetail detail)
{
    VfAnswer *answer = &verdict->answers[side];
    if (!vf_verdict_has_side(verdict, side) || detail == VF_STATUS_ONLY)
        return true;
    if (answer->is_filtered || !vf_verdict_reads_snapshot(verdict, side))
        return vf_answer_load(engine, answer, detail);
    return answer->result || vf_answer_load_snapshot(answer, verdict->fixture, side);
}

bool vf_engine_load(VfEngine *engine, VfVerdict *verdict, VfDetail detail, const VfWait *wait)
{
    /* Each failed load drops an entry, and a run's answer needs no loading, so this ends. */
    for (;;) {
        bool has_oracle = load_side(engine, verdict, VF_ORACLE, detail);
        bool has_subject = load_side(engine, verdict, VF_SUBJECT, detail);
        if (has_oracle && has_subject)
            break;

        g_auto(VfVerdict) outdated = *verdict;
        if (!vf_engine_evaluate(engine, outdated.fixture, outdated.sides, wait, verdict))
            return false;
    }

    if (detail == VF_WITH_TEXT)
        reserve_comparison(verdict);
    return true;
}

void vf_verdict_unload(VfVerdict *verdict)
{
    vf_memory_release(&verdict->room);
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        if (!vf_answer_is_transient(&verdict->answers[side]))
            vf_answer_set_result(&verdict->answers[side], NULL, VF_STATUS_ONLY);
}

void vf_verdict_clear(VfVerdict *verdict)
{
    vf_memory_release(&verdict->room);
    g_clear_pointer(&verdict->fixture, vf_fixture_unref);
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        vf_answer_set_result(&verdict->answers[side], NULL, VF_STATUS_ONLY);
}

void vf_answer_add_to_version(VfHash *version, const VfAnswer *answer)
{
    VfHash id = vf_entry_id(&answer->entry);
    vf_hash_add(version, &id, sizeof id);
    const guint8 flags[] = {answer->ran, answer->partial, answer->entry.outcome, answer->origin};
    vf_hash_add(version, flags, sizeof flags);

    /* Two transient results can have one entry, and still say different things. */
    if (vf_answer_is_transient(answer)) {
        const VfResult *result = answer->result;
        vf_hash_add_string(version, result->reason ? result->reason : "");
        vf_hash_add_string(version, result->remarks ? result->remarks : "");
        vf_hash_add(version, result->errors->str, result->errors->len);
    }
}

VfHash vf_verdict_version(const VfVerdict *verdict)
{
    /* A config is immutable, so its address stands for all of it. */
    const void *config = verdict->fixture->config;
    VfHash version = vf_hash(&config, sizeof config);

    /* A case can move in its file and keep its results. */
    const VfCase *test_case = verdict->fixture->test_case;
    if (test_case)
        vf_case_add_place(test_case, &version);

    for (int side = 0; side < VF_SIDE_COUNT; side++)
        vf_answer_add_to_version(&version, &verdict->answers[side]);
    return version;
}
