/* Judges the corpus again after each change. */
#include "cli.h"

enum {
    POLL_US = 30 * 1000,
    LEAST_REST_US = G_USEC_PER_SEC,
    REST_FACTOR = 20,
    DIFFS_SHOWN = 3
};

typedef struct {
    VfStatus status;
    char fingerprint[sizeof(VfHashText)];
    guint pass;
} Last;

typedef struct {
    const Options *options;
    Session *session;
    GHashTable *last; /* a fixture's path → Last */
    Progress progress;
    VfGeneration seen;
    guint pass, changes;
    bool has_summed_up;
} Watch;

static bool has_changed(void *data)
{
    Watch *watch = data;
    vf_engine_refresh(watch->session->engine);
    vf_progress_tick(&watch->progress);
    return !vf_disk_unchanged(vf_engine_disk(watch->session->engine), watch->seen);
}

/* The engine watches what fixtures share. This adds their own files, and their folders. */
static void watch_sources(Watch *watch)
{
    VfDisk *disk = vf_engine_disk(watch->session->engine);
    const char *root = vf_suite_root(vf_engine_suite(watch->session->engine));
    const GPtrArray *fixtures = watch->session->listing->fixtures;
    vf_disk_query(disk, VF_QUERY_LISTING, root, NULL);
    for (guint i = 0; i < fixtures->len; i++) {
        const VfFixture *fixture = fixtures->pdata[i];
        g_autoptr(GPtrArray) files = vf_fixture_files(fixture);
        for (const VfSideConfig *side = fixture->config->sides;
             side < fixture->config->sides + VF_SIDE_COUNT; side++)
            if (side->snapshot)
                g_ptr_array_add(files,
                                vf_snapshot_path(side, fixture->local_path, fixture->variant));
        for (guint j = 0; j < files->len; j++) {
            g_autofree char *path = vf_path_join(fixture->config->folder, files->pdata[j]);
            vf_disk_query(disk, VF_QUERY_CONTENTS, path, NULL);
            *strrchr(path, '/') = '\0';
            vf_disk_query(disk, VF_QUERY_LISTING, path, NULL);
        }
    }
}

static int failures_first(const void *first, const void *second, void *data)
{
    const VfFixture *a = *(VfFixture *const *)first, *b = *(VfFixture *const *)second;
    const Last *x = g_hash_table_lookup(data, a->path), *y = g_hash_table_lookup(data, b->path);
    return (!y || vf_status_fails(y->status)) - (!x || vf_status_fails(x->status));
}

static bool print_change(VfRow *row, void *data)
{
    Watch *watch = data;
    const char *path = row->verdict.fixture->path;
    Last now = {row->verdict.status, "", watch->pass};
    g_strlcpy(now.fingerprint, row->failure ? row->failure->fingerprint : "",
              sizeof now.fingerprint);
    const Last *last = g_hash_table_lookup(watch->last, path);
    bool is_news =
        last ? last->status != now.status || !g_str_equal(last->fingerprint, now.fingerprint)
             : watch->has_summed_up || row->failure;
    g_autofree char *remark = !last ? g_strdup(watch->has_summed_up ? "new" : row->reason)
                              : last->status == now.status
                                  ? g_strdup("now in another way")
                                  : g_strconcat("was ", vf_status_name(last->status), NULL);
    g_hash_table_replace(watch->last, g_strdup(path), g_memdup2(&now, sizeof now));
    if (!is_news)
        return true;
    g_autoptr(GString) text = g_string_new(NULL);
    vf_append_headline(text, now.status, NULL, path, remark);
    bool verbose = watch->options->verbose;
    if (row->failure && (verbose || (watch->has_summed_up && watch->changes < DIFFS_SHOWN)))
        vf_append_diff(text, watch->session->engine, &row->verdict,
                       verbose ? G_MAXUINT : DIFF_LINES_SHOWN);
    watch->changes++;
    return vf_progress_print(&watch->progress, text);
}

static void show_progress(guint done, void *data)
{
    vf_progress_advance(done, &((Watch *)data)->progress);
}

static void sum_up(Watch *watch, const VfVerdictTable *tally, bool has_run)
{
    g_autoptr(GString) text = g_string_new(NULL);
    GHashTableIter each;
    void *path, *last;
    for (g_hash_table_iter_init(&each, watch->last); g_hash_table_iter_next(&each, &path, &last);) {
        if (((Last *)last)->pass == watch->pass)
            continue;
        vf_append_headline(text, VF_STATUS_SKIP, "gone", path, NULL);
        g_hash_table_iter_remove(&each);
    }
    if (!watch->has_summed_up)
        vf_report_summary(text, watch->session->engine, tally);
    else if (text->len || watch->changes || has_run)
        vf_report_counts(g_string_append(text, text->len || watch->changes ? "" : "no change; "),
                         tally);
    vf_progress_print(&watch->progress, text);
    watch->changes = 0;
    watch->has_summed_up = true;
}

static void judge_all(Watch *watch, bool was_prompted)
{
    Session *session = watch->session;
    gint64 runs = vf_engine_runs(session->engine);
    watch_sources(watch);
    g_ptr_array_sort_with_data(session->listing->fixtures, failures_first, watch->last);
    watch->pass++;
    vf_progress_start(&watch->progress, watch->options, session->listing->fixtures->len);
    VfVerdictTableOptions how = {
        {VF_BATCH, has_changed, watch}, true, print_change, show_progress, watch};
    g_autoptr(VfVerdictTable) tally = vf_verdict_table_new(session->engine, session->listing, &how);
    if (tally)
        sum_up(watch, tally, was_prompted && vf_engine_runs(session->engine) > runs);
}

static bool must_end(const Session *session)
{
    return session->signal || ferror(stdout) || vf_reader_is_gone();
}

int vf_run_watch(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = {.is_live = true, .builds = true};
    if (!vf_session_open(&session, options, &error))
        return vf_trouble(error);
    g_autoptr(GHashTable) last = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Watch watch = {options, &session, last};
    gint64 quickest = G_MAXINT64 / REST_FACTOR / 2;
    for (bool was_prompted = true; !must_end(&session);) {
        gint64 start = g_get_monotonic_time();
        g_autoptr(GError) before = g_steal_pointer(&error);
        vf_engine_refresh(session.engine);
        watch.seen = vf_disk_begin(vf_engine_disk(session.engine));
        if (vf_select_fixtures(&session, &error))
            judge_all(&watch, was_prompted);
        else if (!before || !g_str_equal(before->message, error->message))
            vf_warn("%s", error->message);
        /* Some changes raise no event, as on a network file system, so we also look now and then.
         */
        gint64 end = g_get_monotonic_time();
        quickest = MIN(quickest, end - start);
        gint64 next = end + CLAMP(quickest * REST_FACTOR, LEAST_REST_US, 30 * LEAST_REST_US);
        watch.progress.done = watch.progress.total;
        do
            g_usleep(POLL_US);
        while (!(was_prompted = has_changed(&watch)) && !must_end(&session) &&
               g_get_monotonic_time() < next);
    }
    return EXIT_TROUBLE;
}
