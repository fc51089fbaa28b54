/* Entries and snapshots whose fixtures are gone. */
#include "internal.h"

#include <errno.h>
#include <unistd.h>

static void free_leftover(void *data)
{
    VfStaleEntry *leftover = data;
    g_free(leftover->fixture);
    g_free(leftover->name);
    g_free(leftover->snapshot);
    g_free(leftover->notes);
    g_free(leftover);
}

VfStaleEntry *vf_add_leftover_if_gone(VfSuite *suite, const VfConfig *config, const char *name,
                                      GPtrArray *leftovers)
{
    g_autofree char *source = g_canonicalize_filename(name, config->folder);
    const char *path = vf_path_below(source, vf_suite_root(suite));
    if (!path)
        return NULL;

    g_autoptr(VfFixture) fixture = vf_suite_find_fixture(suite, path);
    if (fixture && g_str_equal(fixture->config->folder, config->folder))
        return NULL;

    /* In a folder that we can't read, it may well be there. */
    if (access(source, F_OK) != 0 && errno == EACCES)
        return NULL;

    VfStaleEntry *leftover = g_new(VfStaleEntry, 1);
    *leftover = (VfStaleEntry){.config = config, .fixture = g_strdup(path)};
    g_ptr_array_add(leftovers, leftover);
    return leftover;
}

static int by_fixture(const void *a, const void *b)
{
    return strcmp((*(VfStaleEntry *const *)a)->fixture, (*(VfStaleEntry *const *)b)->fixture);
}

GPtrArray *vf_find_stale_entries(VfEngine *engine, const VfKnownFailures *ratchet,
                                 const VfListing *listing)
{
    VfSuite *suite = vf_engine_suite(engine);
    GPtrArray *leftovers = g_ptr_array_new_with_free_func(free_leftover);

    for (guint i = 0; i < listing->configs->len; i++) {
        const VfConfig *config = listing->configs->pdata[i];
        g_autoptr(GPtrArray) names = vf_known_failures_names(ratchet, config);
        for (guint j = 0; j < names->len; j++) {
            VfStaleEntry *leftover =
                vf_add_leftover_if_gone(suite, config, names->pdata[j], leftovers);
            if (leftover)
                leftover->name = g_strdup(names->pdata[j]);
        }
        vf_find_orphans(suite, config, leftovers);
    }

    g_ptr_array_sort(leftovers, by_fixture);
    return leftovers;
}

static bool remove_file(const char *file, GError **error)
{
    if (unlink(file) != 0 && errno != ENOENT)
        return vf_fail_errno(error, "%s", file);
    return true;
}

bool vf_remove_stale_entry(VfKnownFailures *ratchet, const VfStaleEntry *leftover, GError **error)
{
    if (leftover->name) {
        vf_known_failures_forget(ratchet, leftover->config, leftover->name);
        return true;
    }

    if (leftover->notes && !leftover->notes_doubt && !remove_file(leftover->notes, error))
        return false;
    return remove_file(leftover->snapshot, error);
}
