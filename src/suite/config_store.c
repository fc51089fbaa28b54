/* Finds the config files of a corpus, and parses each version of one once. */
#include "corpus.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_CONFIG_SIZE = 16 << 20
};

/* `lock` guards the arena and the table. No config is freed before the store, so fixtures can
 * point to theirs without counting. */
struct ConfigStore {
    VfDisk *disk;
    char *root;
    char *root_as_given;
    GMutex lock;
    VfArena *arena;
    GHashTable *configs; /* hash of folder and text → VfConfig */
};

ConfigStore *vf_config_store_new(VfDisk *disk, const char *root, const char *root_as_given)
{
    ConfigStore *store = g_new0(ConfigStore, 1);
    store->disk = disk;
    store->root = g_strdup(root);
    store->root_as_given = g_strdup(root_as_given);
    store->arena = vf_arena_new();
    store->configs = g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, g_free, NULL);
    return store;
}

void vf_config_store_free(ConfigStore *store)
{
    g_hash_table_unref(store->configs);
    vf_arena_free(store->arena);
    g_free(store->root);
    g_free(store->root_as_given);
    g_free(store);
}

static char *name_for_messages(const ConfigStore *store, const char *file)
{
    const char *inside = file ? vf_path_below(file, store->root) : NULL;
    if (inside)
        return vf_path_join(store->root_as_given, inside);
    return g_strdup(file);
}

/* `file` is NULL for the default config. The same text gives the same object. */
static const VfConfig *load_config(ConfigStore *store, const char *folder, const char *file)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = file ? vf_read_file(file, MAX_CONFIG_SIZE, &error) : NULL;

    VfHash key = {0};
    if (text)
        key = vf_hash(text->str, text->len);
    vf_hash_add_string(&key, folder);
    vf_hash_add_string(&key, error ? error->message : "");

    VF_LOCK_TO_END_OF_BLOCK(&store->lock);
    VfConfig *config = g_hash_table_lookup(store->configs, &key);
    if (config)
        return config;

    g_autofree char *name = name_for_messages(store, file);
    config = vf_config_parse(store->arena, folder, name, text);
    if (error)
        config->problem = vf_arena_strdup(store->arena, error->message);
    g_hash_table_insert(store->configs, g_memdup2(&key, sizeof key), config);
    return config;
}

const VfConfig *vf_config_in_folder(ConfigStore *store, const char *folder, VfGeneration *seen)
{
    g_autofree char *file = vf_path_join(folder, VF_CONFIG_NAME);
    VfFileType type = vf_disk_query(store->disk, VF_QUERY_CONTENTS, file, seen).type;
    if (type == VF_ABSENT)
        return NULL;
    return load_config(store, folder, file);
}

/* A config runs commands, so we ignore one that another user left above the corpus, say in /tmp. */
static bool has_untrusted_config(const ConfigStore *store, const char *folder)
{
    g_autofree char *file = vf_path_join(folder, VF_CONFIG_NAME);
    struct stat config, corpus;
    if (lstat(file, &config) != 0 || stat(store->root, &corpus) != 0)
        return false;

    uid_t owner = config.st_uid;
    return owner != 0 && owner != geteuid() && owner != corpus.st_uid;
}

const VfConfig *vf_config_of_root(ConfigStore *store, VfGeneration *seen)
{
    const VfConfig *config = vf_config_in_folder(store, store->root, seen);

    g_autofree char *folder = g_strdup(store->root);
    while (!config && !g_str_equal(folder, "/")) {
        vf_path_go_up(folder);
        if (!has_untrusted_config(store, folder))
            config = vf_config_in_folder(store, folder, seen);
    }

    if (config)
        return config;
    return load_config(store, store->root, NULL);
}
