/* Decides what each path of the corpus is. */
#include "corpus.h"
#include "entries.h"
#include "ignore.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

/* A node that stays right until the disk changes after `seen`. */
typedef struct {
    VfCorpusNode *node;
    VfGeneration seen;
} CachedNode;

/* `lock` guards `cached_nodes`. */
struct VfSuite {
    VfDisk *disk;
    char *root;
    ConfigStore *configs;
    CaseStore *case_files;
    GMutex lock;
    GHashTable *cached_nodes; /* path → CachedNode */
};

/* The first of the config's `entries` that the folder has, from the config's folder; or NULL. */
static char *find_entry(VfSuite *suite, const VfConfig *config, const char *folder,
                        VfGeneration *seen)
{
    for (guint i = 0; i < config->entries.len; i++) {
        g_autofree char *file = vf_path_join(folder, config->entries.at[i]);
        VfFileType type = vf_disk_query(suite->disk, VF_QUERY_CONTENTS, file, seen).type;
        if (type == VF_FILE)
            return g_strdup(vf_path_below(file, config->folder));
    }
    return NULL;
}

/* A folder is a fixture if it has an entry file. */
static VfCorpusNode *classify_folder(VfSuite *suite, const VfCorpusNode *parent, const char *name,
                                     const char *source, VfGeneration *seen)
{
    const VfConfig *config = vf_config_in_folder(suite->configs, source, seen);
    if (!config)
        config = parent->config;

    g_autofree char *path = vf_path_join(parent->path, name);
    g_autofree char *entry = find_entry(suite, config, source, seen);
    if (!entry)
        return vf_corpus_node_of_folder(path, source, config);

    return vf_corpus_node_of_source(&(FixtureSpec){
        .name = path,
        .source = source,
        .entry = entry,
        .is_folder = true,
        .config = config,
    });
}

static bool has_fixture_name(const VfConfig *config, const char *name, const char *local_path)
{
    if (g_str_equal(name, VF_CONFIG_NAME) || g_str_equal(name, VF_KNOWN_NAME))
        return false;
    if (!vf_fits_files(config, local_path))
        return false;
    return !vf_is_snapshot(config, local_path) && !vf_is_expected_file(config, local_path);
}

VfCorpusNode *vf_suite_child(VfSuite *suite, const VfCorpusNode *folder, const char *name,
                             unsigned char type, VfGeneration *seen, const char **why_not)
{
    g_autofree char *source = vf_path_join(folder->source, name);
    VfFileType file_type = vf_entry_type(source, type, why_not);
    const char *local_path = vf_path_below(source, folder->config->folder);
    if (vf_is_ignored(folder->config, local_path, file_type == VF_FOLDER)) {
        *why_not = NULL;
        return NULL;
    }

    if (file_type == VF_FOLDER) {
        if (vf_is_case_snapshot_folder(folder->config, local_path))
            return NULL;
        *why_not = vf_why_not_to_enter(source);
        if (*why_not)
            return NULL;
        return classify_folder(suite, folder, name, source, seen);
    }

    if (!has_fixture_name(folder->config, name, local_path)) {
        /* Nobody misses a socket or a pipe that isn't named like a fixture. */
        if (file_type == VF_SPECIAL)
            *why_not = NULL;
        return NULL;
    }
    if (file_type != VF_FILE)
        return NULL;

    g_autofree char *path = vf_path_join(folder->path, name);
    const FixtureSpec spec = {
        .name = path,
        .source = source,
        .entry = local_path,
        .config = folder->config,
    };
    if (spec.config->cases && !spec.config->problem)
        return vf_case_store_node(suite->case_files, &spec);
    return vf_corpus_node_of_source(&spec);
}

static VfCorpusNode *get_cached_node(VfSuite *suite, const char *path, VfGeneration *seen)
{
    VF_LOCK_TO_END_OF_BLOCK(&suite->lock);
    const CachedNode *cached = g_hash_table_lookup(suite->cached_nodes, path);
    if (!cached || !vf_disk_unchanged(suite->disk, cached->seen))
        return NULL;

    if (!cached->seen.watched)
        seen->watched = false;
    return vf_corpus_node_ref(cached->node);
}

static void cache_node(VfSuite *suite, const VfCorpusNode *node, VfGeneration seen)
{
    CachedNode *cached = g_new(CachedNode, 1);
    *cached = (CachedNode){.node = vf_corpus_node_ref(node), .seen = seen};

    VF_LOCK_TO_END_OF_BLOCK(&suite->lock);
    g_hash_table_replace(suite->cached_nodes, node->path, cached);
}

static void free_cached_node(void *data)
{
    CachedNode *cached = data;
    vf_corpus_node_unref(cached->node);
    g_free(cached);
}

static VfCorpusNode *find(VfSuite *suite, const char *path, VfGeneration *seen);

static VfCorpusNode *find_uncached(VfSuite *suite, const char *path, VfGeneration *seen)
{
    if (!*path)
        return vf_corpus_node_of_folder("", suite->root, vf_config_of_root(suite->configs, seen));

    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    if (!*name || *name == '.')
        return NULL;

    g_autofree char *parent_path = g_strndup(path, slash ? slash - path : 0);
    g_autoptr(VfCorpusNode) parent = find(suite, parent_path, seen);
    if (!parent)
        return NULL;

    const char *why_not = NULL;
    switch (parent->kind) {
    case VF_CORPUS_FOLDER:
        return vf_suite_child(suite, parent, name, DT_UNKNOWN, seen, &why_not);
    case VF_CORPUS_GROUP:
        return vf_corpus_node_member(parent, path);
    case VF_CORPUS_FIXTURE:
        break;
    }
    return NULL;
}

/* Only folders are cached. Looking for a folder's config sets a watch, which also tells us if the
 * folder goes away. A file costs one stat each time, which is cheaper than thousands of watches. */
static VfCorpusNode *find(VfSuite *suite, const char *path, VfGeneration *seen)
{
    VfCorpusNode *node = get_cached_node(suite, path, seen);
    if (node)
        return node;

    /* The folder may have gone before the watch was set, so test for it once more. */
    node = find_uncached(suite, path, seen);
    if (node && node->is_folder && g_file_test(node->source, G_FILE_TEST_IS_DIR))
        cache_node(suite, node, *seen);
    return node;
}

VfCorpusNode *vf_suite_find(VfSuite *suite, const char *path)
{
    VfGeneration seen = vf_disk_generation(suite->disk);
    return find(suite, path, &seen);
}

VfCorpusNode *vf_suite_find_around(VfSuite *suite, const char *path)
{
    g_autofree char *ancestor = g_strdup(path);
    for (char *slash = strrchr(ancestor, '/'); slash; slash = strrchr(ancestor, '/')) {
        *slash = '\0';
        g_autoptr(VfCorpusNode) node = vf_suite_find(suite, ancestor);
        if (node)
            return node->kind == VF_CORPUS_FOLDER ? NULL : g_steal_pointer(&node);
    }
    return NULL;
}

VfFixture *vf_suite_find_fixture(VfSuite *suite, const char *path)
{
    g_autoptr(VfCorpusNode) node = vf_suite_find(suite, path);
    if (!node || node->kind != VF_CORPUS_FIXTURE)
        return NULL;
    return vf_fixture_ref(node->fixture);
}

VfSuite *vf_suite_open(const char *corpus, const VfOverrides *overrides, VfDisk *disk,
                       GError **error)
{
    /* The folder is opened only to find out now whether it can be read. */
    g_autofree char *root = realpath(corpus, NULL);
    VF_AUTO_FD int fd = root ? open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (fd < 0) {
        vf_fail_errno(error, "%s", corpus);
        return NULL;
    }

    VfSuite *suite = g_new0(VfSuite, 1);
    suite->disk = disk;
    suite->configs = vf_config_store_new(disk, root, corpus, overrides);
    suite->case_files = vf_case_store_new(disk, corpus);
    suite->root = g_steal_pointer(&root);
    suite->cached_nodes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_cached_node);
    return suite;
}

void vf_suite_free(VfSuite *suite)
{
    g_hash_table_unref(suite->cached_nodes);
    vf_case_store_free(suite->case_files);
    vf_config_store_free(suite->configs);
    g_free(suite->root);
    g_free(suite);
}

const char *vf_suite_root(const VfSuite *suite)
{
    return suite->root;
}
