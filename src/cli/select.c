/* Which fixtures a command works on. */
#include "cli.h"

/* The whole corpus, for operands that are no plain fixture. It is walked once for all of them. */
typedef struct {
    VfListing *listing;
    GPtrArray *leftovers;
} Whole;

static void clear_whole(Whole *whole)
{
    g_clear_pointer(&whole->leftovers, g_ptr_array_unref);
    g_clear_pointer(&whole->listing, vf_listing_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Whole, clear_whole)

static VfListing *whole_census(VfSuite *suite, Whole *whole)
{
    if (!whole->listing) {
        g_autoptr(VfCorpusNode) root = vf_suite_find(suite, "");
        vf_suite_walk(suite, root, whole->listing = vf_listing_new());
    }
    return whole->listing;
}

static void add_matches(const VfListing *all, const char *glob, VfListing *listing)
{
    for (guint i = 0; i < all->fixtures->len; i++)
        if (vf_glob_covers(glob, ((VfFixture *)all->fixtures->pdata[i])->path))
            vf_listing_add(listing, all->fixtures->pdata[i]);
}

static int compare_places(const void *a, const void *b)
{
    return vf_compare_paths((*(VfFixture *const *)a)->path, (*(VfFixture *const *)b)->path);
}

static void sort_uniquely(GPtrArray *places)
{
    g_ptr_array_sort(places, compare_places);
    guint kept = 0;
    for (guint i = 0; i < places->len; i++) {
        void *place = places->pdata[i];
        if (kept && compare_places(&places->pdata[kept - 1], &place) == 0)
            continue;
        places->pdata[i] = places->pdata[kept];
        places->pdata[kept++] = place;
    }
    g_ptr_array_set_size(places, (int)kept);
}

static bool check_configs(const VfListing *listing, GError **error)
{
    for (guint i = 0; i < listing->configs->len; i++)
        if (((VfConfig *)listing->configs->pdata[i])->problem)
            return vf_fail(error, "%s", ((VfConfig *)listing->configs->pdata[i])->problem);
    return true;
}

/* By the path alone, so that every machine agrees, and a new fixture moves no other. */
static bool falls_in_shard(const Session *session, const char *path)
{
    VfHash hash = vf_hash(path, strlen(path));
    guint64 number = 0;
    for (size_t i = 0; i < sizeof number; i++)
        number = number << 8 | hash.bytes[i];
    return !session->shards || number % session->shards + 1 == session->shard;
}

GPtrArray *vf_select_possible_leftovers(Session *session, const VfKnownFailures *ratchet)
{
    GPtrArray *leftovers = vf_find_stale_entries(session->engine, ratchet, session->listing);
    for (guint i = leftovers->len; i-- > 0;) {
        const char *path = ((VfStaleEntry *)leftovers->pdata[i])->fixture,
                   *slash = strrchr(path, '/');
        GStrv variants = session->options->variants;
        bool is_picked = !session->paths->len;
        for (guint j = 0; j < session->paths->len; j++)
            is_picked |=
                vf_operand_picks(vf_engine_suite(session->engine), session->paths->pdata[j], path);
        if (!is_picked || !falls_in_shard(session, path) ||
            (variants && !(slash && g_strv_contains((const char *const *)variants, slash + 1))))
            g_ptr_array_remove_index(leftovers, i);
    }
    return leftovers;
}

GPtrArray *vf_select_leftovers(Session *session, const VfKnownFailures *ratchet)
{
    GPtrArray *leftovers = vf_select_possible_leftovers(session, ratchet);
    for (guint i = leftovers->len; i > 0; i--) {
        const VfStaleEntry *leftover = leftovers->pdata[i - 1];
        if (leftover->doubt)
            g_ptr_array_remove_index(leftovers, i - 1);
    }
    return leftovers;
}

/* If so, adds the config that still lists it to the listing. */
static bool names_leftover(Session *session, Whole *whole, const char *operand)
{
    VfSuite *suite = vf_engine_suite(session->engine);
    if (!whole->leftovers) {
        VfListing *all = whole_census(suite, whole);
        g_autoptr(VfKnownFailures) ratchet = vf_known_failures_open(all, false, NULL);
        if (!ratchet)
            return false;
        whole->leftovers = vf_find_stale_entries(session->engine, ratchet, all);
    }
    bool is_named = false;
    for (guint i = 0; i < whole->leftovers->len; i++) {
        const VfStaleEntry *leftover = whole->leftovers->pdata[i];
        if (leftover->doubt || !vf_operand_picks(suite, operand, leftover->fixture))
            continue;
        is_named = true;
        if (!g_ptr_array_find(session->listing->configs, leftover->config, NULL))
            g_ptr_array_add(session->listing->configs, (void *)leftover->config);
    }
    return is_named;
}

static void keep_if(GPtrArray *places, bool (*is_wanted)(const Session *, const VfFixture *),
                    const Session *session)
{
    guint kept = 0;
    for (guint i = 0; i < places->len; i++) {
        void *place = places->pdata[i];
        if (!is_wanted(session, place))
            continue;
        places->pdata[i] = places->pdata[kept];
        places->pdata[kept++] = place;
    }
    g_ptr_array_set_size(places, (int)kept);
}

static bool has_variant(const Session *session, const VfFixture *place)
{
    return place->variant &&
           g_strv_contains((const char *const *)session->options->variants, place->variant);
}

/* Variants stay together, as they may share a side. */
static bool is_in_shard(const Session *session, const VfFixture *place)
{
    g_autofree char *name = vf_fixture_name(place);
    return falls_in_shard(session, name);
}

static bool parse_shard(Session *session, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(session->options->shard, "/", 2);
    return (halves[1] &&
            g_ascii_string_to_unsigned(halves[1], 10, 1, G_MAXINT, &session->shards, NULL) &&
            g_ascii_string_to_unsigned(halves[0], 10, 1, session->shards, &session->shard, NULL)) ||
           vf_fail(error, "--shard takes I/N, from 1/N to N/N, not '%s'", session->options->shard);
}

static bool narrow(Session *session, GError **error)
{
    GPtrArray *places = session->listing->fixtures;
    if (session->options->variants)
        keep_if(places, has_variant, session);
    if (session->options->variants && !places->len)
        return vf_fail(error, "no fixture has the variant '%s'", session->options->variants[0]);
    if (session->options->shard && !parse_shard(session, error))
        return false;
    if (session->shards)
        keep_if(places, is_in_shard, session);
    return true;
}

bool vf_select_fixtures(Session *session, GError **error)
{
    VfSuite *suite = vf_engine_suite(session->engine);
    g_clear_pointer(&session->listing, vf_listing_free);
    VfListing *listing = session->listing = vf_listing_new();
    g_auto(Whole) whole = {0};
    for (guint i = 0; i < MAX(session->paths->len, 1); i++) {
        const char *operand = session->paths->len ? session->paths->pdata[i] : ".";
        g_autoptr(VfCorpusNode) place = vf_place_named(suite, operand);
        guint before = listing->fixtures->len;
        if (place)
            vf_suite_walk(suite, place, listing);
        else if (strpbrk(operand, "*?["))
            add_matches(whole_census(suite, &whole), operand, listing);
        if (!check_configs(listing, error))
            return false;
        if (listing->fixtures->len > before || (session->allows_gone && session->paths->len &&
                                                names_leftover(session, &whole, operand)))
            continue;
        for (guint j = 0; j < listing->left_out->len; j++)
            vf_warn("left out %s", (char *)listing->left_out->pdata[j]);
        return session->paths->len
                   ? vf_fail(error, "%s: no such fixture in %s", operand, vf_suite_root(suite))
                   : vf_fail(error,
                             "%s: no fixture found; 'files' in " VF_CONFIG_NAME " says what one is",
                             vf_suite_root(suite));
    }
    if (session->paths->len > 1)
        sort_uniquely(listing->fixtures);
    return narrow(session, error);
}
