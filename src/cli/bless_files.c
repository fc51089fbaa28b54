/* Blesses a fixture's snapshots, and shows each change to a side's file. */
#include "bless.h"

#include <string.h>

static guint max_diff_lines(const Blessing *blessing)
{
    return blessing->options->verbose ? G_MAXUINT : DIFF_LINES_SHOWN;
}

void vf_bless_append_diff(GString *report, const Blessing *blessing, VfVerdict *verdict)
{
    vf_append_diff(report, blessing->session->engine, verdict, max_diff_lines(blessing));
}

StepResult vf_bless_refuse(GString *report, const VfFixture *fixture, const char *word,
                           const char *why)
{
    vf_append_headline(report, VF_STATUS_ERROR, word, fixture->path, why);
    return STEP_REFUSED;
}

static void append_file_headline(GString *report, const char *word, const VfFixture *fixture,
                                 VfSide side)
{
    g_autofree char *path = vf_side_file(fixture, side);
    vf_append_headline(report, VF_STATUS_AGREE, word, fixture->path, path);
}

static void append_change(GString *report, const Blessing *blessing, const VfFixture *fixture,
                          VfResult *old, VfResult *result)
{
    VfResult *before_and_after[] = {old, result};
    g_auto(VfVerdict) change = {0};
    vf_verdict_of_results(fixture, before_and_after, &change);
    if (change.status == VF_STATUS_DIFFER)
        vf_bless_append_diff(report, blessing, &change);
}

static void append_new_value(GString *report, const Blessing *blessing, const VfResult *result)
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

static bool review_change(Blessing *blessing, const VfFixture *fixture, VfSide side, VfResult *old,
                          VfResult *result, GString *report)
{
    if (old->outcome == VF_PRINTED) {
        append_file_headline(report, "changed", fixture, side);
        append_change(report, blessing, fixture, old, result);
    } else {
        append_file_headline(report, "new", fixture, side);
        append_new_value(report, blessing, result);
    }
    return vf_review_accepts(blessing, report);
}

bool vf_bless_evaluate_side(const Blessing *blessing, const VfFixture *fixture, VfSide side,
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
    if (!vf_bless_evaluate_side(blessing, verdict->fixture, side, flags, &unfiltered))
        return NULL;
    return vf_result_ref(unfiltered.answers[side].result);
}

static bool write_file(const Blessing *blessing, const FileChange *change, GError **error)
{
    const VfFixture *fixture = change->fresh->fixture;
    if (fixture->config->sides[change->side].snapshot)
        return vf_write_snapshot(fixture, change->side, change->unfiltered, error);
    if (vf_expected_part(fixture, change->side))
        return vf_case_edits_add(blessing->case_edits, fixture, change->side, change->unfiltered,
                                 error);
    return vf_write_expected_file(fixture, change->side, change->unfiltered, error);
}

StepResult vf_bless_change(Blessing *blessing, const FileChange *change, GString *report)
{
    const VfFixture *fixture = change->fresh->fixture;
    VfSide side = change->side;
    VfSide source = vf_snapshot_source(fixture->config, side);
    VfResult *result = change->fresh->answers[source].result;

    if (change->unfiltered->outcome != VF_PRINTED ||
        vf_engine_is_flaky(blessing->session->engine, change->fresh, source)) {
        bool is_snapshot = fixture->config->sides[side].snapshot;
        return vf_bless_refuse(report, fixture, "flaky",
                               is_snapshot ? "two runs disagree, so no snapshot is written"
                                           : "two runs disagree, so no expected file is written");
    }
    if (blessing->session->signal)
        return vf_bless_refuse(report, fixture, "error", "interrupted");

    bool is_review = blessing->options->review;
    if (is_review && !review_change(blessing, fixture, side, change->old, result, report))
        return STEP_REFUSED;

    g_autoptr(GError) error = NULL;
    if (!write_file(blessing, change, &error))
        return vf_bless_refuse(report, fixture, "error", error->message);

    append_file_headline(report, "wrote", fixture, side);
    if (!is_review)
        append_change(report, blessing, fixture, change->old, result);
    return STEP_BLESSED;
}

static StepResult bless_snapshot(Blessing *blessing, const VfVerdict *verdict, VfSide side,
                                 GString *report)
{
    const VfFixture *fixture = verdict->fixture;
    g_autoptr(GError) error = NULL;
    if (!vf_snapshot_index_check(blessing->snapshot_index, fixture, side, &error))
        return vf_bless_refuse(report, fixture, "error", error->message);

    VfSide source = vf_snapshot_source(fixture->config, side);
    g_auto(VfVerdict) fresh = {0};
    if (!vf_bless_evaluate_side(blessing, fixture, source, VF_IGNORE_SNAPSHOTS, &fresh))
        return STEP_REFUSED;

    /* If the other side fails against a good snapshot, that can be recorded as a known failure. */
    VfResult *result = fresh.answers[source].result;
    VfResult *old = verdict->answers[side].result;
    bool can_be_known_failure = source != side && old->outcome == VF_PRINTED;
    if (result->outcome == VF_FAILED && !can_be_known_failure) {
        g_autofree char *why = g_strdup_printf("no snapshot is written, as %s %s",
                                               fixture->config->sides[source].name, result->reason);
        return vf_bless_refuse(report, fixture, "error", why);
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

    const FileChange change = {.side = side, .old = old, .fresh = &fresh, .unfiltered = to_store};
    return vf_bless_change(blessing, &change, report);
}

bool vf_bless_writes_file(const VfFixture *fixture, VfSide side)
{
    if (vf_fixture_exclusion(fixture))
        return false;
    return vf_blesses_file(fixture->config, side);
}

StepResult vf_bless_files(Blessing *blessing, VfVerdict *verdict, GString *report)
{
    StepResult combined = STEP_UNCHANGED;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!vf_bless_writes_file(verdict->fixture, side))
            continue;

        /* A snapshot's filtered result may have come from the cache. */
        if (!verdict->answers[side].result &&
            !vf_engine_load(blessing->session->engine, verdict, VF_WITH_TEXT, &blessing->wait))
            return STEP_REFUSED;

        StepResult step;
        if (verdict->fixture->config->sides[side].snapshot)
            step = bless_snapshot(blessing, verdict, side, report);
        else
            step = vf_bless_expected_file(blessing, verdict, side, report);
        if (step != STEP_UNCHANGED && combined != STEP_REFUSED)
            combined = step;
    }
    return combined;
}
