#include "cli.h"

enum {
    DIFFS_SHOWN = 5,
    LINES_SHOWN = 40
};

typedef struct {
    const Options *options;
    VfEngine *engine;
    Progress progress;
    guint diffs_shown;
} Check;

static void append_json(GString *out, const VfRow *row)
{
    VfJsonWriter writer = {.out = out, .compact = true};
    g_autofree char *name = vf_fixture_name(row->verdict.fixture);
    vf_json_open(&writer, '{');
    vf_json_member(&writer, "fixture", name);
    if (row->verdict.fixture->variant)
        vf_json_member(&writer, "variant", row->verdict.fixture->variant);
    vf_json_member(&writer, "status", vf_status_name(row->verdict.status));
    if (row->reason)
        vf_json_member(&writer, "reason", row->reason);
    vf_json_close(&writer, '}');
}

static void append_text(Check *check, GString *out, VfRow *row)
{
    VfVerdict *verdict = &row->verdict;
    bool verbose = check->options->verbose;
    bool shows_diff = vf_status_fails(verdict->status) &&
                      (verbose || check->diffs_shown++ < DIFFS_SHOWN) &&
                      vf_engine_load(check->engine, verdict, VF_WITH_TEXT, &(VfWait){VF_BATCH});
    vf_append_status(out, verdict->status, vf_status_name(verdict->status));
    vf_text_append_visible(out, verdict->fixture->path, strlen(verdict->fixture->path), false);
    if (row->reason && !shows_diff)
        vf_text_append_visible(g_string_append(out, ": "), row->reason, strlen(row->reason), false);
    g_string_append_c(out, '\n');
    if (shows_diff)
        vf_append_diff(out, verdict, verbose ? G_MAXUINT : LINES_SHOWN);
    vf_verdict_lighten(verdict);
}

static bool print_row(VfRow *row, void *data)
{
    Check *check = data;
    if (row->verdict.status == VF_STATUS_AGREE && !check->options->json && !check->options->verbose)
        return true;
    g_autoptr(GString) text = g_string_new(NULL);
    if (check->options->json)
        append_json(text, row);
    else
        append_text(check, text, row);
    return vf_progress_print(&check->progress, text);
}

static void show_progress(guint done, void *data)
{
    vf_progress_advance(done, &((Check *)data)->progress);
}

static void warn_if_unobserved(const VfTally *tally)
{
    for (guint i = 0; i < tally->census->places->len; i++) {
        const VfAnswer *answers = tally->rows[i].verdict.answers;
        for (int side = 0; side < VF_SIDES; side++) {
            if (answers[side].entry.outcome == VF_PRINTED && !answers[side].entry.observed) {
                vf_warn(UNOBSERVED_WARNING);
                return;
            }
        }
    }
}

static int conclude(Check *check, const VfTally *tally)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!check->options->json)
        vf_report_summary(text, check->engine, tally);
    vf_progress_print(&check->progress, text);
    fflush(stdout);
    for (guint i = 0; check->options->json && i < tally->census->left_out->len; i++)
        vf_warn("left out %s", (char *)tally->census->left_out->pdata[i]);
    warn_if_unobserved(tally);
    guint total = tally->census->places->len;
    if (tally->counts[VF_STATUS_SKIP] == total) {
        vf_warn("every fixture was skipped");
        return EXIT_TROUBLE;
    }
    return tally->counts[VF_STATUS_AGREE] + tally->counts[VF_STATUS_SKIP] == total ? EXIT_FINE
                                                                                   : EXIT_FAILING;
}

int vf_run_check(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = {0};
    if (!vf_session_open(&session, options, false, &error))
        return vf_trouble(error);
    Check check = {options, session.engine};
    vf_progress_start(&check.progress, session.census->places->len);
    VfTallyOptions how = {{VF_BATCH, vf_progress_tick, &check.progress},
                          options->json,
                          print_row,
                          show_progress,
                          &check};
    g_autoptr(VfTally) tally = vf_tally_take(session.engine, session.census, &how);
    return tally ? conclude(&check, tally) : EXIT_TROUBLE;
}
