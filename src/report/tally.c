/* Collects the verdicts of many fixtures. */
#include "writers.h"

/* `lock` guards the tally and the two counts. */
typedef struct {
    VfEngine *engine;
    const VfTallyOptions *options;
    VfTally *tally;
    GMutex lock;
    guint done, passed_on;
} Count;

static bool needs_reason(VfStatus status, const VfTallyOptions *options)
{
    return status == VF_STATUS_ERROR || status == VF_STATUS_SKIP ||
           (status == VF_STATUS_PARTIAL && options->all_reasons);
}

static bool pass_on_rows(Count *count)
{
    const VfTallyOptions *options = count->options;
    VfRow *rows = count->tally->rows;
    while (options->on_row && count->passed_on < count->tally->census->places->len &&
           rows[count->passed_on].verdict.fixture)
        if (!options->on_row(&rows[count->passed_on++], options->data))
            return false;
    if (options->on_progress)
        options->on_progress(count->done, options->data);
    return true;
}

static bool add_row(guint index, VfVerdict *verdict, void *data)
{
    Count *count = data;
    VfRow row = {0};
    if (needs_reason(verdict->status, count->options)) {
        if (!vf_engine_load(count->engine, verdict, VF_WITH_TEXT, &count->options->wait))
            return false;
        row.reason = vf_report_reason(verdict);
    }
    vf_verdict_lighten(verdict);
    row.verdict = *verdict;
    *verdict = (VfVerdict){0};
    VF_LOCK_TO_END_OF_BLOCK(&count->lock);
    count->tally->rows[index] = row;
    count->tally->counts[row.verdict.status]++;
    count->done++;
    return pass_on_rows(count);
}

VfTally *vf_tally_take(VfEngine *engine, const VfCensus *census, const VfTallyOptions *options)
{
    g_autoptr(VfTally) tally = g_new0(VfTally, 1);
    tally->census = census;
    tally->rows = g_new0(VfRow, census->places->len);
    Count count = {engine, options, tally};
    return vf_engine_survey(engine, census->places, &options->wait, add_row, &count)
               ? g_steal_pointer(&tally)
               : NULL;
}

void vf_tally_free(VfTally *tally)
{
    for (guint i = 0; i < tally->census->places->len; i++) {
        vf_verdict_clear(&tally->rows[i].verdict);
        g_free(tally->rows[i].reason);
    }
    g_free(tally->rows);
    g_free(tally);
}
