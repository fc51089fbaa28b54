/* Decides what each path of the corpus is. */
#include "entries.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CONFIG_LIMIT = 16 << 20
};

typedef struct {
    VfFixture *place;
    VfGeneration seen;
} KnownFolder;

/* `lock` guards the arena and both tables. */
struct VfSuite {
    VfDisk *disk;
    char *root, *root_as_given;
    GMutex lock;
    VfArena *arena;
    GHashTable *configs; /* hash of folder and text → VfConfig */
    GHashTable *folders; /* path → KnownFolder */
};

/* `file` is NULL for the defaults. The same text gives the same object. */
static const VfConfig *load_config(VfSuite *suite, const char *folder, const char *file)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = file ? vf_read_file(file, CONFIG_LIMIT, &error) : NULL;
    VfHash key = text ? vf_hash(text->str, text->len) : (VfHash){0};
    vf_hash_add_string(&key, folder);
    vf_hash_add_string(&key, error ? error->message : "");
    VF_LOCK_TO_END_OF_BLOCK(&suite->lock);
    VfConfig *config = g_hash_table_lookup(suite->configs, &key);
    if (config)
        return config;
    const char *inside = file ? vf_path_below(file, suite->root) : NULL;
    g_autofree char *name = inside ? vf_path_join(suite->root_as_given, inside) : g_strdup(file);
    config = vf_config_parse(suite->arena, folder, name, text);
    if (error)
        config->problem = vf_arena_strdup(suite->arena, error->message);
    g_hash_table_insert(suite->configs, g_memdup2(&key, sizeof key), config);
    return config;
}

static const VfConfig *config_in(VfSuite *suite, const char *folder, VfGeneration *seen)
{
    g_autofree char *file = vf_path_join(folder, VF_CONFIG_NAME);
    if (vf_disk_query(suite->disk, VF_QUERY_CONTENTS, file, seen).type == VF_ABSENT)
        return NULL;
    return load_config(suite, folder, file);
}

/* A config runs commands, so one that a stranger left above the corpus, say in /tmp, is ignored. */
static bool is_strangers(const VfSuite *suite, const char *folder)
{
    g_autofree char *file = vf_path_join(folder, VF_CONFIG_NAME);
    struct stat config, corpus;
    return lstat(file, &config) == 0 && stat(suite->root, &corpus) == 0 && config.st_uid != 0 &&
           config.st_uid != geteuid() && config.st_uid != corpus.st_uid;
}

static const VfConfig *root_config(VfSuite *suite, VfGeneration *seen)
{
    const VfConfig *config = config_in(suite, suite->root, seen);
    g_autofree char *folder = g_strdup(suite->root);
    while (!config && folder[1]) {
        vf_path_go_up(folder);
        if (!is_strangers(suite, folder))
            config = config_in(suite, folder, seen);
    }
    return config ? config : load_config(suite, suite->root, NULL);
}

static char *find_entry(VfSuite *suite, const VfConfig *config, const char *source,
                        VfGeneration *seen)
{
    for (guint i = 0; i < config->entries.len; i++) {
        g_autofree char *file = vf_path_join(source, config->entries.at[i]);
        if (vf_disk_query(suite->disk, VF_QUERY_CONTENTS, file, seen).type == VF_FILE)
            return g_strdup(vf_path_below(file, config->folder));
    }
    return NULL;
}

static VfFixture *folder_place(VfSuite *suite, const VfFixture *parent, const char *name,
                               VfGeneration *seen, const char **why)
{
    g_autofree char *source = vf_path_join(parent->source, name);
    if ((*why = vf_why_not_to_enter(source)))
        return NULL;
    g_autofree char *path = vf_path_join(parent->path, name);
    const VfConfig *own = config_in(suite, source, seen);
    const VfConfig *config = own ? own : parent->config;
    g_autofree char *entry = find_entry(suite, config, source, seen);
    return vf_place_new(path, source, config, entry, true);
}

static bool names_fixture(const VfConfig *config, const char *source)
{
    const char *path = vf_path_below(source, config->folder), *name = strrchr(source, '/') + 1;
    return vf_fits_files(config, path) && !g_str_equal(name, VF_CONFIG_NAME) &&
           !g_str_equal(name, VF_KNOWN_NAME) && !vf_is_snapshot(config, path);
}

/* Returns NULL for what is neither folder nor fixture, and sets `why` if it might have been one. */
static VfFixture *child_place(VfSuite *suite, const VfFixture *parent, const char *name,
                              unsigned char hint, VfGeneration *seen, const char **why)
{
    g_autofree char *source = vf_path_join(parent->source, name);
    VfFileType type = vf_entry_type(source, hint, why);
    if (type == VF_FOLDER)
        return folder_place(suite, parent, name, seen, why);
    bool is_named = names_fixture(parent->config, source);
    if (type == VF_SPECIAL && !is_named)
        *why = NULL;
    if (type != VF_FILE || !is_named)
        return NULL;
    g_autofree char *path = vf_path_join(parent->path, name);
    const VfConfig *config = parent->config;
    return vf_place_new(path, source, config, vf_path_below(source, config->folder), false);
}

static VfFixture *recall_folder(VfSuite *suite, const char *path, VfGeneration *seen)
{
    VF_LOCK_TO_END_OF_BLOCK(&suite->lock);
    const KnownFolder *known = g_hash_table_lookup(suite->folders, path);
    if (!known || !vf_disk_unchanged(suite->disk, known->seen))
        return NULL;
    seen->watched &= known->seen.watched;
    return vf_fixture_ref(known->place);
}

static void remember_folder(VfSuite *suite, const VfFixture *place, VfGeneration seen)
{
    KnownFolder known = {vf_fixture_ref(place), seen};
    VF_LOCK_TO_END_OF_BLOCK(&suite->lock);
    g_hash_table_replace(suite->folders, (char *)place->path, g_memdup2(&known, sizeof known));
}

static VfFixture *find(VfSuite *suite, const char *path, VfGeneration *seen);

static VfFixture *find_afresh(VfSuite *suite, const char *path, VfGeneration *seen)
{
    if (!*path)
        return vf_place_new("", suite->root, root_config(suite, seen), NULL, true);
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *why = NULL;
    g_autofree char *above = g_strndup(path, slash ? slash - path : 0);
    g_autoptr(VfFixture) parent = find(suite, above, seen);
    if (!parent || parent->entry || !*name || *name == '.')
        return NULL;
    if (!parent->forked_entry)
        return child_place(suite, parent, name, DT_UNKNOWN, seen, &why);
    for (guint i = 0; i < parent->config->variants.len; i++)
        if (g_str_equal(name, parent->config->variants.at[i]))
            return vf_place_variant(parent, parent->config->variants.at[i]);
    return NULL;
}

/* A folder is remembered under the guard of its config's watch, which covers the way there. A file
 * costs one stat each time, which is less than a watch on each of thousands would. */
static VfFixture *find(VfSuite *suite, const char *path, VfGeneration *seen)
{
    VfFixture *place = recall_folder(suite, path, seen);
    if (place)
        return place;
    place = find_afresh(suite, path, seen);
    if (place && place->is_folder && g_file_test(place->source, G_FILE_TEST_IS_DIR))
        remember_folder(suite, place, *seen);
    return place;
}

VfFixture *vf_suite_find(VfSuite *suite, const char *path)
{
    VfGeneration seen = vf_disk_begin(suite->disk);
    return find(suite, path, &seen);
}

static void leave_out(VfListing *listing, const char *folder, const char *name, const char *why)
{
    g_autofree char *path = vf_path_join(folder, name);
    g_ptr_array_add(listing->left_out, g_strconcat(*path ? path : ".", ": ", why, NULL));
}

static void count_config(VfListing *listing, const VfConfig *config)
{
    if (!g_ptr_array_find(listing->configs, config, NULL))
        g_ptr_array_add(listing->configs, (void *)config);
}

static void add_children(VfSuite *suite, const VfFixture *folder, VfListing *listing, bool descend)
{
    count_config(listing, folder->config);
    for (guint i = 0; folder->forked_entry && i < folder->config->variants.len; i++)
        g_ptr_array_add(listing->places, vf_place_variant(folder, folder->config->variants.at[i]));
    g_autoptr(GPtrArray) entries = folder->forked_entry ? NULL : vf_read_entries(folder->source);
    if (!entries && !folder->forked_entry)
        leave_out(listing, folder->path, "", g_strerror(errno));
    for (guint i = 0; entries && i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        const char *why = NULL;
        g_autoptr(VfFixture) child =
            child_place(suite, folder, entry->name, entry->type, NULL, &why);
        if (child && descend)
            vf_suite_walk(suite, child, listing);
        else if (child)
            g_ptr_array_add(listing->places, g_steal_pointer(&child));
        else if (why)
            leave_out(listing, folder->path, entry->name, why);
    }
}

void vf_suite_list(VfSuite *suite, const VfFixture *folder, VfListing *listing)
{
    add_children(suite, folder, listing, false);
}

void vf_suite_walk(VfSuite *suite, const VfFixture *place, VfListing *listing)
{
    if (!place->entry) {
        add_children(suite, place, listing, true);
        return;
    }
    count_config(listing, place->config);
    g_ptr_array_add(listing->places, vf_fixture_ref(place));
}

VfListing *vf_listing_new(void)
{
    VfListing *listing = g_new0(VfListing, 1);
    listing->places = g_ptr_array_new_with_free_func((GDestroyNotify)vf_fixture_unref);
    listing->left_out = g_ptr_array_new_with_free_func(g_free);
    listing->configs = g_ptr_array_new();
    return listing;
}

void vf_listing_free(VfListing *listing)
{
    g_ptr_array_unref(listing->places);
    g_ptr_array_unref(listing->left_out);
    g_ptr_array_unref(listing->configs);
    g_free(listing);
}

static void forget_folder(void *known)
{
    vf_fixture_unref(((KnownFolder *)known)->place);
    g_free(known);
}

VfSuite *vf_suite_open(const char *corpus, VfDisk *disk, GError **error)
{
    g_autofree char *root = realpath(corpus, NULL);
    VF_AUTO_FD int fd = root ? open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (fd < 0) {
        vf_fail_errno(error, "%s", corpus);
        return NULL;
    }
    VfSuite *suite = g_new0(VfSuite, 1);
    suite->disk = disk;
    suite->root = g_steal_pointer(&root);
    suite->root_as_given = g_strdup(corpus);
    suite->arena = vf_arena_new();
    suite->configs = g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, g_free, NULL);
    suite->folders = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, forget_folder);
    return suite;
}

void vf_suite_free(VfSuite *suite)
{
    g_hash_table_unref(suite->folders);
    g_hash_table_unref(suite->configs);
    vf_arena_free(suite->arena);
    g_free(suite->root);
    g_free(suite->root_as_given);
    g_free(suite);
}

const char *vf_suite_root(const VfSuite *suite)
{
    return suite->root;
}
