/* Splits each file of cases once for each state that it is in. */
#include "cases.h"
#include "corpus.h"

typedef struct {
    VfCorpusNode *node;
    VfFileInfo info; /* of the file, before it was read */
} SplitFile;

/* `lock` guards `files`. */
struct CaseStore {
    VfDisk *disk;
    char *root_as_given;
    GMutex lock;
    GHashTable *files; /* path in the corpus → SplitFile */
};

static void free_split_file(void *data)
{
    SplitFile *file = data;
    vf_corpus_node_unref(file->node);
    g_free(file);
}

CaseStore *vf_case_store_new(VfDisk *disk, const char *root_as_given)
{
    CaseStore *store = g_new0(CaseStore, 1);
    store->disk = disk;
    store->root_as_given = g_strdup(root_as_given);
    store->files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_split_file);
    return store;
}

void vf_case_store_free(CaseStore *store)
{
    g_hash_table_unref(store->files);
    g_free(store->root_as_given);
    g_free(store);
}

static VfCorpusNode *find_current(CaseStore *store, const FixtureSpec *spec, VfFileInfo info)
{
    VF_LOCK_TO_END_OF_BLOCK(&store->lock);
    const SplitFile *file = g_hash_table_lookup(store->files, spec->name);
    if (!file || file->node->config != spec->config)
        return NULL;

    /* The stamp shows an edit that came while we read, and was undone later. */
    if (!vf_hash_equal(file->info.state, info.state) ||
        !vf_hash_equal(file->info.stamp, info.stamp))
        return NULL;
    return vf_corpus_node_ref(file->node);
}

static void keep(CaseStore *store, const VfCorpusNode *node, VfFileInfo info)
{
    SplitFile *file = g_new(SplitFile, 1);
    *file = (SplitFile){.node = vf_corpus_node_ref(node), .info = info};

    VF_LOCK_TO_END_OF_BLOCK(&store->lock);
    g_hash_table_replace(store->files, node->path, file);
}

static VfCorpusNode *node_of_problem(const FixtureSpec *spec, const char *problem)
{
    FixtureSpec broken = *spec;
    broken.problem = problem;
    g_autoptr(VfFixture) fixture = vf_fixture_new(&broken);
    return vf_corpus_node_of_fixture(fixture);
}

VfCorpusNode *vf_case_store_node(CaseStore *store, const FixtureSpec *spec)
{
    VfFileInfo info = vf_disk_query_now(store->disk, VF_QUERY_CONTENTS, spec->source);
    VfCorpusNode *node = find_current(store, spec, info);
    if (node)
        return node;

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = vf_read_file(spec->source, VF_CASE_FILE_LIMIT, &error);
    if (!text)
        return node_of_problem(spec, error->message);

    g_autofree char *name = vf_path_join(store->root_as_given, spec->name);
    g_autoptr(VfCaseFile) file = vf_case_file_split(spec->config->cases, name, text, &error);
    if (file)
        node = vf_corpus_node_of_cases(spec, file);
    else
        node = node_of_problem(spec, error->message);

    keep(store, node, info);
    return node;
}
