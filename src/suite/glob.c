#include "verdictfs/suite.h"

#include <fnmatch.h>
#include <string.h>

static bool covers(char **globs, char **names)
{
    if (!*globs || !**globs)
        return true;
    if (g_str_equal(*globs, "**"))
        return covers(globs + 1, names) || (*names && covers(globs, names + 1));
    /* A name such as `a[1].rs` is also its own glob. */
    return *names && (g_str_equal(*globs, *names) || fnmatch(*globs, *names, 0) == 0) &&
           covers(globs + 1, names + 1);
}

bool vf_glob_covers(const char *glob, const char *path)
{
    const char *slash = strchr(glob, '/');
    bool is_anchored = slash && slash[1];
    glob += g_str_has_prefix(glob, "./") ? 2 : *glob == '/';
    g_autofree char *whole = g_strconcat(is_anchored ? "" : "**/", glob, NULL);
    g_auto(GStrv) globs = g_strsplit(whole, "/", -1);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    return covers(globs, names);
}

int vf_compare_paths(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return (*a == '/' ? 1 : 2 * (guchar)*a) - (*b == '/' ? 1 : 2 * (guchar)*b);
}

bool vf_fits_files(const VfConfig *config, const char *path)
{
    const char *slash = strrchr(path, '/');
    for (guint i = 0; i < config->files.len; i++) {
        const char *glob = config->files.at[i];
        if (strchr(glob, '/') ? vf_glob_covers(glob, path)
                              : fnmatch(glob, slash ? slash + 1 : path, 0) == 0)
            return true;
    }
    return false;
}
