/* Lists one folder of the corpus, or walks all below it. */
#include "corpus.h"
#include "entries.h"

#include <errno.h>
#include <stdlib.h>

VfListing *vf_listing_new(void)
{
    VfListing *listing = g_new0(VfListing, 1);
    listing->fixtures = g_ptr_array_new_with_free_func((GDestroyNotify)vf_fixture_unref);
    listing->left_out = g_ptr_array_new_with_free_func(g_free);
    listing->configs = g_ptr_array_new();
    return listing;
}

void vf_listing_free(VfListing *listing)
{
    g_ptr_array_unref(listing->fixtures);
    g_ptr_array_unref(listing->left_out);
    g_ptr_array_unref(listing->configs);
    g_free(listing);
}

static void add_config(VfListing *listing, const VfConfig *config)
{
    if (!g_ptr_array_find(listing->configs, config, NULL))
        g_ptr_array_add(listing->configs, (void *)config);
}

void vf_listing_add(VfListing *listing, const VfFixture *fixture)
{
    add_config(listing, fixture->config->common);
    g_ptr_array_add(listing->fixtures, vf_fixture_ref(fixture));
}

static void add_left_out(VfListing *listing, const char *folder, const char *name, const char *why)
{
    g_autofree char *path = vf_path_join(folder, name);
    g_ptr_array_add(listing->left_out, g_strconcat(*path ? path : ".", ": ", why, NULL));
}

static void walk_folder(VfSuite *suite, const VfCorpusNode *folder, VfListing *listing)
{
    add_config(listing, folder->config);

    g_autoptr(GPtrArray) entries = vf_read_entries(folder->source);
    if (!entries) {
        add_left_out(listing, folder->path, "", g_strerror(errno));
        return;
    }

    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        const char *why_not = NULL;
        g_autoptr(VfCorpusNode) child =
            vf_suite_child(suite, folder, entry->name, entry->type, NULL, &why_not);
        if (child)
            vf_suite_walk(suite, child, listing);
        else if (why_not)
            add_left_out(listing, folder->path, entry->name, why_not);
    }
}

static int compare_listed(const void *a, const void *b)
{
    return vf_compare_fixtures(*(VfFixture *const *)a, *(VfFixture *const *)b);
}

static void walk_group(VfSuite *suite, const VfCorpusNode *group, VfListing *listing)
{
    GPtrArray *fixtures = listing->fixtures;
    guint start = fixtures->len;
    for (guint i = 0; i < group->members->len; i++)
        vf_suite_walk(suite, group->members->pdata[i], listing);

    qsort(fixtures->pdata + start, fixtures->len - start, sizeof *fixtures->pdata, compare_listed);
}

void vf_suite_walk(VfSuite *suite, const VfCorpusNode *node, VfListing *listing)
{
    switch (node->kind) {
    case VF_CORPUS_FOLDER:
        walk_folder(suite, node, listing);
        break;
    case VF_CORPUS_GROUP:
        walk_group(suite, node, listing);
        break;
    case VF_CORPUS_FIXTURE:
        vf_listing_add(listing, node->fixture);
        break;
    }
}

static void list_folder(VfSuite *suite, const VfCorpusNode *folder, GPtrArray *children)
{
    g_autoptr(GPtrArray) entries = vf_read_entries(folder->source);
    if (!entries)
        return;

    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        const char *why_not = NULL;
        VfCorpusNode *child =
            vf_suite_child(suite, folder, entry->name, entry->type, NULL, &why_not);
        if (child)
            g_ptr_array_add(children, child);
    }
}

GPtrArray *vf_suite_children(VfSuite *suite, const VfCorpusNode *node)
{
    GPtrArray *children = g_ptr_array_new_with_free_func((GDestroyNotify)vf_corpus_node_unref);
    switch (node->kind) {
    case VF_CORPUS_FOLDER:
        list_folder(suite, node, children);
        break;
    case VF_CORPUS_GROUP:
        for (guint i = 0; i < node->members->len; i++)
            g_ptr_array_add(children, vf_corpus_node_ref(node->members->pdata[i]));
        break;
    case VF_CORPUS_FIXTURE:
        break;
    }
    return children;
}

/* The end of a path comes first, then the end of a name, and then each byte by its value. */
static int sort_rank(char byte)
{
    if (byte == '\0')
        return 0;
    if (byte == '/')
        return 1;
    return 2 + (unsigned char)byte;
}

int vf_compare_paths(const char *a, const char *b)
{
    size_t at = 0;
    while (a[at] && a[at] == b[at])
        at++;
    return sort_rank(a[at]) - sort_rank(b[at]);
}

int vf_compare_fixtures(const VfFixture *a, const VfFixture *b)
{
    bool are_of_one_file = a->test_case && b->test_case && a->test_case->file == b->test_case->file;
    if (!are_of_one_file || a->test_case == b->test_case)
        return vf_compare_paths(a->path, b->path);
    return a->test_case->text < b->test_case->text ? -1 : 1;
}
