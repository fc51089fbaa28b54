/* Finding verdictfs in the mount table, which works without touching a mount that may be dead. */
#include "verdictfs/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum {
    DEVICE_COLUMN = 2,
    PATH_COLUMN = 4,
    MOST_LINKS = 40
};

static bool is_listed(int column, const char *wanted)
{
    g_autofree char *table = NULL;
    if (!g_file_get_contents("/proc/self/mountinfo", &table, NULL, NULL))
        return false;
    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!strstr(*line, " - fuse.verdictfs "))
            continue;
        g_auto(GStrv) columns = g_strsplit(*line, " ", -1);
        /* Spaces and the like are spelled in octal. */
        g_autofree char *value = g_strcompress(columns[column]);
        if (g_str_equal(value, wanted))
            return true;
    }
    return false;
}

bool vf_is_verdictfs_device(dev_t device)
{
    g_autofree char *name = g_strdup_printf("%u:%u", major(device), minor(device));
    return is_listed(DEVICE_COLUMN, name);
}

bool vf_is_verdictfs_mount(const char *path)
{
    return is_listed(PATH_COLUMN, path);
}

static bool may_cross_mounts(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    VF_AUTO_FD int start = open(folder, O_PATH | O_CLOEXEC);
    struct open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_XDEV};
    VF_AUTO_FD int end = (int)syscall(SYS_openat2, start, strrchr(path, '/') + 1, &how, sizeof how);
    return end < 0 && errno != ENOENT && errno != ELOOP;
}

bool vf_leads_into_mount(const char *path)
{
    if (!may_cross_mounts(path))
        return false;
    g_autoptr(GString) rest = g_string_new(path);
    g_autofree char *reached = g_strdup("/");
    for (int links = 0; rest->len && links < MOST_LINKS;) {
        g_autofree char *name = g_strndup(rest->str, strcspn(rest->str, "/"));
        g_string_erase(rest, 0, MIN(strlen(name) + 1, rest->len));
        g_autofree char *next = g_canonicalize_filename(name, reached);
        if (vf_is_verdictfs_mount(next))
            return true;
        g_autofree char *target = g_file_read_link(next, NULL);
        if (target) {
            links++;
            g_string_prepend(g_string_prepend_c(rest, '/'), target);
        }
        if (!target || *target == '/') {
            g_free(reached);
            reached = g_strdup(target ? "/" : next);
        }
    }
    return false;
}
