#include "verdictfs/base.h"

#include <errno.h>
#include <string.h>

const char *vf_path_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    if (length == 0)
        return *path == '/' ? NULL : path;
    if (strncmp(path, folder, length) != 0)
        return NULL;

    const char *rest = path + length;
    if (folder[length - 1] == '/' || *rest == '\0')
        return rest;
    /* Without a slash here, the folder is only the start of another name. */
    return *rest == '/' ? rest + 1 : NULL;
}

char *vf_path_join(const char *folder, const char *name)
{
    bool needs_slash = *folder && *name && folder[strlen(folder) - 1] != '/';
    return g_strconcat(folder, needs_slash ? "/" : "", name, NULL);
}

char *vf_path_from(const char *folder, const char *path)
{
    if (g_path_is_absolute(path))
        return g_strdup(path);
    return vf_path_join(folder, path);
}

void vf_path_go_up(char *absolute)
{
    char *slash = strrchr(absolute, '/');
    if (slash == absolute)
        slash[1] = '\0';
    else
        slash[0] = '\0';
}

static void append_name(GString *path, const char *name)
{
    if (path->len > 0)
        g_string_append_c(path, '/');
    g_string_append(path, name);
}

char *vf_path_relative(const char *path, const char *folder)
{
    GString *relative = g_string_new(NULL);
    g_autofree char *ancestor = g_strdup(folder);
    while (!vf_path_below(path, ancestor)) {
        vf_path_go_up(ancestor);
        append_name(relative, "..");
    }

    const char *rest = vf_path_below(path, ancestor);
    if (*rest)
        append_name(relative, rest);
    if (relative->len == 0)
        append_name(relative, ".");
    return g_string_free(relative, FALSE);
}

char *vf_user_cache_folder(void)
{
    /* g_get_user_cache_dir takes a relative path too, which the XDG specification calls invalid. */
    const char *cache_home = g_getenv("XDG_CACHE_HOME");
    if (cache_home && g_path_is_absolute(cache_home))
        return g_build_filename(cache_home, "verdictfs", NULL);
    return g_build_filename(g_get_home_dir(), ".cache", "verdictfs", NULL);
}

char *vf_own_folder(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    return g_path_get_dirname(program ? program : program_invocation_name);
}
