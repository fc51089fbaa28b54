/* The pass over the fixtures that `check --flaky` and `check --fail-fast` make before any row is
 * printed. It takes verdicts in any order, so a slow fixture doesn't delay the stop. */
#include "check.h"

typedef struct {
    const Options *options;
    VfCheckReport rules; /* without a table */
    Progress *progress;
    VfWait wait;

    GMutex lock;                /* guards all below */
    bool *is_judged, *is_flaky; /* for each fixture */
    guint judged_count;
    int failure_count;
} Screening;

static bool has_stopped(const Screening *screening)
{
    int limit = screening->options->fail_fast;
    return limit > 0 && screening->failure_count >= limit;
}

static bool fails_check(const Screening *screening, VfRow *row, bool is_flaky)
{
    VfVerdictTable table = {.rows = row, .row_count = 1};
    VfCheckReport report = screening->rules;
    report.table = &table;
    report.is_flaky = &is_flaky;
    return vf_check_report_fails(&report, 0);
}

static bool screen_fixture(guint index, VfVerdict *verdict, void *data)
{
    Screening *screening = data;
    VfEngine *engine = screening->rules.engine;
    bool is_flaky = screening->options->flaky && (vf_engine_is_flaky(engine, verdict, VF_ORACLE) ||
                                                  vf_engine_is_flaky(engine, verdict, VF_SUBJECT));

    g_auto(VfRow) row = {0};
    if (!vf_row_add_reasons(&row, engine, verdict, &screening->wait))
        return false;

    VF_LOCK_TO_END_OF_BLOCK(&screening->lock);
    if (has_stopped(screening))
        return false;

    screening->is_judged[index] = true;
    screening->is_flaky[index] = is_flaky;
    screening->judged_count++;
    if (fails_check(screening, &row, is_flaky))
        screening->failure_count++;

    vf_progress_advance(screening->judged_count, screening->progress);
    return !has_stopped(screening);
}

/* Moves the judged fixtures to the front, with their flags, and drops the others. */
static void keep_judged(const Screening *screening, GPtrArray *fixtures, GPtrArray *not_run)
{
    guint kept = 0;
    for (guint i = 0; i < fixtures->len; i++) {
        VfFixture *fixture = fixtures->pdata[i];
        if (!screening->is_judged[i]) {
            g_ptr_array_add(not_run, g_strdup(fixture->path));
            continue;
        }

        fixtures->pdata[i] = fixtures->pdata[kept];
        fixtures->pdata[kept] = fixture;
        screening->is_flaky[kept] = screening->is_flaky[i];
        kept++;
    }
    g_ptr_array_set_size(fixtures, (int)kept);
}

bool vf_screen_fixtures(Session *session, const VfKnownFailures *known, Progress *progress,
                        bool *is_flaky, GPtrArray *not_run)
{
    const Options *options = session->options;
    if (!options->flaky && !options->fail_fast)
        return true;

    GPtrArray *fixtures = session->listing->fixtures;
    g_autofree bool *is_judged = g_new0(bool, fixtures->len + 1);
    Screening screening = {
        .options = options,
        .rules = {.engine = session->engine,
                  .known = known,
                  .skips_fail = options->no_skips,
                  .hollow_fails = options->strict},
        .progress = progress,
        .wait = {.priority = VF_BATCH, .gave_up = vf_progress_tick, .data = progress},
        .is_judged = is_judged,
    };
    screening.is_flaky = is_flaky;

    if (vf_engine_for_each_verdict(session->engine, fixtures, &screening.wait, screen_fixture,
                                   &screening))
        return true;
    if (!has_stopped(&screening))
        return false;

    keep_judged(&screening, fixtures, not_run);
    return true;
}
