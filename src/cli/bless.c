/* Writes snapshots and known failures. */
#include "cli.h"

/* `lock` guards the ratchet and the counts. */
typedef struct {
    const Options *options;
    Session *session;
    VfKnownFailures *ratchet;
    GString **news; /* for each fixture */
    Progress progress;
    VfWait wait;
    GHashTable *judged; /* the paths of those that weren't skipped */
    GPtrArray *changed;
    const VfSnapshotIndex *claims;
    GMutex lock;
    guint done, changes, refusals;
} Blessing;

typedef enum {
    UNCHANGED,
    BLESSED,
    REFUSED
} Fate;

static guint lines_shown(const Blessing *blessing)
{
    return blessing->options->verbose ? G_MAXUINT : DIFF_LINES_SHOWN;
}

static Fate refuse(GString *news, const VfFixture *fixture, const char *word, const char *why)
{
    vf_append_headline(news, VF_STATUS_ERROR, word, fixture->path, why);
    return REFUSED;
}

static void show_change(Blessing *blessing, const VfFixture *fixture, VfSide side, VfResult *old,
                        VfResult *result, GString *news)
{
    g_autofree char *path =
        vf_snapshot_path(&fixture->config->sides[side], fixture->local_path, fixture->variant);
    vf_append_headline(news, VF_STATUS_AGREE, "wrote", fixture->path, path);

    g_auto(VfVerdict) change = {0};
    vf_verdict_of_results(fixture, (VfResult *[]){old, result}, &change);
    if (change.status == VF_STATUS_DIFFER)
        vf_append_diff(news, blessing->session->engine, &change, lines_shown(blessing));
}

static Fate bless_snapshot(Blessing *blessing, const VfVerdict *verdict, VfSide side, GString *news)
{
    VfEngine *engine = blessing->session->engine;
    const VfFixture *fixture = verdict->fixture;
    g_autoptr(GError) error = NULL;
    if (!vf_snapshot_index_check(blessing->claims, fixture, side, &error))
        return refuse(news, fixture, "error", error->message);

    VfSide source = vf_snapshot_source(fixture->config, side);
    g_auto(VfVerdict) fresh = {0};
    if (!vf_engine_evaluate(engine, fixture, 1U << source | VF_IGNORE_SNAPSHOTS, &blessing->wait,
                            &fresh) ||
        !vf_engine_load(engine, &fresh, VF_WITH_TEXT, &blessing->wait))
        return REFUSED;

    VfResult *result = fresh.answers[source].result, *old = verdict->answers[side].result;
    g_autofree char *why =
        g_strconcat("no snapshot is written, as ", fixture->config->sides[source].name, " ",
                    result->reason, NULL);
    if (result->outcome == VF_FAILED && (source == side || old->outcome != VF_PRINTED))
        return refuse(news, fixture, "error", why);
    if (result->outcome != VF_PRINTED || vf_snapshot_is_up_to_date(old, result))
        return UNCHANGED;
    if (vf_engine_is_flaky(engine, &fresh, source))
        return refuse(news, fixture, "flaky", "two runs disagree, so no snapshot is written");
    if (blessing->session->signal)
        return refuse(news, fixture, "error", "interrupted");

    if (!vf_write_snapshot(fixture, side, result, &error))
        return refuse(news, fixture, "error", error->message);
    show_change(blessing, fixture, side, old, result, news);
    return BLESSED;
}

static bool is_regression(const VfRow *row, VfBaselineStatus standing, bool had_snapshot)
{
    return standing == VF_BASELINE_NEW || standing == VF_BASELINE_WORSE ||
           (standing == VF_BASELINE_NO_LIST && had_snapshot &&
            row->verdict.status == VF_STATUS_ERROR);
}

/* NULL, or why the failure says nothing lasting about the fixture. */
static const char *why_not_to_record(const VfRow *row)
{
    for (const VfAnswer *answer = row->verdict.answers;
         answer < row->verdict.answers + VF_SIDE_COUNT; answer++)
        if (answer->entry.outcome == VF_FAILED && answer->result &&
            answer->result->cache_policy == VF_TRANSIENT)
            return row->reason;
    return NULL;
}

static Fate bless_failure(Blessing *blessing, VfRow *row, bool had_snapshot, GString *news)
{
    VfEngine *engine = blessing->session->engine;
    VfVerdict *verdict = &row->verdict;
    g_mutex_lock(&blessing->lock);
    VfBaselineStatus standing = vf_known_failures_status(blessing->ratchet, row);
    g_mutex_unlock(&blessing->lock);
    if (standing == VF_BASELINE_KNOWN || verdict->status == VF_STATUS_SKIP)
        return UNCHANGED;
    if (why_not_to_record(row))
        return refuse(news, verdict->fixture, "error", why_not_to_record(row));
    for (int side = 0; side < VF_SIDE_COUNT && standing != VF_BASELINE_OK; side++)
        if (vf_engine_is_flaky(engine, verdict, side))
            return refuse(news, verdict->fixture, "flaky",
                          "two runs of a side disagree, so it is not recorded");
    bool regressed = is_regression(row, standing, had_snapshot);
    bool is_refused = regressed && !blessing->options->accept_regressions;
    if (standing != VF_BASELINE_OK)
        vf_append_headline(news, verdict->status, NULL, verdict->fixture->path,
                           is_refused     ? "a regression, not recorded"
                           : regressed    ? "a regression, recorded"
                           : row->failure ? "recorded"
                                          : "struck off the list");
    if (row->failure && (standing != VF_BASELINE_NO_LIST || regressed))
        vf_append_diff(news, engine, verdict, lines_shown(blessing));
    if (is_refused) {
        vf_append_remedy(news, blessing->session, verdict->fixture->path, true);
        return REFUSED;
    }
    VF_LOCK_TO_END_OF_BLOCK(&blessing->lock);
    g_autofree char *cause = row->failure && row->failure->kinds
                                 ? vf_difference_text(row->failure->differences)
                                 : g_strdup("");
    vf_known_failures_record(blessing->ratchet, row, cause);
    return standing == VF_BASELINE_OK ? UNCHANGED : BLESSED;
}

static bool bless_fixture(guint index, VfVerdict *verdict, void *data)
{
    Blessing *blessing = data;
    VfEngine *engine = blessing->session->engine;
    g_autoptr(VfFixture) fixture = vf_fixture_ref(verdict->fixture);
    g_autoptr(GString) news = g_string_new(NULL);
    Fate fate = UNCHANGED;
    bool had_snapshot = false;
    for (int side = 0; side < VF_SIDE_COUNT && !vf_fixture_exclusion(fixture); side++) {
        if (!fixture->config->sides[side].snapshot)
            continue;
        had_snapshot |= verdict->answers[side].entry.outcome == VF_PRINTED;
        Fate snapshots_fate = bless_snapshot(blessing, verdict, side, news);
        fate = MAX(fate, snapshots_fate);
    }
    if (fate == BLESSED)
        vf_verdict_clear(verdict);
    g_auto(VfRow) row = {0};
    if ((fate == BLESSED &&
         !vf_engine_evaluate(engine, fixture, VF_BOTH_SIDES, &blessing->wait, verdict)) ||
        !vf_row_explain(&row, engine, verdict, &blessing->wait))
        return false;
    Fate failures_fate =
        fate == REFUSED ? REFUSED : bless_failure(blessing, &row, had_snapshot, news);
    VF_LOCK_TO_END_OF_BLOCK(&blessing->lock);
    blessing->changes += fate == BLESSED || failures_fate == BLESSED;
    if (row.verdict.status != VF_STATUS_SKIP || vf_fixture_exclusion(fixture))
        g_hash_table_add(blessing->judged, (char *)fixture->path);
    if (fate == BLESSED || failures_fate == BLESSED)
        g_ptr_array_add(blessing->changed, fixture);
    blessing->refusals += failures_fate == REFUSED;
    blessing->news[index] = news->len ? g_steal_pointer(&news) : NULL;
    vf_progress_advance(++blessing->done, &blessing->progress);
    return !blessing->session->signal;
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

static bool remove_leftovers(Blessing *blessing, GString *text, GError **error)
{
    g_autoptr(GPtrArray) leftovers =
        vf_select_possibly_stale_entries(blessing->session, blessing->ratchet);
    for (guint i = 0; i < leftovers->len; i++) {
        const VfStaleEntry *leftover = leftovers->pdata[i];
        if (leftover->doubt) {
            name_kept_file(text, leftover->config, leftover->snapshot, leftover->doubt);
            continue;
        }

        if (!vf_remove_stale_entry(blessing->ratchet, leftover, error))
            return false;
        blessing->changes++;
        vf_append_headline(text, VF_STATUS_SKIP, "gone", leftover->fixture,
                           leftover->name ? "struck off the list" : "its snapshot is removed");
        if (leftover->notes_doubt)
            name_kept_file(text, leftover->config, leftover->notes, leftover->notes_doubt);
    }
    return true;
}

static void name_variants_left_alone(const Blessing *blessing, GString *text)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < blessing->changed->len; i++) {
        const VfFixture *fixture = blessing->changed->pdata[i];
        g_autofree char *name = vf_fixture_name(fixture);
        for (guint j = 0; j < fixture->config->variants.len; j++) {
            char *variant = fixture->config->variants.at[j];
            g_autofree char *sibling = vf_path_join(name, variant);
            if (!g_hash_table_contains(blessing->judged, sibling) &&
                !g_ptr_array_find_with_equal_func(names, variant, g_str_equal, NULL))
                g_ptr_array_add(names, variant);
        }
    }
    g_ptr_array_sort(names, vf_text_compare);
    for (guint i = 0; i < names->len; i++) {
        g_string_append(text, i ? ", " : "left alone, and perhaps out of date now: ");
        vf_text_append_visible(text, names->pdata[i], strlen(names->pdata[i]), false);
    }
    g_string_append(text, names->len ? "\n" : "");
}

int vf_run_bless(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = {.builds = true, .builds_all = true, .allows_gone = true};
    g_autoptr(VfKnownFailures) ratchet = vf_session_open(&session, options, &error)
                                             ? vf_known_failures_open(session.listing, true, &error)
                                             : NULL;
    if (!ratchet)
        return vf_trouble(error);
    const GPtrArray *fixtures = session.listing->fixtures;
    g_autofree GString **news = g_new0(GString *, fixtures->len + 1);
    g_autoptr(GHashTable) judged = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    Blessing blessing = {options, &session, ratchet, news,
                         .wait = {VF_BATCH, vf_progress_tick, &blessing.progress}};
    blessing.judged = judged;
    blessing.changed = changed;
    g_autoptr(VfSnapshotIndex) claims = vf_snapshot_index_new(vf_engine_suite(session.engine));
    blessing.claims = claims;
    vf_progress_start(&blessing.progress, options, fixtures->len);
    bool is_complete = vf_engine_for_each_verdict(session.engine, fixtures, &blessing.wait,
                                                  bless_fixture, &blessing);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < fixtures->len; i++) {
        g_string_append(text, news[i] ? news[i]->str : "");
        vf_string_free(news[i]);
    }
    name_variants_left_alone(&blessing, text);
    if (is_complete && remove_leftovers(&blessing, text, &error) &&
        vf_known_failures_save(ratchet, &error))
        g_string_append_printf(text, "%u blessed, %u not blessed\n", blessing.changes,
                               blessing.refusals);
    vf_progress_print(&blessing.progress, text);
    return error               ? vf_trouble(error)
           : !is_complete      ? EXIT_TROUBLE
           : blessing.refusals ? EXIT_FAILING
                               : EXIT_FINE;
}
