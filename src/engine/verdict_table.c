/* Collects the verdicts of many fixtures. */
#include "verdictfs/engine/verdicts.h"

#include <sys/stat.h>

/* `lock` guards the table and the two counts. */
typedef struct {
    VfEngine *engine;
    const VfVerdictTableOptions *options;
    VfVerdictTable *table;
    GMutex lock;
    guint rows_done;     /* in any order */
    guint rows_reported; /* to `on_row`, in order */
} Collector;

static void take_verdict(VfRow *row, VfVerdict *verdict)
{
    vf_verdict_unload(verdict);
    row->verdict = *verdict;
    *verdict = (VfVerdict){0};
}

static gint64 entry_size(const VfFixture *fixture)
{
    if (fixture->test_case)
        return (gint64)fixture->test_case->length;

    g_autofree char *entry = vf_path_join(fixture->config->folder, fixture->entry);
    struct stat info;
    if (stat(entry, &info) != 0)
        return 0;
    return info.st_size;
}

bool vf_row_add_reasons(VfRow *row, VfEngine *engine, VfVerdict *verdict, const VfWait *wait)
{
    if (vf_status_fails(verdict->status))
        row->failure = vf_failure_summary_of(engine, verdict, wait);

    if (row->failure) {
        row->reason = g_strdup(row->failure->reason);
        row->entry_size = entry_size(verdict->fixture);
    } else if (verdict->status != VF_STATUS_AGREE) {
        if (!vf_engine_load(engine, verdict, VF_WITH_TEXT, wait))
            return false;

        /* Loading evaluates the fixture again if a record is damaged, so it may fail now. */
        if (vf_status_fails(verdict->status))
            return vf_row_add_reasons(row, engine, verdict, wait);
        row->reason = vf_verdict_reason(verdict);
    }

    take_verdict(row, verdict);
    return true;
}

const VfDifference *vf_row_first_difference(const VfRow *row)
{
    if (!row->failure || row->failure->example_count == 0)
        return NULL;
    return &row->failure->examples[0];
}

void vf_row_clear(VfRow *row)
{
    vf_verdict_clear(&row->verdict);
    g_clear_pointer(&row->reason, g_free);
    g_clear_pointer(&row->failure, vf_failure_summary_free);
}

/* Reports rows up to the first that is not done. False if `on_row` asks to stop. */
static bool report_rows_in_order(Collector *collector)
{
    const VfVerdictTableOptions *options = collector->options;
    while (collector->rows_reported < collector->table->row_count) {
        VfRow *row = &collector->table->rows[collector->rows_reported];
        bool is_done = row->verdict.fixture != NULL;
        if (!is_done)
            break;

        collector->rows_reported++;
        if (!options->on_row(row, options->data))
            return false;
    }
    return true;
}

static void count_row(VfVerdictTable *table, const VfRow *row)
{
    VfStatus status = row->verdict.status;
    table->counts[status]++;
    if (status == VF_STATUS_DIFFER && row->failure && vf_failure_is_only_placeholders(row->failure))
        table->not_done++;

    table->items.agree += row->items.agree;
    table->items.partial += row->items.partial;
    table->items.differ += row->items.differ;
    table->items.has_problem |= row->items.has_problem;
}

static bool add_row(guint index, VfVerdict *verdict, void *data)
{
    Collector *collector = data;
    const VfVerdictTableOptions *options = collector->options;

    VfRow row = {0};
    if (options->with_items &&
        !vf_item_counts_of(collector->engine, verdict, &options->wait, &row.items))
        return false;

    if (!options->with_reasons)
        take_verdict(&row, verdict);
    else if (!vf_row_add_reasons(&row, collector->engine, verdict, &options->wait))
        return false;

    VF_LOCK_TO_END_OF_BLOCK(&collector->lock);
    collector->table->rows[index] = row;
    count_row(collector->table, &row);
    collector->rows_done++;

    if (options->on_row && !report_rows_in_order(collector))
        return false;
    if (options->on_progress)
        options->on_progress(collector->rows_done, options->data);
    return true;
}

VfVerdictTable *vf_verdict_table_new(VfEngine *engine, const VfListing *listing,
                                     const VfVerdictTableOptions *options)
{
    const GPtrArray *fixtures = listing->fixtures;
    g_autoptr(VfVerdictTable) table = g_new0(VfVerdictTable, 1);
    table->listing = listing;
    table->has_items = options->with_items;
    table->rows = g_new0(VfRow, fixtures->len);
    table->row_count = fixtures->len;

    Collector collector = {.engine = engine, .options = options, .table = table};
    if (!vf_engine_for_each_verdict(engine, fixtures, &options->wait, add_row, &collector))
        return NULL;

    vf_verdict_table_group_hollow(table, engine);
    return g_steal_pointer(&table);
}

void vf_verdict_table_free(VfVerdictTable *table)
{
    for (VfHollow kind = 0; kind < VF_HOLLOW_KIND_COUNT; kind++)
        for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
            g_clear_pointer(&table->hollow[kind].results[side], vf_result_unref);

    for (guint i = 0; i < table->row_count; i++)
        vf_row_clear(&table->rows[i]);
    g_free(table->rows);
    g_free(table);
}
