/* `check`: prints each fixture that needs a look, an explanation of each cause, and a summary. */
#include "check.h"

#include <errno.h>

enum {
    MAX_CAUSES = 10
};

typedef struct {
    const Options *options;
    Session *session;
    VfKnownFailures *known;
    Progress progress;
    Printer *printer;
    bool *is_flaky; /* for each fixture */
    GPtrArray *not_run;

    bool has_status_filter;
    bool shows_status[VF_STATUS_COUNT]; /* if it has */

    guint rows_seen, known_count;
} Check;

/* A row, and what the check makes of it. */
typedef struct {
    VfRow *row;
    VfBaselineStatus baseline;
    bool is_flaky;
} CheckedRow;

static bool parse_status_filter(Check *check, GError **error)
{
    if (!check->options->statuses)
        return true;

    /* The option may be repeated, and each may hold a list. */
    g_autofree char *joined = g_strjoinv(",", check->options->statuses);
    g_auto(GStrv) names = g_strsplit(joined, ",", -1);
    for (char **name = names; *name; name++) {
        VfStatus status;
        if (!vf_status_from_name(*name, &status))
            return vf_fail(error, "--status takes agree, partial, differ, skip or error, not '%s'",
                           *name);

        check->has_status_filter = true;
        check->shows_status[status] = true;
    }
    return true;
}

static void put_if_present(VfJsonWriter *writer, const char *key, const char *text)
{
    if (text)
        vf_json_member(writer, key, text);
}

static void put_name(VfJsonWriter *writer, const VfFixture *fixture)
{
    const VfCase *test_case = fixture->test_case;
    if (!test_case) {
        vf_json_member(writer, "fixture", fixture->name);
        return;
    }

    g_autofree char *file = g_path_get_dirname(fixture->name);
    vf_json_member(writer, "fixture", file);
    vf_json_member(writer, "case", test_case->name);
    vf_json_member_int(writer, "line", test_case->line);
}

static void append_json(GString *out, const Check *check, const CheckedRow *checked)
{
    const VfVerdict *verdict = &checked->row->verdict;
    const char *baseline = checked->is_flaky ? "flaky" : vf_baseline_status_name(checked->baseline);

    VfJsonWriter writer = {.out = out, .compact = true};
    vf_json_open(&writer, '{');
    put_name(&writer, verdict->fixture);
    put_if_present(&writer, "variant", verdict->fixture->variant);
    vf_json_member(&writer, "status", vf_status_name(verdict->status));
    put_if_present(&writer, "reason", checked->row->reason);
    put_if_present(&writer, "hollow", vf_hollow_name(vf_hollow_kind(verdict)));
    put_if_present(&writer, "ratchet", baseline);
    if (check->options->items)
        vf_put_item_counts(&writer, &checked->row->items);
    vf_put_filters(&writer, verdict->fixture->config);
    vf_put_seconds(&writer, verdict);
    vf_put_stderr(&writer, check->session->engine, verdict);
    vf_json_close(&writer, '}');
}

static bool needs_a_look(const Check *check, const CheckedRow *checked)
{
    const VfVerdict *verdict = &checked->row->verdict;
    if (checked->is_flaky || verdict->status == VF_STATUS_SKIP)
        return true;
    if (check->options->strict && vf_hollow_kind(verdict) != VF_NOT_HOLLOW)
        return true;
    return !vf_baseline_status_passes(checked->baseline);
}

/* May be NULL. */
static const char *remark_on(const CheckedRow *checked, bool shows_diff)
{
    if (checked->is_flaky)
        return "flaky: two runs of a side disagree";

    const char *baseline = vf_baseline_status_text(checked->baseline);
    if (baseline)
        return baseline;

    const char *hollow = vf_hollow_text(vf_hollow_kind(&checked->row->verdict));
    if (hollow)
        return hollow;

    /* A diff starts with the reason. */
    return shows_diff ? NULL : checked->row->reason;
}

static void append_text(GString *out, const Check *check, const CheckedRow *checked)
{
    bool verbose = check->options->verbose;
    if (!verbose && !check->has_status_filter && !needs_a_look(check, checked))
        return;

    VfVerdict *verdict = &checked->row->verdict;
    bool shows_diff = verbose && checked->row->failure;
    vf_append_headline(out, verdict->status, NULL, verdict->fixture->path,
                       remark_on(checked, shows_diff));

    if (shows_diff) {
        vf_append_diff(out, check->session->engine, verdict, G_MAXUINT);
        vf_report_text_stderr(out, check->session->engine, verdict);
    }

    if (vf_baseline_status_is_outdated(checked->baseline) && !checked->is_flaky)
        vf_append_remedy(out, check->session, verdict->fixture->path,
                         vf_baseline_status_is_regression(checked->baseline));
}

static bool shows_status(const Check *check, VfStatus status)
{
    return !check->has_status_filter || check->shows_status[status];
}

static bool explains_causes(const Check *check)
{
    return !check->options->json && !check->options->verbose;
}

static bool print_row(VfRow *row, void *data)
{
    Check *check = data;
    CheckedRow checked = {
        .row = row,
        .baseline = vf_known_failures_status(check->known, row),
        .is_flaky = check->is_flaky[check->rows_seen],
    };
    check->rows_seen++;
    if (checked.baseline == VF_BASELINE_KNOWN) {
        check->known_count++;
        vf_engine_store_time_outs(check->session->engine, &row->verdict);
    }

    if (!shows_status(check, row->verdict.status))
        return true;

    g_autoptr(GString) text = g_string_new(NULL);
    if (check->options->json)
        append_json(text, check, &checked);
    else
        append_text(text, check, &checked);

    if (text->len == 0)
        return true;
    if (explains_causes(check))
        return vf_print_or_hold_row(check->printer, text);
    return vf_progress_print(&check->progress, text);
}

/* False if the check was interrupted, or stdout has failed. */
static bool explain_causes(const Check *check, const VfVerdictTable *table)
{
    if (!explains_causes(check))
        return true;

    g_autoptr(GPtrArray) causes = vf_known_failures_causes(check->known, table);
    g_autoptr(GPtrArray) unexpected = g_ptr_array_new();
    for (guint i = 0; i < causes->len; i++) {
        VfCause *cause = causes->pdata[i];
        const VfRow *example = cause->example;
        bool is_known = vf_known_failures_status(check->known, example) == VF_BASELINE_KNOWN;
        if (!is_known && shows_status(check, example->verdict.status))
            g_ptr_array_add(unexpected, cause);
    }
    return vf_print_explanations(check->printer, check->session, unexpected);
}

static void show_progress(guint done, void *data)
{
    Check *check = data;
    vf_progress_advance(done, &check->progress);
}

static const VfFixture *find_unobserved(const VfVerdictTable *table)
{
    for (guint i = 0; i < table->row_count; i++) {
        const VfVerdict *verdict = &table->rows[i].verdict;
        for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
            const VfEntry *entry = &verdict->answers[side].entry;
            if (entry->outcome == VF_PRINTED && !entry->observed)
                return verdict->fixture;
        }
    }
    return NULL;
}

static void warn_of_unobserved(const VfEngine *engine, const VfVerdictTable *table)
{
    const VfFixture *fixture = find_unobserved(table);
    if (!fixture)
        return;

    if (vf_runner_observes(vf_engine_runner(engine)))
        vf_warn("some runs could not be observed, and are not stored; 'verdictfs why' on %s says "
                "more",
                fixture->path);
    else
        vf_warn(UNOBSERVED_WARNING);
}

static void append_stale_entry(GString *out, const Check *check, const VfStaleEntry *stale)
{
    if (stale->kind == VF_STALE_KNOWN_FAILURE) {
        vf_append_headline(out, VF_STATUS_DIFFER, "gone", stale->fixture,
                           "a known failure whose fixture is gone");
    } else {
        g_autofree char *remark = g_strconcat(
            "its fixture or variant is gone, but not the snapshot ", stale->snapshot, NULL);
        vf_append_headline(out, VF_STATUS_PARTIAL, "orphan", stale->fixture, remark);
    }
    vf_append_remedy(out, check->session, stale->fixture, /*is_regression=*/false);
}

/* With --json, stdout holds only the rows, so the warnings of the summary go to stderr. */
static void print_warnings(Check *check, GString *text, const VfVerdictTable *table)
{
    /* Printing nothing takes the progress bar away. */
    g_autoptr(GString) nothing = g_string_new(NULL);
    vf_progress_print(&check->progress, nothing);

    vf_report_hollow(text, table);
    fputs(text->str, stderr);

    const GPtrArray *left_out = table->listing->left_out;
    for (guint i = 0; i < left_out->len; i++)
        vf_warn("left out %s", (const char *)left_out->pdata[i]);
}

static void print_summary(Check *check, GString *text, const VfVerdictTable *table, guint failures)
{
    g_autoptr(GString) causes = g_string_new(NULL);
    vf_report_causes(causes, table, check->options->verbose ? G_MAXUINT : MAX_CAUSES);
    if (causes->len > 0)
        g_string_append_printf(text, "\n%s\n", causes->str);
    vf_repeat_first_explanation(check->printer, text);

    vf_report_slowest(text, table);
    vf_report_summary(text, check->session->engine, table);
    if (check->known_count > 0)
        g_string_append_printf(text, "%u known failure%s, %u unexpected\n", check->known_count,
                               check->known_count == 1 ? "" : "s", failures);
    vf_progress_print(&check->progress, text);
}

static void print_not_run(const Check *check, const VfCheckReport *report)
{
    g_autoptr(GString) line = g_string_new(NULL);
    vf_report_not_run(line, report);
    if (check->options->json)
        fputs(line->str, stderr);
    else
        vf_print(line);
}

/* Prints and writes all that follows the rows, and returns the exit status. */
static int finish(Check *check, const VfVerdictTable *table)
{
    g_autoptr(GPtrArray) stale_entries = vf_select_stale_entries(check->session, check->known);
    VfCheckReport report = {
        .engine = check->session->engine,
        .table = table,
        .known = check->known,
        .stale_entries = stale_entries,
        .is_flaky = check->is_flaky,
        .not_run = check->not_run,
        .skips_fail = check->options->no_skips,
        .hollow_fails = check->options->strict,
    };
    guint failures = vf_check_report_count_failures(&report);

    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < stale_entries->len; i++)
        append_stale_entry(text, check, stale_entries->pdata[i]);
    if (check->options->json)
        print_warnings(check, text, table);
    else
        print_summary(check, text, table, failures);
    print_not_run(check, &report);
    warn_of_unobserved(check->session->engine, table);

    g_autoptr(GError) error = NULL;
    if (!vf_write_report_files(check->options, &report, &error))
        return error->code == EPIPE ? EXIT_TROUBLE : vf_trouble(error);

    if (failures > 0 || check->not_run->len > 0)
        return EXIT_FAILING;
    if (table->row_count > 0 && table->counts[VF_STATUS_SKIP] == table->row_count) {
        vf_warn("every fixture was skipped");
        return EXIT_TROUBLE;
    }
    return EXIT_FINE;
}

/* Prints each row as it comes. NULL if the check was interrupted, or stdout has failed. */
static VfVerdictTable *check_fixtures(Check *check)
{
    VfEngine *engine = check->session->engine;
    const VfListing *listing = check->session->listing;
    const GPtrArray *fixtures = listing->fixtures;
    if (check->options->rerun)
        for (guint i = 0; i < fixtures->len; i++)
            vf_engine_discard_results(engine, fixtures->pdata[i]);

    vf_progress_start(&check->progress, check->options, fixtures->len);
    VfWait wait = {.priority = VF_BATCH, .gave_up = vf_progress_tick, .data = &check->progress};
    if (!vf_screen_fixtures(check->session, check->known, &check->progress, check->is_flaky,
                            check->not_run))
        return NULL;

    VfVerdictTableOptions options = {
        .wait = wait,
        .with_reasons = true,
        .with_items = check->options->items,
        .on_row = print_row,
        .on_progress = show_progress,
        .data = check,
    };
    return vf_verdict_table_new(engine, listing, &options);
}

int vf_run_check(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = {.builds = true};
    Check check = {.options = options, .session = &session};
    if (!parse_status_filter(&check, &error) || !vf_session_open(&session, options, &error))
        return vf_trouble(error);

    g_autoptr(VfKnownFailures) known =
        vf_known_failures_open(session.listing, /*for_writing=*/false, &error);
    if (!known)
        return vf_trouble(error);
    check.known = known;

    g_autofree bool *is_flaky = g_new0(bool, session.listing->fixtures->len + 1);
    check.is_flaky = is_flaky;
    g_autoptr(GPtrArray) not_run = g_ptr_array_new_with_free_func(g_free);
    check.not_run = not_run;

    g_auto(Printer) printer = {0};
    vf_printer_init(&printer, &check.progress);
    check.printer = &printer;

    g_autoptr(VfVerdictTable) table = check_fixtures(&check);
    bool is_complete = table && explain_causes(&check, table);
    vf_print_held_rows(&printer);
    if (!is_complete)
        return EXIT_TROUBLE;
    return finish(&check, table);
}
