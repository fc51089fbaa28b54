#include "entries.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int compare_entries(const void *a, const void *b)
{
    return strcmp((*(Entry *const *)a)->name, (*(Entry *const *)b)->name);
}

GPtrArray *vf_read_entries(const char *folder)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return NULL;
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *found; (found = readdir(stream));) {
        if (*found->d_name == '.')
            continue;
        size_t size = strlen(found->d_name) + 1;
        Entry *entry = g_malloc(sizeof(Entry) + size);
        entry->type = found->d_type;
        memcpy(entry->name, found->d_name, size);
        g_ptr_array_add(entries, entry);
    }
    closedir(stream);
    g_ptr_array_sort(entries, compare_entries);
    return entries;
}

VfFileType vf_entry_type(const char *path, unsigned char type, const char **why)
{
    if (type == DT_REG)
        return VF_FILE;
    if (type == DT_DIR)
        return VF_FOLDER;
    struct stat info;
    bool is_there = lstat(path, &info) == 0, is_link = is_there && S_ISLNK(info.st_mode);
    if (is_link && vf_leads_into_mount(path)) {
        *why = "a link into a verdictfs mount";
        return VF_UNREADABLE;
    }
    if (!is_there || (is_link && stat(path, &info) != 0)) {
        *why = errno == ENOENT ? "a link that leads nowhere" : g_strerror(errno);
        return VF_UNREADABLE;
    }
    if (S_ISREG(info.st_mode) || S_ISDIR(info.st_mode))
        return S_ISREG(info.st_mode) ? VF_FILE : VF_FOLDER;
    *why = "not a regular file";
    return VF_SPECIAL;
}

/* True if the link leads to a folder that the way to it has already passed through, or one above.
 */
static bool leads_back(const char *link)
{
    g_autofree char *target = realpath(link, NULL);
    g_autofree char *way = g_strdup(link);
    for (char *slash; target && (slash = strrchr(way, '/'));) {
        *slash = '\0';
        g_autofree char *passed = realpath(*way ? way : "/", NULL);
        if (passed && vf_path_below(passed, target))
            return true;
    }
    return false;
}

const char *vf_why_not_to_enter(const char *folder)
{
    struct stat info, parent;
    if (lstat(folder, &info) == 0 && S_ISLNK(info.st_mode) && leads_back(folder))
        return "a link that leads back to a folder above it";
    if (stat(folder, &info) != 0)
        return errno == ENOTCONN ? "a dead mount" : g_strerror(errno);
    g_autofree char *above = g_path_get_dirname(folder);
    if (stat(above, &parent) == 0 && parent.st_dev != info.st_dev &&
        vf_is_verdictfs_device(info.st_dev))
        return "a verdictfs mount";
    if (access(folder, R_OK | X_OK) != 0)
        return g_strerror(errno);
    g_autofree char *tag = vf_path_join(folder, "CACHEDIR.TAG");
    return access(tag, F_OK) == 0 ? "a cache" : NULL;
}
