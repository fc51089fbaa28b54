#include "store.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define INDEX_SUFFIX ".idx"

char *vf_store_of(const char *cache_folder)
{
    g_autofree char *absolute = g_canonicalize_filename(cache_folder, NULL);
    return vf_path_join(absolute, "v1");
}

/* Backup tools pass over a folder that has this file. */
static void tag_as_cache(const char *folder)
{
    static const char TAG[] =
        "Signature: 8a477f597d28d172789f06886806bc55\n"
        "# This folder is a cache of verdictfs. See https://bford.info/cachedir/\n";

    VF_AUTO_FD int fd = vf_store_open(folder, "CACHEDIR.TAG", O_WRONLY | O_EXCL);
    if (fd >= 0)
        vf_write_all(fd, TAG, strlen(TAG));
}

bool vf_store_make(const char *store)
{
    if (access(store, F_OK) == 0)
        return true;

    g_autofree char *cache_folder = g_path_get_dirname(store);
    bool had_cache_folder = access(cache_folder, F_OK) == 0;
    if (g_mkdir_with_parents(store, 0700) != 0)
        return false;

    /* A folder that was there may hold the user's files too, so we tag only one that we made. */
    tag_as_cache(had_cache_folder ? store : cache_folder);
    return true;
}

int vf_store_open(const char *store, const char *name, int flags)
{
    g_autofree char *path = vf_path_join(store, name);
    int fd = open(path, flags | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0 && errno == EEXIST && !(flags & O_EXCL))
        return open(path, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);

    struct stat folder;
    if (fd >= 0 && stat(store, &folder) == 0)
        fchmod(fd, folder.st_mode & 0666);
    return fd;
}

GPtrArray *vf_store_indexes(const char *store)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(store, 0, NULL);
    if (!folder)
        return paths;

    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder))
        if (g_str_has_suffix(name, INDEX_SUFFIX))
            g_ptr_array_add(paths, vf_path_join(store, name));

    /* Each name starts with the time at which it was made. */
    g_ptr_array_sort(paths, vf_text_compare);
    return paths;
}

char *vf_pack_of(const char *index_path)
{
    int stem_length = (int)(strlen(index_path) - strlen(INDEX_SUFFIX));
    return g_strdup_printf("%.*s.pack", stem_length, index_path);
}

gint64 vf_file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}
