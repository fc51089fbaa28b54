/* `bless`: brings the snapshots and the known failures up to date. */
#include "bless.h"

#include <string.h>

typedef struct {
    Blessing blessing;
    const GPtrArray *fixtures;
    BlessResult *results; /* for each fixture; zero if it was not reached */
    Progress progress;
    _Atomic guint done;
    guint changes, refusals; /* counted at the end */
} Bless;

static bool visit_fixture(guint index, VfVerdict *verdict, void *data)
{
    Bless *bless = data;
    if (!vf_bless_fixture(&bless->blessing, verdict, &bless->results[index]))
        return false;

    guint done = ++bless->done;
    vf_progress_advance(done, &bless->progress);
    return !bless->blessing.session->signal;
}

static bool count_fixture(G_GNUC_UNUSED guint index, G_GNUC_UNUSED VfVerdict *verdict, void *data)
{
    Bless *bless = data;
    guint done = ++bless->done;
    vf_progress_advance(done, &bless->progress);
    return true;
}

/* False if the review must end. */
static bool review_fixture(Bless *bless, guint index)
{
    Blessing *blessing = &bless->blessing;
    BlessResult *result = &bless->results[index];
    g_auto(VfVerdict) verdict = {0};
    if (!vf_engine_evaluate(blessing->session->engine, bless->fixtures->pdata[index], VF_BOTH_SIDES,
                            &blessing->wait, &verdict))
        return false;
    if (!vf_bless_fixture(blessing, &verdict, result))
        return false;

    vf_progress_print(&bless->progress, result->report);
    g_clear_pointer(&result->report, vf_string_free);
    return !blessing->has_review_ended && !blessing->session->signal;
}

/* Runs the sides on all cores, and then asks about one fixture after another. False if it was
 * interrupted before the questions; after that, what was accepted must be saved. */
static bool review_fixtures(Bless *bless)
{
    Blessing *blessing = &bless->blessing;
    if (!vf_engine_for_each_verdict(blessing->session->engine, bless->fixtures, &blessing->wait,
                                    count_fixture, bless))
        return false;

    /* Printing nothing takes the progress bar away. */
    g_autoptr(GString) nothing = g_string_new(NULL);
    vf_progress_print(&bless->progress, nothing);

    for (guint i = 0; i < bless->fixtures->len && !blessing->has_review_ended; i++)
        if (!review_fixture(bless, i))
            blessing->has_review_ended = true;
    return true;
}

static void collect_results(Bless *bless, GString *text)
{
    for (guint i = 0; i < bless->fixtures->len; i++) {
        BlessResult *result = &bless->results[i];
        if (result->has_changed)
            bless->changes++;
        if (result->is_refused)
            bless->refusals++;

        if (result->report)
            g_string_append(text, result->report->str);
        g_clear_pointer(&result->report, vf_string_free);
    }
}

/* Adds the fixture's other variants that are not among the `evaluated` paths. */
static void add_unevaluated_variants(GPtrArray *variants, const VfFixture *fixture,
                                     GHashTable *evaluated)
{
    g_autofree char *name = vf_fixture_name(fixture);
    for (guint i = 0; i < fixture->config->variants.len; i++) {
        char *variant = fixture->config->variants.at[i];
        g_autofree char *path = vf_path_join(name, variant);
        if (g_hash_table_contains(evaluated, path))
            continue;
        if (!g_ptr_array_find_with_equal_func(variants, variant, g_str_equal, NULL))
            g_ptr_array_add(variants, variant);
    }
}

/* What changed one variant of a fixture has probably changed the others too. */
static void name_unevaluated_variants(const Bless *bless, GString *text)
{
    g_autoptr(GHashTable) evaluated = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < bless->fixtures->len; i++) {
        const VfFixture *fixture = bless->fixtures->pdata[i];
        if (bless->results[i].is_evaluated)
            g_hash_table_add(evaluated, (char *)fixture->path);
    }

    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    for (guint i = 0; i < bless->fixtures->len; i++)
        if (bless->results[i].has_changed)
            add_unevaluated_variants(variants, bless->fixtures->pdata[i], evaluated);
    if (variants->len == 0)
        return;

    g_ptr_array_sort(variants, vf_text_compare);
    g_string_append(text, "left alone, and perhaps out of date now: ");
    for (guint i = 0; i < variants->len; i++) {
        if (i > 0)
            g_string_append(text, ", ");
        vf_text_append_visible(text, variants->pdata[i], strlen(variants->pdata[i]),
                               /*multiline=*/false);
    }
    g_string_append_c(text, '\n');
}

static void name_kept_file(GString *text, const VfConfig *config, const char *file,
                           const char *doubt)
{
    g_autofree char *path = vf_path_relative(file, config->folder);
    g_autofree char *remark = g_strdup_printf(
        "no fixture has it, but bless can't tell that it wrote it (%s); delete it if it is stale",
        doubt);
    vf_append_headline(text, VF_STATUS_SKIP, "kept", path, remark);
}

static bool review_stale_entry(Blessing *blessing, const VfStaleEntry *stale, GString *text)
{
    if (blessing->has_review_ended)
        return false;

    const char *remark = stale->kind == VF_STALE_SNAPSHOT ? "its snapshot would be removed"
                                                          : "it would be struck off the list";
    vf_append_headline(text, VF_STATUS_SKIP, "gone", stale->fixture, remark);
    return vf_review_accepts(blessing, text);
}

static bool remove_stale_entries(Bless *bless, GString *text, GError **error)
{
    VfKnownFailures *known = bless->blessing.known;
    g_autoptr(GPtrArray) stale_entries =
        vf_select_possibly_stale_entries(bless->blessing.session, known);

    for (guint i = 0; i < stale_entries->len; i++) {
        const VfStaleEntry *stale = stale_entries->pdata[i];
        if (stale->doubt) {
            name_kept_file(text, stale->config, stale->snapshot, stale->doubt);
            continue;
        }

        if (bless->blessing.options->review && !review_stale_entry(&bless->blessing, stale, text)) {
            bless->refusals++;
            continue;
        }

        if (!vf_remove_stale_entry(known, stale, error))
            return false;
        bless->changes++;

        const char *remark =
            stale->kind == VF_STALE_SNAPSHOT ? "its snapshot is removed" : "struck off the list";
        vf_append_headline(text, VF_STATUS_SKIP, "gone", stale->fixture, remark);
        if (stale->notes_doubt)
            name_kept_file(text, stale->config, stale->notes, stale->notes_doubt);
    }
    return true;
}

/* Only for a review, or a run that got through all its fixtures. */
static bool save(Bless *bless, GString *text, GError **error)
{
    if (!remove_stale_entries(bless, text, error))
        return false;

    /* Even an empty list would make each failure a regression. */
    bool has_accepted_nothing = bless->blessing.options->review && bless->changes == 0;
    if (!has_accepted_nothing && !vf_known_failures_save(bless->blessing.known, error))
        return false;

    if (bless->blessing.has_review_ended)
        g_string_append(text, "the review ended early, and the rest is left as it was\n");
    g_string_append_printf(text, "%u blessed, %u not blessed\n", bless->changes, bless->refusals);
    return true;
}

/* Returns the exit status. */
static int bless_all(Bless *bless)
{
    Blessing *blessing = &bless->blessing;
    vf_progress_start(&bless->progress, blessing->options, bless->fixtures->len);
    blessing->wait =
        (VfWait){.priority = VF_BATCH, .gave_up = vf_progress_tick, .data = &bless->progress};

    bool is_complete;
    if (blessing->options->review)
        is_complete = review_fixtures(bless);
    else
        is_complete = vf_engine_for_each_verdict(blessing->session->engine, bless->fixtures,
                                                 &blessing->wait, visit_fixture, bless);

    g_autoptr(GString) text = g_string_new(NULL);
    collect_results(bless, text);
    name_unevaluated_variants(bless, text);

    g_autoptr(GError) error = NULL;
    bool are_cases_saved = vf_case_edits_save(blessing->case_edits, &error);
    bool is_saved = false;
    if (is_complete && are_cases_saved)
        is_saved = save(bless, text, &error);
    vf_progress_print(&bless->progress, text);

    if (error)
        return vf_trouble(error);
    if (!is_saved)
        return EXIT_TROUBLE;
    return bless->refusals > 0 ? EXIT_FAILING : EXIT_FINE;
}

int vf_run_bless(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = {.builds = true, .builds_all = true, .allows_gone = true};
    if (!vf_session_open(&session, options, &error))
        return vf_trouble(error);

    g_autoptr(VfKnownFailures) known =
        vf_known_failures_open(session.listing, /*for_writing=*/true, &error);
    if (!known)
        return vf_trouble(error);

    const GPtrArray *fixtures = session.listing->fixtures;
    g_autofree BlessResult *results = g_new0(BlessResult, fixtures->len + 1);
    g_autoptr(VfSnapshotIndex) index = vf_snapshot_index_new(vf_engine_suite(session.engine));
    g_autoptr(VfCaseEdits) case_edits = vf_case_edits_new();
    Bless bless = {
        .blessing = {.options = options,
                     .session = &session,
                     .snapshot_index = index,
                     .case_edits = case_edits,
                     .known = known},
        .fixtures = fixtures,
        .results = results,
    };
    return bless_all(&bless);
}
