/* `explain`: says for a person how each fixture fails, and how to run its sides by hand. */
#include "cli.h"

/* Maps each failing VfRow to an array of its causes. */
static GHashTable *causes_by_row(const GPtrArray *causes)
{
    GHashTable *by_row = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < causes->len; i++) {
        VfCause *cause = causes->pdata[i];
        for (guint j = 0; j < cause->rows->len; j++) {
            void *row = cause->rows->pdata[j];
            if (!g_hash_table_contains(by_row, row))
                g_hash_table_insert(by_row, row, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(by_row, row), cause);
        }
    }
    return by_row;
}

/* False if we were interrupted, or stdout has failed. */
static bool print_explanations(VfEngine *engine, const VfVerdictTable *table, Progress *progress)
{
    g_autoptr(GPtrArray) causes = vf_find_marked_causes(table);
    g_autoptr(GHashTable) by_row = causes_by_row(causes);
    const VfWait wait = {.priority = VF_URGENT};

    const char *separator = "";
    for (guint i = 0; i < table->row_count; i++) {
        VfRow *row = &table->rows[i];
        VfVerdict *verdict = &row->verdict;
        bool is_plain =
            verdict->status == VF_STATUS_AGREE && vf_hollow_kind(verdict) == VF_NOT_HOLLOW;
        if (is_plain && table->row_count > 1)
            continue;

        g_autoptr(GString) text = g_string_new(separator);
        vf_append_headline(text, verdict->status, NULL, verdict->fixture->path, NULL);
        bool is_written =
            vf_report_explanation(text, engine, verdict, g_hash_table_lookup(by_row, row), &wait);
        vf_verdict_unload(verdict);
        if (!is_written || !vf_progress_print(progress, text))
            return false;
        separator = "\n";
    }

    if (table->row_count == 1)
        return true;
    g_autoptr(GString) counts = g_string_new(separator);
    vf_report_counts(counts, table);
    return vf_progress_print(progress, counts);
}

static void show_progress(guint done, void *progress)
{
    vf_progress_advance(done, progress);
}

int vf_run_explain(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = {.builds = true};
    if (!vf_session_open(&session, options, &error))
        return vf_trouble(error);

    Progress progress = {0};
    vf_progress_start(&progress, options, session.listing->fixtures->len);
    /* A command that is cut could not be run. */
    progress.cuts_lines = false;

    const VfVerdictTableOptions table_options = {
        .wait = {.priority = VF_BATCH, .gave_up = vf_progress_tick, .data = &progress},
        .with_reasons = true,
        .on_progress = show_progress,
        .data = &progress,
    };
    g_autoptr(VfVerdictTable) table =
        vf_verdict_table_new(session.engine, session.listing, &table_options);
    if (!table || !print_explanations(session.engine, table, &progress))
        return EXIT_TROUBLE;
    return EXIT_FINE;
}
