#include "entries.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int compare_entries(const void *first, const void *second)
{
    const Entry *a = *(Entry *const *)first;
    const Entry *b = *(Entry *const *)second;
    return strcmp(a->name, b->name);
}

static Entry *new_entry(const struct dirent *found)
{
    size_t name_size = strlen(found->d_name) + 1;
    Entry *entry = g_malloc(sizeof(Entry) + name_size);
    entry->type = found->d_type;
    memcpy(entry->name, found->d_name, name_size);
    return entry;
}

GPtrArray *vf_read_entries(const char *folder)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return NULL;

    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *found = readdir(stream); found; found = readdir(stream))
        if (*found->d_name != '.')
            g_ptr_array_add(entries, new_entry(found));
    closedir(stream);

    g_ptr_array_sort(entries, compare_entries);
    return entries;
}

/* As stat, but never follows a link into a mount. Returns NULL, or why it failed. */
static const char *stat_safely(const char *path, struct stat *info)
{
    int result = lstat(path, info);
    if (result == 0 && S_ISLNK(info->st_mode)) {
        if (vf_leads_into_mount(path))
            return "a link into a verdictfs mount";
        result = stat(path, info);
    }

    if (result == 0)
        return NULL;
    return errno == ENOENT ? "a link that leads nowhere" : g_strerror(errno);
}

VfFileType vf_entry_type(const char *path, unsigned char type, const char **why)
{
    if (type == DT_REG)
        return VF_FILE;
    if (type == DT_DIR)
        return VF_FOLDER;

    struct stat info;
    const char *failure = stat_safely(path, &info);
    if (failure) {
        *why = failure;
        return VF_UNREADABLE;
    }

    if (S_ISREG(info.st_mode))
        return VF_FILE;
    if (S_ISDIR(info.st_mode))
        return VF_FOLDER;
    *why = "not a regular file";
    return VF_SPECIAL;
}

/* Whether the link's target holds one of the folders on the way to the link, so that a walk which
 * followed it would never end. */
static bool makes_cycle(const char *link)
{
    g_autofree char *target = realpath(link, NULL);
    if (!target)
        return false;

    g_autofree char *ancestor = g_strdup(link);
    for (char *slash = strrchr(ancestor, '/'); slash; slash = strrchr(ancestor, '/')) {
        *slash = '\0';
        g_autofree char *real = realpath(*ancestor ? ancestor : "/", NULL);
        if (real && vf_path_below(real, target))
            return true;
    }
    return false;
}

static bool is_verdictfs_mountpoint(const char *folder, dev_t device)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    struct stat info;
    if (stat(parent, &info) != 0)
        return false;
    return info.st_dev != device && vf_is_verdictfs_device(device);
}

/* Build tools, such as cargo, mark their caches with this file. */
static bool is_cache(const char *folder)
{
    g_autofree char *tag = vf_path_join(folder, "CACHEDIR.TAG");
    return access(tag, F_OK) == 0;
}

const char *vf_why_not_to_enter(const char *folder)
{
    if (g_file_test(folder, G_FILE_TEST_IS_SYMLINK) && makes_cycle(folder))
        return "a link that leads back to a folder above it";

    struct stat info;
    if (stat(folder, &info) != 0)
        return errno == ENOTCONN ? "a dead mount" : g_strerror(errno);
    if (is_verdictfs_mountpoint(folder, info.st_dev))
        return "a verdictfs mount";
    if (access(folder, R_OK | X_OK) != 0)
        return g_strerror(errno);
    if (is_cache(folder))
        return "a cache";
    return NULL;
}
