/* Entries and snapshots whose fixtures are gone. */
#include "writers.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    VfSuite *suite;
    const VfConfig *config;
    GPtrArray *leftovers;
} Search;

static void free_leftover(void *data)
{
    VfLeftover *leftover = data;
    g_free(leftover->fixture);
    g_free(leftover->name);
    g_free(leftover->snapshot);
    g_free(leftover);
}

/* NULL if the fixture is there, or is outside the corpus and so none of our business. */
static VfLeftover *add_if_gone(Search *search, const char *name)
{
    g_autofree char *source = g_canonicalize_filename(name, search->config->folder);
    const char *path = vf_path_below(source, vf_suite_root(search->suite));
    g_autoptr(VfPlace) place = path ? vf_suite_find(search->suite, path) : NULL;
    if (!path ||
        (place && place->entry && g_str_equal(place->config->folder, search->config->folder)))
        return NULL;
    /* In a folder that we can't read, it may well be there. */
    if (access(source, F_OK) != 0 && errno == EACCES)
        return NULL;
    VfLeftover *leftover = g_new0(VfLeftover, 1);
    *leftover = (VfLeftover){search->config, g_strdup(path)};
    g_ptr_array_add(search->leftovers, leftover);
    return leftover;
}

static bool is_someones_snapshot(Search *search, const char *path)
{
    const VfConfig *config = search->config;
    for (const VfSideConfig *side = config->sides; side < config->sides + VF_SIDES; side++) {
        for (guint i = 0; side->snapshot && i < MAX(config->variants.len, 1); i++) {
            g_autofree char *owner =
                vf_snapshot_owner(side, path, config->variants.len ? config->variants.at[i] : NULL);
            g_autofree char *source = owner ? vf_path_join(config->folder, owner) : NULL;
            if (source && access(source, F_OK) == 0)
                return true;
        }
    }
    return false;
}

static void consider_file(Search *search, const VfSideConfig *side, const char *path)
{
    const VfConfig *config = search->config;
    for (guint i = 0; i < MAX(config->variants.len, 1); i++) {
        const char *variant = config->variants.len ? config->variants.at[i] : NULL;
        g_autofree char *owner = vf_snapshot_owner(side, path, variant);
        /* Among the user's own files, only a name that no one would choose is surely ours. */
        bool has_own_folder = config->entries.len &&
                              strcspn(side->snapshot, "/") < strcspn(side->snapshot, "{") &&
                              *side->snapshot != '.';
        if (!owner || !(has_own_folder || vf_fits_files(config, owner)) ||
            is_someones_snapshot(search, path))
            continue;
        g_autofree char *name = vf_path_join(owner, variant ? variant : "");
        VfLeftover *leftover = add_if_gone(search, name);
        if (leftover)
            leftover->snapshot = g_canonicalize_filename(path, config->folder);
        return;
    }
}

static void search_folder(Search *search, const VfSideConfig *side, const char *path)
{
    g_autofree char *folder = vf_path_join(search->config->folder, path);
    g_autofree char *config = vf_path_join(folder, VF_CONFIG_NAME);
    if (*path && (vf_why_not_to_enter(folder) || access(config, F_OK) == 0))
        return;
    g_autoptr(GDir) stream = g_dir_open(folder, 0, NULL);
    for (const char *name; stream && (name = g_dir_read_name(stream));) {
        g_autofree char *inner = vf_path_join(path, name);
        g_autofree char *absolute = vf_path_join(folder, name);
        if (*name == '.' || g_file_test(absolute, G_FILE_TEST_IS_SYMLINK))
            continue;
        if (g_file_test(absolute, G_FILE_TEST_IS_DIR))
            search_folder(search, side, inner);
        else
            consider_file(search, side, inner);
    }
}

static int by_fixture(const void *a, const void *b)
{
    return strcmp((*(VfLeftover *const *)a)->fixture, (*(VfLeftover *const *)b)->fixture);
}

GPtrArray *vf_find_leftovers(VfEngine *engine, const VfRatchet *ratchet, const VfCensus *census)
{
    Search search = {vf_engine_suite(engine),
                     .leftovers = g_ptr_array_new_with_free_func(free_leftover)};
    for (guint i = 0; i < census->configs->len; i++) {
        search.config = census->configs->pdata[i];
        g_autoptr(GPtrArray) names = vf_ratchet_names(ratchet, search.config);
        for (guint j = 0; j < names->len; j++) {
            VfLeftover *leftover = add_if_gone(&search, names->pdata[j]);
            if (leftover)
                leftover->name = g_strdup(names->pdata[j]);
        }
        for (const VfSideConfig *side = search.config->sides;
             side < search.config->sides + VF_SIDES; side++) {
            const char *slash =
                side->snapshot ? memrchr(side->snapshot, '/', strcspn(side->snapshot, "{")) : NULL;
            g_autofree char *start =
                slash ? g_strndup(side->snapshot, slash - side->snapshot) : g_strdup("");
            if (side->snapshot)
                search_folder(&search, side, start);
        }
    }
    g_ptr_array_sort(search.leftovers, by_fixture);
    return search.leftovers;
}

bool vf_remove_leftover(VfRatchet *ratchet, const VfLeftover *leftover, GError **error)
{
    if (leftover->name) {
        vf_ratchet_forget(ratchet, leftover->config, leftover->name);
        return true;
    }
    g_autofree char *notes = vf_snapshot_notes_path(leftover->snapshot);
    unlink(notes);
    return unlink(leftover->snapshot) == 0 || errno == ENOENT ||
           vf_fail_errno(error, "%s", leftover->snapshot);
}
