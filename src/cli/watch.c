/* `watch`: evaluates the fixtures in passes, one after each change, and prints what is new. */
#include "cli.h"

enum {
    POLL_INTERVAL_US = 30 * 1000,

    /* Some changes raise no event, as on a network file system, so a pass also starts after a rest.
     * The rest is many times as long as a pass that finds nothing, within these bounds. */
    REST_PER_PASS_TIME = 20,
    MIN_REST_US = G_USEC_PER_SEC,
    MAX_REST_US = 30 * G_USEC_PER_SEC,

    MAX_DIFFS_PER_PASS = 3 /* without --verbose */
};

/* What a pass found for a fixture. */
typedef struct {
    VfStatus status;
    char fingerprint[sizeof(VfHashText)]; /* of its failure, or "" */
    guint pass;
} LastVerdict;

typedef struct {
    Session *session;
    GHashTable *last_verdicts; /* a fixture's path to its latest LastVerdict */
    Progress progress;
    VfGeneration generation; /* of the disk, when the pass began */
    guint pass;
    guint changes;            /* printed since the last pass that finished */
    bool has_printed_summary; /* a pass has finished */
} Watch;

static bool has_disk_changed(Watch *watch)
{
    vf_engine_refresh(watch->session->engine);
    vf_progress_tick(&watch->progress);
    return !vf_disk_unchanged(vf_engine_disk(watch->session->engine), watch->generation);
}

/* A change ends a pass, so that the next can start at once. But if every pass changes the disk
 * itself, none would ever finish. */
static bool should_restart_pass(void *data)
{
    Watch *watch = data;
    return has_disk_changed(watch) && !vf_engine_has_unstored_writer(watch->session->engine);
}

/* A live disk watches each path that it has been asked about. */
static void watch_fixture(VfDisk *disk, const VfFixture *fixture)
{
    g_autoptr(GPtrArray) files = vf_fixture_files(fixture);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        char *file = vf_side_file(fixture, side);
        if (file)
            g_ptr_array_add(files, file);
    }

    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = vf_path_join(fixture->config->folder, files->pdata[i]);
        vf_disk_query(disk, VF_QUERY_CONTENTS, path, NULL);
        vf_path_go_up(path);
        vf_disk_query(disk, VF_QUERY_LISTING, path, NULL);
    }
}

/* The engine watches what fixtures share. This adds their own files, and their folders. */
static void watch_sources(const Session *session)
{
    VfDisk *disk = vf_engine_disk(session->engine);
    vf_disk_query(disk, VF_QUERY_LISTING, vf_suite_root(vf_engine_suite(session->engine)), NULL);

    const GPtrArray *fixtures = session->listing->fixtures;
    for (guint i = 0; i < fixtures->len; i++)
        watch_fixture(disk, fixtures->pdata[i]);
}

static bool is_new_or_failing(GHashTable *last_verdicts, const VfFixture *fixture)
{
    const LastVerdict *last = g_hash_table_lookup(last_verdicts, fixture->path);
    return !last || vf_status_fails(last->status);
}

static int compare_failing_first(const void *a, const void *b, void *last_verdicts)
{
    bool a_is_urgent = is_new_or_failing(last_verdicts, *(VfFixture *const *)a);
    bool b_is_urgent = is_new_or_failing(last_verdicts, *(VfFixture *const *)b);
    if (a_is_urgent == b_is_urgent)
        return 0;
    return a_is_urgent ? -1 : 1;
}

static LastVerdict *last_verdict_new(const Watch *watch, const VfRow *row)
{
    LastVerdict *last = g_new0(LastVerdict, 1);
    last->status = row->verdict.status;
    last->pass = watch->pass;
    if (row->failure)
        g_strlcpy(last->fingerprint, row->failure->fingerprint, sizeof last->fingerprint);
    return last;
}

/* `before` is NULL for a fixture that no pass has seen. */
static bool is_worth_printing(const Watch *watch, const VfRow *row, const LastVerdict *before,
                              const LastVerdict *now)
{
    if (before)
        return before->status != now->status || !g_str_equal(before->fingerprint, now->fingerprint);

    /* In the first pass every fixture is new, so only failures are printed. */
    return watch->has_printed_summary || row->failure;
}

static char *describe_change(const Watch *watch, const VfRow *row, const LastVerdict *before)
{
    if (!before)
        return g_strdup(watch->has_printed_summary ? "new" : row->reason);
    if (before->status == row->verdict.status)
        return g_strdup("now in another way");
    return g_strconcat("was ", vf_status_name(before->status), NULL);
}

static bool print_change(Watch *watch, VfRow *row, const LastVerdict *before)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *remark = describe_change(watch, row, before);
    vf_append_headline(text, row->verdict.status, NULL, row->verdict.fixture->path, remark);

    VfEngine *engine = watch->session->engine;
    if (row->failure) {
        if (watch->session->options->verbose)
            vf_append_diff(text, engine, &row->verdict, G_MAXUINT);
        else if (watch->has_printed_summary && watch->changes < MAX_DIFFS_PER_PASS)
            vf_append_diff(text, engine, &row->verdict, DIFF_LINES_SHOWN);
    }

    watch->changes++;
    return vf_progress_print(&watch->progress, text);
}

static bool on_row(VfRow *row, void *data)
{
    Watch *watch = data;
    char *path = g_strdup(row->verdict.fixture->path);
    const LastVerdict *before = g_hash_table_lookup(watch->last_verdicts, path);
    LastVerdict *now = last_verdict_new(watch, row);

    bool can_go_on = true;
    if (is_worth_printing(watch, row, before, now))
        can_go_on = print_change(watch, row, before);

    g_hash_table_replace(watch->last_verdicts, path, now);
    return can_go_on;
}

static void on_progress(guint done, void *data)
{
    Watch *watch = data;
    vf_progress_advance(done, &watch->progress);
}

/* Forgets the fixtures that this pass has not seen, with a line for each. */
static void drop_gone_fixtures(Watch *watch, GString *out)
{
    GHashTableIter iter;
    void *path;
    void *value;
    g_hash_table_iter_init(&iter, watch->last_verdicts);
    while (g_hash_table_iter_next(&iter, &path, &value)) {
        const LastVerdict *last = value;
        if (last->pass == watch->pass)
            continue;

        vf_append_headline(out, VF_STATUS_SKIP, "gone", path, NULL);
        g_hash_table_iter_remove(&iter);
        watch->changes++;
    }
}

static void print_summary(Watch *watch, const VfVerdictTable *table, bool edit_caused_runs)
{
    g_autoptr(GString) text = g_string_new(NULL);
    drop_gone_fixtures(watch, text);

    if (!watch->has_printed_summary) {
        vf_report_summary(text, watch->session->engine, table);
    } else if (watch->changes > 0) {
        vf_report_counts(text, table);
    } else if (edit_caused_runs) {
        g_string_append(text, "no change; ");
        vf_report_counts(text, table);
    }
    vf_progress_print(&watch->progress, text);

    watch->changes = 0;
    watch->has_printed_summary = true;
}

static void run_pass(Watch *watch, bool follows_edit)
{
    Session *session = watch->session;
    GPtrArray *fixtures = session->listing->fixtures;
    gint64 runs_before = vf_engine_runs(session->engine);

    watch_sources(session);
    g_ptr_array_sort_with_data(fixtures, compare_failing_first, watch->last_verdicts);
    watch->pass++;
    vf_progress_start(&watch->progress, session->options, fixtures->len);

    VfVerdictTableOptions options = {
        .wait = {.priority = VF_BATCH, .gave_up = should_restart_pass, .data = watch},
        .with_reasons = true,
        .on_row = on_row,
        .on_progress = on_progress,
        .data = watch,
    };
    g_autoptr(VfVerdictTable) table =
        vf_verdict_table_new(session->engine, session->listing, &options);
    if (!table)
        return;

    bool has_run_a_side = vf_engine_runs(session->engine) > runs_before;
    print_summary(watch, table, follows_edit && has_run_a_side);
}

static void forget_earlier_changes(Watch *watch)
{
    vf_engine_refresh(watch->session->engine);
    watch->generation = vf_disk_generation(vf_engine_disk(watch->session->engine));
}

/* `last_error` is why the previous pass could not start, so that one cause is told only once. */
static void try_pass(Watch *watch, bool follows_edit, GError **last_error)
{
    Session *session = watch->session;
    forget_earlier_changes(watch);

    g_autoptr(GError) previous = g_steal_pointer(last_error);
    if (vf_select_fixtures(session, last_error))
        run_pass(watch, follows_edit);
    else if (!previous || !g_str_equal(previous->message, (*last_error)->message))
        vf_warn("%s", (*last_error)->message);

    /* The pass's own writes must not start the next. An edit made meanwhile is found after a rest.
     */
    if (vf_engine_has_unstored_writer(session->engine))
        forget_earlier_changes(watch);

    /* Hides the progress bar, which is not drawn when full, also if the pass was given up. */
    watch->progress.done = watch->progress.total;
}

static bool must_end(const Session *session)
{
    return session->signal || ferror(stdout) || vf_reader_is_gone();
}

/* False if the time ran out first, or we must end. */
static bool wait_for_change(Watch *watch, gint64 max_wait_us)
{
    gint64 deadline = g_get_monotonic_time() + max_wait_us;
    do {
        g_usleep(POLL_INTERVAL_US);
        if (has_disk_changed(watch))
            return true;
    } while (!must_end(watch->session) && g_get_monotonic_time() < deadline);
    return false;
}

int vf_run_watch(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = {.is_live = true, .builds = true};
    if (!vf_session_open(&session, options, &error))
        return vf_trouble(error);

    g_autoptr(GHashTable) last_verdicts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Watch watch = {.session = &session, .last_verdicts = last_verdicts};
    gint64 quickest_pass_us = MAX_REST_US;
    bool follows_edit = true;
    while (!must_end(&session)) {
        gint64 start = g_get_monotonic_time();
        try_pass(&watch, follows_edit, &error);
        gint64 pass_us = g_get_monotonic_time() - start;

        quickest_pass_us = MIN(quickest_pass_us, pass_us);
        gint64 rest_us = CLAMP(quickest_pass_us * REST_PER_PASS_TIME, MIN_REST_US, MAX_REST_US);
        follows_edit = wait_for_change(&watch, rest_us);
    }

    /* After a signal, closing the session ends the process. Otherwise the output has failed. */
    return EXIT_TROUBLE;
}
