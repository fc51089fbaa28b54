/* Finding verdictfs in the mount table, which works without touching a mount that may be dead. */
#include "verdictfs/disk.h"

#include <string.h>
#include <sys/sysmacros.h>

enum {
    DEVICE_COLUMN = 2,
    PATH_COLUMN = 4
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
