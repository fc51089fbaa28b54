/* Finds the config files of a corpus, and parses each version of one once. */
#include "corpus.h"

#include <stdlib.h>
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
    char *stand_in, *stand_in_as_given; /* NULL without --config */
    GStrv assignments;
    GMutex lock;
    VfArena *arena;
    GHashTable *configs; /* hash of folder and text → VfConfig */
};

char *vf_overrides_file(const VfOverrides *overrides)
{
    /* The file itself may be a link that is changed later, so only its folder is resolved. */
    g_autofree char *folder = g_path_get_dirname(overrides->file);
    g_autofree char *name = g_path_get_basename(overrides->file);
    g_autofree char *real_folder = realpath(folder, NULL);
    if (!real_folder)
        return g_canonicalize_filename(overrides->file, NULL);
    return g_canonicalize_filename(name, real_folder);
}

ConfigStore *vf_config_store_new(VfDisk *disk, const char *root, const char *root_as_given,
                                 const VfOverrides *overrides)
{
    ConfigStore *store = g_new0(ConfigStore, 1);
    store->disk = disk;
    store->root = g_strdup(root);
    store->root_as_given = g_strdup(root_as_given);
    store->assignments = g_strdupv(overrides->assignments);
    if (overrides->file) {
        store->stand_in = vf_overrides_file(overrides);
        store->stand_in_as_given = g_strdup(overrides->file);
    }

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
    g_free(store->stand_in);
    g_free(store->stand_in_as_given);
    g_strfreev(store->assignments);
    g_free(store);
}

static char *name_for_messages(const ConfigStore *store, const char *file)
{
    if (!file)
        return g_strdup("the default config");
    if (g_strcmp0(file, store->stand_in) == 0)
        return g_strdup(store->stand_in_as_given);

    const char *inside = vf_path_below(file, store->root);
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
    const VfConfigSource source = {
        .folder = folder,
        .name = name,
        .text = text,
        .problem = error ? error->message : NULL,
        .assignments = store->assignments,
        .is_nested = !vf_path_below(store->root, folder),
    };
    config = vf_config_parse(store->arena, &source);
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

static const VfConfig *find_top_config(ConfigStore *store, VfGeneration *seen)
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

const VfConfig *vf_config_of_root(ConfigStore *store, VfGeneration *seen)
{
    const VfConfig *config = find_top_config(store, seen);
    if (!store->stand_in)
        return config;

    /* The query is for its watch. */
    vf_disk_query(store->disk, VF_QUERY_CONTENTS, store->stand_in, seen);
    return load_config(store, config->folder, store->stand_in);
}
