/* Blesses a fixture's expected file with what its other side prints. */
#include "bless.h"

/* Fails if a fixture that shares the file, and isn't skipped, gives something else. */
static bool check_sharers(const Blessing *blessing, const VfVerdict *fresh, VfSide side,
                          GError **error)
{
    VfSide source = vf_snapshot_source(fresh->fixture->config, side);
    g_autoptr(GPtrArray) sharers =
        vf_snapshot_index_sharers(blessing->snapshot_index, fresh->fixture, side);

    for (guint i = 0; i < sharers->len; i++) {
        const VfFixture *sharer = sharers->pdata[i];
        g_auto(VfVerdict) other = {0};
        if (!vf_bless_evaluate_side(blessing, sharer, source, /*flags=*/0, &other))
            return vf_fail(error, "was interrupted");

        const VfEntry *entry = &other.answers[source].entry;
        if (entry->outcome == VF_SKIPPED)
            continue;
        if (!vf_hash_equal(entry->text, fresh->answers[source].entry.text))
            return vf_fail(error, "gives something else for %s, which has the same file",
                           sharer->path);
    }
    return true;
}

/* The error says what the side did. */
static bool check_output(const Blessing *blessing, const VfVerdict *fresh,
                         const VfResult *unfiltered, VfSide side, GError **error)
{
    const VfConfig *config = fresh->fixture->config;
    VfSide source = vf_snapshot_source(config, side);
    const VfAnswer *answer = &fresh->answers[source];
    if (answer->entry.outcome == VF_FAILED)
        return vf_fail(error, "%s", answer->result->reason);
    if (answer->partial)
        return vf_fail(error, "left something out");

    if (!vf_check_expected_output(config, source, unfiltered, error))
        return false;
    return check_sharers(blessing, fresh, side, error);
}

StepResult vf_bless_expected_file(Blessing *blessing, const VfVerdict *verdict, VfSide side,
                                  GString *report)
{
    if (verdict->status == VF_STATUS_AGREE || verdict->status == VF_STATUS_SKIP)
        return STEP_UNCHANGED;

    const VfFixture *fixture = verdict->fixture;
    VfSide source = vf_snapshot_source(fixture->config, side);
    g_auto(VfVerdict) fresh = {0};
    g_auto(VfVerdict) unfiltered = {0};
    if (!vf_bless_evaluate_side(blessing, fixture, source, /*flags=*/0, &fresh))
        return STEP_REFUSED;
    if (!vf_bless_evaluate_side(blessing, fixture, source, VF_UNFILTERED, &unfiltered))
        return STEP_REFUSED;

    const FileChange change = {
        .side = side,
        .old = verdict->answers[side].result,
        .fresh = &fresh,
        .unfiltered = unfiltered.answers[source].result,
    };
    g_autoptr(GError) error = NULL;
    if (check_output(blessing, &fresh, change.unfiltered, side, &error))
        return vf_bless_change(blessing, &change, report);

    /* A failure against a good file can be recorded as a known one. */
    if (change.old->outcome == VF_PRINTED)
        return STEP_UNCHANGED;

    g_autofree char *why = g_strdup_printf("no expected file is written, as %s %s",
                                           fixture->config->sides[source].name, error->message);
    return vf_bless_refuse(report, fixture, "error", why);
}
