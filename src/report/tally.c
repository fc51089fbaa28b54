/* Collects the verdicts of many fixtures. */
#include "writers.h"

#include <sys/stat.h>

/* `lock` guards the tally and the two counts. */
typedef struct {
    VfEngine *engine;
    const VfVerdictTableOptions *options;
    VfVerdictTable *tally;
    GMutex lock;
    guint done, passed_on;
} Count;

static void take_verdict(VfRow *row, VfVerdict *verdict)
{
    vf_verdict_unload(verdict);
    row->verdict = *verdict;
    *verdict = (VfVerdict){0};
}

bool vf_row_explain(VfRow *row, VfEngine *engine, VfVerdict *verdict, const VfWait *wait)
{
    if (vf_status_fails(verdict->status) &&
        !(row->findings = vf_failure_summary_of(engine, verdict, wait)) &&
        !vf_engine_load(engine, verdict, VF_WITH_TEXT, wait))
        return false;
    if (row->findings) {
        struct stat info;
        g_autofree char *entry =
            vf_path_join(verdict->fixture->config->folder, verdict->fixture->entry);
        row->size = stat(entry, &info) == 0 ? info.st_size : 0;
        row->reason = *row->findings->reason ? g_strdup(row->findings->reason) : NULL;
    } else if (verdict->status != VF_STATUS_AGREE) {
        if (!vf_engine_load(engine, verdict, VF_WITH_TEXT, wait))
            return false;
        if (vf_status_fails(verdict->status))
            return vf_row_explain(row, engine, verdict, wait);
        row->reason = vf_report_reason(verdict);
    }
    take_verdict(row, verdict);
    return true;
}

void vf_row_clear(VfRow *row)
{
    vf_verdict_clear(&row->verdict);
    g_clear_pointer(&row->reason, g_free);
    g_clear_pointer(&row->findings, vf_failure_summary_free);
}

static bool pass_on_rows(Count *count)
{
    const VfVerdictTableOptions *options = count->options;
    VfRow *rows = count->tally->rows;
    while (options->on_row && count->passed_on < count->tally->listing->fixtures->len &&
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
    if (!count->options->explain)
        take_verdict(&row, verdict);
    else if (!vf_row_explain(&row, count->engine, verdict, &count->options->wait))
        return false;
    VF_LOCK_TO_END_OF_BLOCK(&count->lock);
    count->tally->rows[index] = row;
    count->tally->counts[row.verdict.status]++;
    count->done++;
    return pass_on_rows(count);
}

VfVerdictTable *vf_verdict_table_new(VfEngine *engine, const VfListing *listing,
                                     const VfVerdictTableOptions *options)
{
    g_autoptr(VfVerdictTable) tally = g_new0(VfVerdictTable, 1);
    tally->listing = listing;
    tally->rows = g_new0(VfRow, listing->fixtures->len);
    Count count = {engine, options, tally};
    if (!vf_engine_for_each_verdict(engine, listing->fixtures, &options->wait, add_row, &count))
        return NULL;

    vf_verdict_table_count_hollow(tally, engine);
    return g_steal_pointer(&tally);
}

void vf_verdict_table_free(VfVerdictTable *tally)
{
    for (guint i = 0; i < tally->listing->fixtures->len; i++)
        vf_row_clear(&tally->rows[i]);
    for (int kind = 0; kind < VF_HOLLOW_KINDS; kind++)
        g_free(tally->hollow_examples[kind]);
    g_free(tally->rows);
    g_free(tally);
}
