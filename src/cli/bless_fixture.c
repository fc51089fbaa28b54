/* Blesses one fixture: first its snapshots and expected files, then its known failure. */
#include "bless.h"

static bool has_readable_file(const VfVerdict *verdict)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        if (vf_bless_writes_file(verdict->fixture, side) &&
            verdict->answers[side].entry.outcome == VF_PRINTED)
            return true;
    return false;
}

/* A blessed file shows that the fixture once worked, even where there are no known failures. */
static bool is_regression(const VfRow *row, VfBaselineStatus baseline, bool had_file)
{
    if (baseline == VF_BASELINE_NO_LIST)
        return had_file && row->verdict.status == VF_STATUS_ERROR;
    return vf_baseline_status_is_regression(baseline);
}

/* Such a failure says nothing lasting about the fixture. */
static bool has_transient_failure(const VfVerdict *verdict)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfAnswer *answer = &verdict->answers[side];
        if (answer->entry.outcome == VF_FAILED && answer->result &&
            answer->result->cache_policy == VF_TRANSIENT)
            return true;
    }
    return false;
}

static bool has_flaky_side(VfEngine *engine, const VfVerdict *verdict)
{
    return vf_engine_is_flaky(engine, verdict, VF_ORACLE) ||
           vf_engine_is_flaky(engine, verdict, VF_SUBJECT);
}

static VfBaselineStatus baseline_status(Blessing *blessing, const VfRow *row)
{
    VF_LOCK_TO_END_OF_BLOCK(&blessing->known_lock);
    return vf_known_failures_status(blessing->known, row);
}

static void record(Blessing *blessing, const VfRow *row)
{
    const VfDifference *first = vf_row_first_difference(row);
    g_autofree char *comment = first ? vf_difference_text(first) : g_strdup("");

    VF_LOCK_TO_END_OF_BLOCK(&blessing->known_lock);
    vf_known_failures_record(blessing->known, row, comment);
}

static const char *remark_on(const VfRow *row, bool has_regressed, bool is_refused)
{
    if (is_refused)
        return "a regression, not recorded";
    if (has_regressed)
        return "a regression, recorded";
    return row->failure ? "recorded" : "struck off the list";
}

static StepResult review_failure(Blessing *blessing, VfRow *row, VfBaselineStatus baseline,
                                 GString *report)
{
    const char *remark = vf_baseline_status_text(baseline);
    vf_append_headline(report, row->verdict.status, NULL, row->verdict.fixture->path,
                       remark ? remark : "not yet a known failure");
    if (row->failure)
        vf_bless_append_diff(report, blessing, &row->verdict);

    if (!vf_review_accepts(blessing, report))
        return STEP_REFUSED;
    record(blessing, row);
    return STEP_BLESSED;
}

static StepResult bless_failure(Blessing *blessing, VfRow *row, bool had_file, GString *report)
{
    VfVerdict *verdict = &row->verdict;
    VfBaselineStatus baseline = baseline_status(blessing, row);
    if (baseline == VF_BASELINE_KNOWN || verdict->status == VF_STATUS_SKIP)
        return STEP_UNCHANGED;

    /* Recording an agreement makes sure that the file exists. */
    if (baseline == VF_BASELINE_OK) {
        record(blessing, row);
        return STEP_UNCHANGED;
    }

    if (has_transient_failure(verdict))
        return vf_bless_refuse(report, verdict->fixture, "error", row->reason);
    if (has_flaky_side(blessing->session->engine, verdict))
        return vf_bless_refuse(report, verdict->fixture, "flaky",
                               "two runs of a side disagree, so it is not recorded");

    bool has_regressed = is_regression(row, baseline, had_file);
    bool is_refused = has_regressed && !blessing->options->accept_regressions;
    if (blessing->options->review && !is_refused)
        return review_failure(blessing, row, baseline, report);

    vf_append_headline(report, verdict->status, NULL, verdict->fixture->path,
                       remark_on(row, has_regressed, is_refused));

    /* The first list may be long, so it shows no diffs. */
    if (row->failure && (baseline != VF_BASELINE_NO_LIST || has_regressed))
        vf_bless_append_diff(report, blessing, verdict);

    if (is_refused) {
        vf_append_remedy(report, blessing->session, verdict->fixture->path, /*is_regression=*/true);
        return STEP_REFUSED;
    }
    record(blessing, row);
    return STEP_BLESSED;
}

bool vf_bless_fixture(Blessing *blessing, VfVerdict *verdict, BlessResult *result)
{
    VfEngine *engine = blessing->session->engine;
    g_autoptr(VfFixture) fixture = vf_fixture_ref(verdict->fixture);
    g_autoptr(GString) report = g_string_new(NULL);

    bool had_file = has_readable_file(verdict);
    StepResult files = STEP_UNCHANGED;
    if (!blessing->options->keep_files)
        files = vf_bless_files(blessing, verdict, report);

    /* A new file changes the verdict. */
    if (files == STEP_BLESSED) {
        g_autoptr(VfFixture) blessed = vf_case_edits_preview(blessing->case_edits, fixture);
        vf_verdict_clear(verdict);
        if (!vf_engine_evaluate(engine, blessed, VF_BOTH_SIDES, &blessing->wait, verdict))
            return false;
    }

    g_auto(VfRow) row = {0};
    if (!vf_row_add_reasons(&row, engine, verdict, &blessing->wait))
        return false;

    StepResult failure = STEP_REFUSED;
    if (files != STEP_REFUSED)
        failure = bless_failure(blessing, &row, had_file, report);

    if (row.failure && failure != STEP_REFUSED)
        vf_engine_store_time_outs(engine, &row.verdict);

    *result = (BlessResult){
        .has_changed = files == STEP_BLESSED || failure == STEP_BLESSED,
        .is_refused = failure == STEP_REFUSED,
        .is_evaluated = row.verdict.status != VF_STATUS_SKIP || vf_fixture_exclusion(fixture),
        .report = g_steal_pointer(&report),
    };
    return true;
}
