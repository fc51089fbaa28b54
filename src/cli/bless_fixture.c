/* Blesses one fixture: first its snapshots, then its known failure. */
#include "bless.h"

#include <string.h>

typedef enum {
    STEP_UNCHANGED,
    STEP_BLESSED,
    STEP_REFUSED
} StepResult;

static guint max_diff_lines(const Blessing *blessing)
{
    return blessing->options->verbose ? G_MAXUINT : DIFF_LINES_SHOWN;
}

static void append_diff(GString *report, const Blessing *blessing, VfVerdict *verdict)
{
    vf_append_diff(report, blessing->session->engine, verdict, max_diff_lines(blessing));
}

static StepResult refuse(GString *report, const VfFixture *fixture, const char *word,
                         const char *why)
{
    vf_append_headline(report, VF_STATUS_ERROR, word, fixture->path, why);
    return STEP_REFUSED;
}

static void append_snapshot_headline(GString *report, const char *word, const VfFixture *fixture,
                                     VfSide side)
{
    g_autofree char *path = vf_snapshot_path(&fixture->config->sides[side], fixture);
    vf_append_headline(report, VF_STATUS_AGREE, word, fixture->path, path);
}

static void append_snapshot_diff(GString *report, const Blessing *blessing,
                                 const VfFixture *fixture, VfResult *old, VfResult *result)
{
    VfResult *before_and_after[] = {old, result};
    g_auto(VfVerdict) change = {0};
    vf_verdict_of_results(fixture, before_and_after, &change);
    if (change.status == VF_STATUS_DIFFER)
        append_diff(report, blessing, &change);
}

static void append_new_snapshot(GString *report, const Blessing *blessing, const VfResult *result)
{
    g_autoptr(GString) added = g_string_new(NULL);
    const char *line = result->text->str;
    for (const char *end = strchr(line, '\n'); end; end = strchr(line, '\n')) {
        g_string_append_c(added, '+');
        g_string_append_len(added, line, end + 1 - line);
        line = end + 1;
    }
    vf_append_diff_text(report, added->str, max_diff_lines(blessing), vf_wants_colour());
}

static bool review_snapshot(Blessing *blessing, const VfFixture *fixture, VfSide side,
                            VfResult *old, VfResult *result, GString *report)
{
    if (old->outcome == VF_PRINTED) {
        append_snapshot_headline(report, "changed", fixture, side);
        append_snapshot_diff(report, blessing, fixture, old, result);
    } else {
        append_snapshot_headline(report, "new", fixture, side);
        append_new_snapshot(report, blessing, result);
    }
    return vf_review_accepts(blessing, report);
}

/* `flags` are VF_IGNORE_SNAPSHOTS and VF_UNFILTERED, or none. */
static bool evaluate_side(const Blessing *blessing, const VfFixture *fixture, VfSide side,
                          unsigned flags, VfVerdict *verdict)
{
    VfEngine *engine = blessing->session->engine;
    unsigned only_side = side == VF_ORACLE ? VF_ONLY_ORACLE : VF_ONLY_SUBJECT;
    if (!vf_engine_evaluate(engine, fixture, only_side | flags, &blessing->wait, verdict))
        return false;
    return vf_engine_load(engine, verdict, VF_WITH_TEXT, &blessing->wait);
}

/* A loaded side's result before its filter. NULL if the wait was given up. */
static VfResult *unfiltered_result(const Blessing *blessing, const VfVerdict *verdict, VfSide side)
{
    if (!verdict->answers[side].is_filtered)
        return vf_result_ref(verdict->answers[side].result);

    unsigned flags = (verdict->sides & VF_IGNORE_SNAPSHOTS) | VF_UNFILTERED;
    g_auto(VfVerdict) unfiltered = {0};
    if (!evaluate_side(blessing, verdict->fixture, side, flags, &unfiltered))
        return NULL;
    return vf_result_ref(unfiltered.answers[side].result);
}

static StepResult bless_snapshot(Blessing *blessing, const VfVerdict *verdict, VfSide side,
                                 GString *report)
{
    const VfFixture *fixture = verdict->fixture;
    g_autoptr(GError) error = NULL;
    if (!vf_snapshot_index_check(blessing->snapshot_index, fixture, side, &error))
        return refuse(report, fixture, "error", error->message);

    VfSide source = vf_snapshot_source(fixture->config, side);
    g_auto(VfVerdict) fresh = {0};
    if (!evaluate_side(blessing, fixture, source, VF_IGNORE_SNAPSHOTS, &fresh))
        return STEP_REFUSED;

    /* If the other side fails against a good snapshot, that can be recorded as a known failure. */
    VfResult *result = fresh.answers[source].result;
    VfResult *old = verdict->answers[side].result;
    bool can_be_known_failure = source != side && old->outcome == VF_PRINTED;
    if (result->outcome == VF_FAILED && !can_be_known_failure) {
        g_autofree char *why = g_strdup_printf("no snapshot is written, as %s %s",
                                               fixture->config->sides[source].name, result->reason);
        return refuse(report, fixture, "error", why);
    }
    if (result->outcome != VF_PRINTED || vf_snapshot_is_up_to_date(old, result))
        return STEP_UNCHANGED;

    /* What a filter hides is no change and no flakiness, but it is stored. */
    g_autoptr(VfResult) stored = unfiltered_result(blessing, verdict, side);
    g_autoptr(VfResult) to_store = unfiltered_result(blessing, &fresh, source);
    if (!stored || !to_store)
        return STEP_REFUSED;
    if (vf_snapshot_is_up_to_date(stored, to_store))
        return STEP_UNCHANGED;

    if (to_store->outcome != VF_PRINTED ||
        vf_engine_is_flaky(blessing->session->engine, &fresh, source))
        return refuse(report, fixture, "flaky", "two runs disagree, so no snapshot is written");
    if (blessing->session->signal)
        return refuse(report, fixture, "error", "interrupted");

    bool is_review = blessing->options->review;
    if (is_review && !review_snapshot(blessing, fixture, side, old, result, report))
        return STEP_REFUSED;
    if (!vf_write_snapshot(fixture, side, to_store, &error))
        return refuse(report, fixture, "error", error->message);

    append_snapshot_headline(report, "wrote", fixture, side);
    if (!is_review)
        append_snapshot_diff(report, blessing, fixture, old, result);
    return STEP_BLESSED;
}

static bool uses_snapshot(const VfFixture *fixture, VfSide side)
{
    return fixture->config->sides[side].snapshot && !vf_fixture_exclusion(fixture);
}

/* Refused if either side's is, and else blessed if either is. */
static StepResult bless_snapshots(Blessing *blessing, VfVerdict *verdict, GString *report)
{
    StepResult combined = STEP_UNCHANGED;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!uses_snapshot(verdict->fixture, side))
            continue;

        /* A snapshot's filtered result may have come from the cache. */
        if (!verdict->answers[side].result &&
            !vf_engine_load(blessing->session->engine, verdict, VF_WITH_TEXT, &blessing->wait))
            return STEP_REFUSED;

        StepResult step = bless_snapshot(blessing, verdict, side, report);
        if (step != STEP_UNCHANGED && combined != STEP_REFUSED)
            combined = step;
    }
    return combined;
}

static bool has_readable_snapshot(const VfVerdict *verdict)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        if (uses_snapshot(verdict->fixture, side) &&
            verdict->answers[side].entry.outcome == VF_PRINTED)
            return true;
    return false;
}

/* A snapshot shows that the fixture once worked, even where there are no known failures. */
static bool is_regression(const VfRow *row, VfBaselineStatus baseline, bool had_snapshot)
{
    if (baseline == VF_BASELINE_NO_LIST)
        return had_snapshot && row->verdict.status == VF_STATUS_ERROR;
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
        append_diff(report, blessing, &row->verdict);

    if (!vf_review_accepts(blessing, report))
        return STEP_REFUSED;
    record(blessing, row);
    return STEP_BLESSED;
}

static StepResult bless_failure(Blessing *blessing, VfRow *row, bool had_snapshot, GString *report)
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
        return refuse(report, verdict->fixture, "error", row->reason);
    if (has_flaky_side(blessing->session->engine, verdict))
        return refuse(report, verdict->fixture, "flaky",
                      "two runs of a side disagree, so it is not recorded");

    bool has_regressed = is_regression(row, baseline, had_snapshot);
    bool is_refused = has_regressed && !blessing->options->accept_regressions;
    if (blessing->options->review && !is_refused)
        return review_failure(blessing, row, baseline, report);

    vf_append_headline(report, verdict->status, NULL, verdict->fixture->path,
                       remark_on(row, has_regressed, is_refused));

    /* The first list may be long, so it shows no diffs. */
    if (row->failure && (baseline != VF_BASELINE_NO_LIST || has_regressed))
        append_diff(report, blessing, verdict);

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

    bool had_snapshot = has_readable_snapshot(verdict);
    StepResult snapshots = bless_snapshots(blessing, verdict, report);

    /* A new snapshot changes the verdict. */
    if (snapshots == STEP_BLESSED) {
        vf_verdict_clear(verdict);
        if (!vf_engine_evaluate(engine, fixture, VF_BOTH_SIDES, &blessing->wait, verdict))
            return false;
    }

    g_auto(VfRow) row = {0};
    if (!vf_row_add_reasons(&row, engine, verdict, &blessing->wait))
        return false;

    StepResult failure = STEP_REFUSED;
    if (snapshots != STEP_REFUSED)
        failure = bless_failure(blessing, &row, had_snapshot, report);

    if (row.failure && failure != STEP_REFUSED)
        vf_engine_store_time_outs(engine, &row.verdict);

    *result = (BlessResult){
        .has_changed = snapshots == STEP_BLESSED || failure == STEP_BLESSED,
        .is_refused = failure == STEP_REFUSED,
        .is_evaluated = row.verdict.status != VF_STATUS_SKIP || vf_fixture_exclusion(fixture),
        .report = g_steal_pointer(&report),
    };
    return true;
}
