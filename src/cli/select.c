/* Which fixtures, and which stale entries, a command works on. */
#include "cli.h"

/* The whole corpus, which is needed for a glob and for a fixture that is gone. Each part is filled
 * in when the first operand needs it. */
typedef struct {
    VfListing *listing;
    GPtrArray *stale_entries;
} WholeCorpus;

static void whole_corpus_clear(WholeCorpus *whole)
{
    g_clear_pointer(&whole->stale_entries, g_ptr_array_unref);
    g_clear_pointer(&whole->listing, vf_listing_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WholeCorpus, whole_corpus_clear)

static VfListing *whole_listing(WholeCorpus *whole, VfSuite *suite)
{
    if (!whole->listing) {
        g_autoptr(VfCorpusNode) root = vf_suite_find(suite, "");
        whole->listing = vf_listing_new();
        vf_suite_walk(suite, root, whole->listing);
    }
    return whole->listing;
}

/* NULL if the known failures can't be read. */
static const GPtrArray *whole_stale_entries(WholeCorpus *whole, VfEngine *engine)
{
    if (!whole->stale_entries) {
        VfListing *listing = whole_listing(whole, vf_engine_suite(engine));
        g_autoptr(VfKnownFailures) known =
            vf_known_failures_open(listing, /*for_writing=*/false, NULL);
        if (known)
            whole->stale_entries = vf_find_stale_entries(engine, known, listing);
    }
    return whole->stale_entries;
}

/* By the path alone, so that every machine agrees, and a new fixture moves no other. */
static bool is_path_in_shard(const Session *session, const char *path)
{
    if (!session->shards)
        return true;

    VfHash hash = vf_hash(path, strlen(path));
    guint64 number;
    memcpy(&number, hash.bytes, sizeof number);
    return GUINT64_FROM_BE(number) % session->shards + 1 == session->shard;
}

static bool is_chosen_variant(const Session *session, const char *variant)
{
    const char *const *chosen = (const char *const *)session->options->variants;
    if (!chosen)
        return true;
    return variant && g_strv_contains(chosen, variant);
}

static bool is_picked_by_operands(const Session *session, const char *path)
{
    if (session->paths->len == 0)
        return true;

    for (guint i = 0; i < session->paths->len; i++)
        if (vf_operand_picks(vf_engine_suite(session->engine), session->paths->pdata[i], path))
            return true;
    return false;
}

typedef bool Filter(const Session *session, const void *item);

static void swap(GPtrArray *array, guint a, guint b)
{
    void *item = array->pdata[a];
    array->pdata[a] = array->pdata[b];
    array->pdata[b] = item;
}

/* Keeps the order. The others are swapped to the end, where shrinking the array frees them. */
static void keep_if(GPtrArray *array, Filter *is_wanted, const Session *session)
{
    guint kept = 0;
    for (guint i = 0; i < array->len; i++) {
        if (is_wanted(session, array->pdata[i])) {
            swap(array, kept, i);
            kept++;
        }
    }
    g_ptr_array_set_size(array, (int)kept);
}

static bool is_stale_entry_selected(const Session *session, const void *item)
{
    const VfStaleEntry *entry = item;
    const char *path = entry->fixture;

    /* If the fixture had variants, the last name in its path is one. */
    const char *slash = strrchr(path, '/');
    const char *variant = slash ? slash + 1 : NULL;
    return is_picked_by_operands(session, path) && is_path_in_shard(session, path) &&
           is_chosen_variant(session, variant);
}

static bool is_surely_ours(G_GNUC_UNUSED const Session *session, const void *item)
{
    const VfStaleEntry *entry = item;
    return !entry->doubt;
}

GPtrArray *vf_select_possibly_stale_entries(Session *session, const VfKnownFailures *known)
{
    GPtrArray *entries = vf_find_stale_entries(session->engine, known, session->listing);
    keep_if(entries, is_stale_entry_selected, session);
    return entries;
}

GPtrArray *vf_select_stale_entries(Session *session, const VfKnownFailures *known)
{
    GPtrArray *entries = vf_select_possibly_stale_entries(session, known);
    keep_if(entries, is_surely_ours, session);
    return entries;
}

/* Adds the config of each stale entry that the operand picks, so that the command finds the entry.
 * False if it picks none. */
static bool add_configs_of_stale_entries(Session *session, WholeCorpus *whole, const char *operand)
{
    const GPtrArray *entries = whole_stale_entries(whole, session->engine);
    if (!entries)
        return false;

    VfSuite *suite = vf_engine_suite(session->engine);
    GPtrArray *configs = session->listing->configs;
    bool picks_any = false;
    for (guint i = 0; i < entries->len; i++) {
        const VfStaleEntry *entry = entries->pdata[i];
        if (entry->doubt || !vf_operand_picks(suite, operand, entry->fixture))
            continue;

        picks_any = true;
        if (!g_ptr_array_find(configs, entry->config, NULL))
            g_ptr_array_add(configs, (void *)entry->config);
    }
    return picks_any;
}

/* Whether a glob may be meant for the cases of a file that can't be split. */
static bool may_hold_matches(const VfFixture *fixture, const char *glob)
{
    if (!fixture->problem)
        return false;

    g_autofree char *folder = g_path_get_dirname(glob);
    return !strchr(glob, '/') || vf_glob_covers(folder, fixture->path);
}

static void add_matches(VfListing *listing, const VfListing *all, const char *glob)
{
    for (guint i = 0; i < all->fixtures->len; i++) {
        VfFixture *fixture = all->fixtures->pdata[i];
        if (vf_glob_covers(glob, fixture->path) || may_hold_matches(fixture, glob))
            vf_listing_add(listing, fixture);
    }
}

static bool check_for_problems(const VfListing *listing, guint first_new, GError **error)
{
    for (guint i = 0; i < listing->configs->len; i++) {
        const VfConfig *config = listing->configs->pdata[i];
        if (config->problem)
            return vf_fail(error, "%s", config->problem);
    }

    for (guint i = first_new; i < listing->fixtures->len; i++) {
        const char *problem = vf_fixture_problem(listing->fixtures->pdata[i]);
        if (problem)
            return vf_fail(error, "%s", problem);
    }
    return true;
}

static bool fail_for_no_fixture(const Session *session, const char *operand, GError **error)
{
    const GPtrArray *left_out = session->listing->left_out;
    for (guint i = 0; i < left_out->len; i++)
        vf_warn("left out %s", (const char *)left_out->pdata[i]);

    const char *root = vf_suite_root(vf_engine_suite(session->engine));
    if (session->paths->len > 0)
        return vf_fail(error, "%s: no such fixture in %s", operand, root);
    return vf_fail(error, "%s: no fixture found; 'files' in " VF_CONFIG_NAME " says what one is",
                   root);
}

/* Adds the fixtures that an operand picks, and fails if there are none. */
static bool add_operand(Session *session, WholeCorpus *whole, const char *operand, GError **error)
{
    VfSuite *suite = vf_engine_suite(session->engine);
    VfListing *listing = session->listing;
    guint count_before = listing->fixtures->len;

    g_autoptr(VfCorpusNode) node = vf_operand_node(suite, operand);
    if (node)
        vf_suite_walk(suite, node, listing);
    else if (vf_operand_is_glob(operand))
        add_matches(listing, whole_listing(whole, suite), operand);

    if (!check_for_problems(listing, count_before, error))
        return false;
    if (listing->fixtures->len > count_before)
        return true;

    if (session->allows_gone && session->paths->len > 0) {
        bool picks_stale_entry = add_configs_of_stale_entries(session, whole, operand);
        if (picks_stale_entry)
            return true;
    }
    return fail_for_no_fixture(session, operand, error);
}

static int compare_fixtures(const void *a, const void *b)
{
    return vf_compare_fixtures(*(VfFixture *const *)a, *(VfFixture *const *)b);
}

static void sort_and_drop_duplicates(GPtrArray *fixtures)
{
    g_ptr_array_sort(fixtures, compare_fixtures);

    guint kept = 0;
    for (guint i = 0; i < fixtures->len; i++) {
        if (kept > 0 && compare_fixtures(&fixtures->pdata[kept - 1], &fixtures->pdata[i]) == 0)
            continue;
        swap(fixtures, kept, i);
        kept++;
    }
    g_ptr_array_set_size(fixtures, (int)kept);
}

static bool has_chosen_variant(const Session *session, const void *item)
{
    const VfFixture *fixture = item;
    return is_chosen_variant(session, fixture->variant);
}

/* A fixture's variants fall in the same shard, as they may share a side's result. */
static bool is_fixture_in_shard(const Session *session, const void *fixture)
{
    g_autofree char *name = vf_fixture_name(fixture);
    return is_path_in_shard(session, name);
}

static bool parse_shard(const char *text, guint64 *shard, guint64 *shards)
{
    g_auto(GStrv) halves = g_strsplit(text, "/", 2);
    if (!halves[1] || !g_ascii_string_to_unsigned(halves[1], 10, 1, G_MAXINT, shards, NULL))
        return false;
    return g_ascii_string_to_unsigned(halves[0], 10, 1, *shards, shard, NULL);
}

static bool filter_by_options(Session *session, GError **error)
{
    const Options *options = session->options;
    GPtrArray *fixtures = session->listing->fixtures;

    if (options->variants) {
        keep_if(fixtures, has_chosen_variant, session);
        if (fixtures->len == 0)
            return vf_fail(error, "no fixture has the variant '%s'", options->variants[0]);
    }

    if (options->shard) {
        if (!parse_shard(options->shard, &session->shard, &session->shards))
            return vf_fail(error, "--shard takes I/N, from 1/N to N/N, not '%s'", options->shard);
        keep_if(fixtures, is_fixture_in_shard, session);
    }
    return true;
}

bool vf_select_fixtures(Session *session, GError **error)
{
    g_clear_pointer(&session->listing, vf_listing_free);
    session->listing = vf_listing_new();

    g_auto(WholeCorpus) whole = {0};
    if (session->paths->len == 0 && !add_operand(session, &whole, ".", error))
        return false;
    for (guint i = 0; i < session->paths->len; i++)
        if (!add_operand(session, &whole, session->paths->pdata[i], error))
            return false;

    if (session->paths->len > 1)
        sort_and_drop_duplicates(session->listing->fixtures);
    return filter_by_options(session, error);
}
