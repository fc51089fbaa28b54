/* Finding verdictfs in the mount table, which works without touching a mount that may be dead. */
#include "verdictfs/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* A line of the table reads "61 25 0:52 / /mnt ro - fuse.verdictfs /corpus ro". */
enum {
    DEVICE_COLUMN = 2,
    PATH_COLUMN = 4,
};

enum {
    MAX_LINKS = 40
};

static bool has_verdictfs_mount_with(int column, const char *wanted)
{
    g_autofree char *table = NULL;
    if (!g_file_get_contents("/proc/self/mountinfo", &table, NULL, NULL))
        return false;

    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!strstr(*line, " - fuse.verdictfs "))
            continue;

        /* Spaces and the like are spelled in octal. */
        g_auto(GStrv) columns = g_strsplit(*line, " ", -1);
        g_autofree char *value = g_strcompress(columns[column]);
        if (g_str_equal(value, wanted))
            return true;
    }
    return false;
}

bool vf_is_verdictfs_device(dev_t device)
{
    g_autofree char *name = g_strdup_printf("%u:%u", major(device), minor(device));
    return has_verdictfs_mount_with(DEVICE_COLUMN, name);
}

bool vf_is_verdictfs_mount(const char *path)
{
    return has_verdictfs_mount_with(PATH_COLUMN, path);
}

/* A quick test that clears most paths: the kernel refuses to leave the folder's file system. */
static bool may_cross_mounts(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const char *name = strrchr(path, '/') + 1;
    struct open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_XDEV};

    VF_AUTO_FD int folder_fd = open(folder, O_PATH | O_CLOEXEC);
    VF_AUTO_FD int fd = (int)syscall(SYS_openat2, folder_fd, name, &how, sizeof how);
    return fd < 0 && errno != ENOENT && errno != ELOOP;
}

bool vf_leads_into_mount(const char *path)
{
    if (!may_cross_mounts(path))
        return false;

    /* We follow the path ourselves, and check each step before we touch it. */
    g_autoptr(GString) reached = g_string_new("/");
    g_autoptr(GString) rest = g_string_new(path);
    int links = 0;
    while (rest->len > 0 && links < MAX_LINKS) {
        g_autofree char *name = g_strndup(rest->str, strcspn(rest->str, "/"));
        g_string_erase(rest, 0, (gssize)MIN(strlen(name) + 1, rest->len));
        g_autofree char *next = g_canonicalize_filename(name, reached->str);
        if (vf_is_verdictfs_mount(next))
            return true;

        g_autofree char *target = g_file_read_link(next, NULL);
        if (!target) {
            g_string_assign(reached, next);
            continue;
        }

        links++;
        g_string_prepend_c(rest, '/');
        g_string_prepend(rest, target);
        if (*target == '/')
            g_string_assign(reached, "/");
    }
    return false;
}
