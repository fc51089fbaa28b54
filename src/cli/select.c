/* Turns operands into a corpus and fixtures. */
#include "cli.h"

#include <stdlib.h>

static bool has_config(const char *folder)
{
    g_autofree char *file = vf_path_join(folder, VF_CONFIG_NAME);
    g_autofree char *list = vf_path_join(folder, VF_KNOWN_NAME);
    return g_file_test(file, G_FILE_TEST_EXISTS) || g_file_test(list, G_FILE_TEST_EXISTS);
}

/* Links are resolved in the folders above only, as a fixture may itself be a link. */
static char *absolute_path(const char *operand)
{
    g_autofree char *clean = g_canonicalize_filename(operand, NULL);
    g_autofree char *above = g_path_get_dirname(clean);
    g_autofree char *real = realpath(above, NULL);
    return vf_path_join(real ? real : above, strrchr(clean, '/') + 1);
}

static bool is_fixture_folder(const char *above, const char *name)
{
    g_autoptr(VfDisk) disk = vf_disk_new(false);
    g_autoptr(VfSuite) suite = vf_suite_open(above, disk, NULL);
    g_autoptr(VfPlace) place = suite ? vf_suite_find(suite, name) : NULL;
    return place && (place->entry || place->forked_entry);
}

/* For an operand that is a fixture, or a file of one: the folder of its config, or else its own. */
static char *corpus_around(const char *operand)
{
    g_autofree char *path = absolute_path(operand);
    g_autofree char *above = g_path_get_dirname(path);
    /* It may be a fixture's variant, which is not on disk. */
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_file_test(above, G_FILE_TEST_EXISTS) ? corpus_around(above) : NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        (has_config(path) || !is_fixture_folder(above, strrchr(path, '/') + 1)))
        return NULL;
    g_autofree char *folder = g_strdup(above);
    for (char *slash; !has_config(folder); *slash = '\0')
        if ((slash = strrchr(folder, '/')) == folder)
            return g_steal_pointer(&above);
    return g_steal_pointer(&folder);
}

char *vf_find_corpus(Session *session, const Options *options)
{
    char *around = corpus_around(options->operands[0]);
    session->paths = g_ptr_array_new_with_free_func(g_free);
    for (int i = around ? 0 : 1; i < options->operand_count; i++)
        g_ptr_array_add(session->paths, around ? absolute_path(options->operands[i])
                                               : g_strdup(options->operands[i]));
    return around ? around : g_strdup(options->operands[0]);
}

/* A file in a fixture's folder stands for the fixture. */
static VfPlace *place_at(VfSuite *suite, const char *absolute)
{
    const char *inside = vf_path_below(absolute, vf_suite_root(suite));
    g_autofree char *path = g_strdup(inside);
    VfPlace *place = path ? vf_suite_find(suite, path) : NULL;
    for (char *slash; path && !place && g_file_test(absolute, G_FILE_TEST_EXISTS) &&
                      (slash = strrchr(path, '/'));) {
        *slash = '\0';
        g_autoptr(VfPlace) above = vf_suite_find(suite, path);
        if (above)
            return above->entry || above->forked_entry ? g_steal_pointer(&above) : NULL;
    }
    return place;
}

/* A path is taken from the corpus first, and then from the working directory. */
static VfPlace *place_named(VfSuite *suite, const char *operand)
{
    g_autofree char *from_corpus = g_canonicalize_filename(operand, vf_suite_root(suite));
    g_autofree char *from_here = absolute_path(operand);
    VfPlace *place = place_at(suite, from_corpus);
    return place ? place : place_at(suite, from_here);
}

static void add_matches(VfSuite *suite, const char *glob, VfCensus *census)
{
    g_autoptr(VfPlace) root = vf_suite_find(suite, "");
    g_autoptr(VfCensus) all = vf_census_new();
    vf_suite_walk(suite, root, all);
    for (guint i = 0; i < all->places->len; i++)
        if (vf_glob_covers(glob, ((VfPlace *)all->places->pdata[i])->path))
            vf_suite_walk(suite, all->places->pdata[i], census);
}

static int compare_places(const void *a, const void *b)
{
    return vf_compare_paths((*(VfPlace *const *)a)->path, (*(VfPlace *const *)b)->path);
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

static bool check_configs(const VfCensus *census, GError **error)
{
    for (guint i = 0; i < census->configs->len; i++)
        if (((VfConfig *)census->configs->pdata[i])->problem)
            return vf_fail(error, "%s", ((VfConfig *)census->configs->pdata[i])->problem);
    return true;
}

static bool picks(VfSuite *suite, const char *operand, const char *path)
{
    g_autofree char *source = vf_path_join(vf_suite_root(suite), path);
    g_autofree char *from_corpus = g_canonicalize_filename(operand, vf_suite_root(suite));
    g_autofree char *from_here = absolute_path(operand);
    bool is_from_here =
        !g_file_test(from_corpus, G_FILE_TEST_EXISTS) && vf_path_below(source, from_here);
    return vf_path_below(source, from_corpus) || is_from_here ||
           (strpbrk(operand, "*?[") && vf_glob_covers(operand, path));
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

GPtrArray *vf_select_leftovers(Session *session, const VfRatchet *ratchet)
{
    GPtrArray *leftovers = vf_find_leftovers(session->engine, ratchet, session->census);
    for (guint i = leftovers->len; i-- > 0;) {
        const char *path = ((VfLeftover *)leftovers->pdata[i])->fixture,
                   *slash = strrchr(path, '/');
        GStrv variants = session->options->variants;
        bool is_picked = !session->paths->len;
        for (guint j = 0; j < session->paths->len; j++)
            is_picked |= picks(vf_engine_suite(session->engine), session->paths->pdata[j], path);
        if (!is_picked || !falls_in_shard(session, path) ||
            (variants && !(slash && g_strv_contains((const char *const *)variants, slash + 1))))
            g_ptr_array_remove_index(leftovers, i);
    }
    return leftovers;
}

/* If so, adds the config that still lists it to the census. */
static bool names_leftover(Session *session, const char *operand)
{
    VfSuite *suite = vf_engine_suite(session->engine);
    g_autoptr(VfPlace) root = vf_suite_find(suite, "");
    g_autoptr(VfCensus) all = vf_census_new();
    vf_suite_walk(suite, root, all);
    g_autoptr(VfRatchet) ratchet = vf_ratchet_open(all, false, NULL);
    g_autoptr(GPtrArray) leftovers =
        ratchet ? vf_find_leftovers(session->engine, ratchet, all) : NULL;
    bool is_named = false;
    for (guint i = 0; leftovers && i < leftovers->len; i++) {
        const VfLeftover *leftover = leftovers->pdata[i];
        if (!picks(suite, operand, leftover->fixture))
            continue;
        is_named = true;
        if (!g_ptr_array_find(session->census->configs, leftover->config, NULL))
            g_ptr_array_add(session->census->configs, (void *)leftover->config);
    }
    return is_named;
}

static void keep_if(GPtrArray *places, bool (*is_wanted)(const Session *, const VfPlace *),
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

static bool has_variant(const Session *session, const VfPlace *place)
{
    return place->variant &&
           g_strv_contains((const char *const *)session->options->variants, place->variant);
}

/* Variants stay together, as they may share a side. */
static bool is_in_shard(const Session *session, const VfPlace *place)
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
    GPtrArray *places = session->census->places;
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
    g_clear_pointer(&session->census, vf_census_free);
    VfCensus *census = session->census = vf_census_new();
    for (guint i = 0; i < MAX(session->paths->len, 1); i++) {
        const char *operand = session->paths->len ? session->paths->pdata[i] : ".";
        g_autoptr(VfPlace) place = place_named(suite, operand);
        guint before = census->places->len;
        if (place)
            vf_suite_walk(suite, place, census);
        else if (strpbrk(operand, "*?["))
            add_matches(suite, operand, census);
        if (!check_configs(census, error))
            return false;
        if (census->places->len > before ||
            (session->allows_gone && session->paths->len && names_leftover(session, operand)))
            continue;
        for (guint j = 0; j < census->left_out->len; j++)
            vf_warn("left out %s", (char *)census->left_out->pdata[j]);
        return session->paths->len
                   ? vf_fail(error, "%s: no such fixture in %s", operand, vf_suite_root(suite))
                   : vf_fail(error,
                             "%s: no fixture found; 'files' in " VF_CONFIG_NAME " says what one is",
                             vf_suite_root(suite));
    }
    if (session->paths->len > 1)
        sort_uniquely(census->places);
    return narrow(session, error);
}
