/* Known failures and snapshots whose fixtures are gone. */
#include "internal.h"

#include <errno.h>
#include <unistd.h>

static void free_stale_entry(void *data)
{
    VfStaleEntry *stale = data;
    g_free(stale->fixture);
    g_free(stale->name);
    g_free(stale->snapshot);
    g_free(stale->notes);
    g_free(stale);
}

VfStaleEntry *vf_add_stale_entry_if_gone(VfSuite *suite, const VfConfig *config, const char *name,
                                         GPtrArray *stale_entries)
{
    g_autofree char *source = g_canonicalize_filename(name, config->folder);
    const char *path = vf_path_below(source, vf_suite_root(suite));
    if (!path)
        return NULL;

    g_autoptr(VfFixture) fixture = vf_suite_find_fixture(suite, path);
    if (fixture && g_str_equal(fixture->config->folder, config->folder))
        return NULL;

    /* In a file of cases that can't be split, it may well be there. */
    g_autoptr(VfCorpusNode) around = vf_suite_find_around(suite, path);
    if (around && around->kind == VF_CORPUS_FIXTURE && around->fixture->problem)
        return NULL;

    /* Likewise in a folder that we can't read. */
    if (access(source, F_OK) != 0 && errno == EACCES)
        return NULL;

    VfStaleEntry *stale = g_new(VfStaleEntry, 1);
    *stale = (VfStaleEntry){.config = config, .fixture = g_strdup(path)};
    g_ptr_array_add(stale_entries, stale);
    return stale;
}

static int by_fixture(const void *first, const void *second)
{
    const VfStaleEntry *a = *(VfStaleEntry *const *)first;
    const VfStaleEntry *b = *(VfStaleEntry *const *)second;
    return strcmp(a->fixture, b->fixture);
}

static void find_stale_failures(VfSuite *suite, const VfKnownFailures *known,
                                const VfConfig *config, GPtrArray *stale_entries)
{
    g_autoptr(GPtrArray) names = vf_known_failures_names(known, config);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        VfStaleEntry *stale = vf_add_stale_entry_if_gone(suite, config, name, stale_entries);
        if (!stale)
            continue;

        stale->kind = VF_STALE_KNOWN_FAILURE;
        stale->name = g_strdup(name);
    }
}

GPtrArray *vf_find_stale_entries(VfEngine *engine, const VfKnownFailures *known,
                                 const VfListing *listing)
{
    VfSuite *suite = vf_engine_suite(engine);
    GPtrArray *stale_entries = g_ptr_array_new_with_free_func(free_stale_entry);

    for (guint i = 0; i < listing->configs->len; i++) {
        const VfConfig *config = listing->configs->pdata[i];
        find_stale_failures(suite, known, config, stale_entries);
        vf_find_orphans(suite, config, stale_entries);
    }

    g_ptr_array_sort(stale_entries, by_fixture);
    return stale_entries;
}

static bool remove_file(const char *file, GError **error)
{
    if (unlink(file) != 0 && errno != ENOENT)
        return vf_fail_errno(error, "%s", file);
    return true;
}

bool vf_remove_stale_entry(VfKnownFailures *known, const VfStaleEntry *stale, GError **error)
{
    if (stale->kind == VF_STALE_KNOWN_FAILURE) {
        vf_known_failures_remove(known, stale->config, stale->name);
        return true;
    }

    bool removes_notes = stale->notes && !stale->notes_doubt;
    if (removes_notes && !remove_file(stale->notes, error))
        return false;
    return remove_file(stale->snapshot, error);
}
