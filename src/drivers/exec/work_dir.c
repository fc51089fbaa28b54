#include "work_dir.h"

#include <sys/stat.h>

char *vf_work_dir_path(const char *scratch)
{
    return vf_path_join(scratch, "world");
}

static bool make_folder(const char *path, GError **error)
{
    if (mkdir(path, 0755) != 0)
        return vf_fail_errno(error, "%s", path);
    return true;
}

/* Of the permissions, only whether the file is executable is kept. */
static bool copy_file(const char *from, const char *to, mode_t mode, GError **error)
{
    g_autoptr(GString) bytes = vf_read_file(from, VF_MAX_WRITTEN, error);
    if (!bytes)
        return false;

    int permissions = (mode & S_IXUSR) ? 0755 : 0644;
    return g_file_set_contents_full(to, bytes->str, bytes->len, G_FILE_SET_CONTENTS_NONE,
                                    permissions, error);
}

static bool copy_folder(const char *from, const char *to, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(from, 0, error);
    if (!folder)
        return false;
    if (!make_folder(to, error))
        return false;

    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        g_autofree char *source = vf_path_join(from, name);
        g_autofree char *target = vf_path_join(to, name);
        if (!vf_copy_tree(source, target, error))
            return false;
    }
    return true;
}

bool vf_copy_tree(const char *from, const char *to, GError **error)
{
    struct stat status;
    if (stat(from, &status) != 0)
        return vf_fail_errno(error, "%s", from);

    if (S_ISDIR(status.st_mode))
        return copy_folder(from, to, error);
    return copy_file(from, to, status.st_mode, error);
}

bool vf_work_dir_create(const char *path, const char *fixture, GError **error)
{
    vf_remove_tree(path);

    g_autofree char *initial_files = g_strconcat(fixture, VF_WORLD_SUFFIX, NULL);
    if (g_file_test(initial_files, G_FILE_TEST_IS_DIR))
        return vf_copy_tree(initial_files, path, error);
    return make_folder(path, error);
}

VfScratch vf_driver_scratch(const char *path)
{
    return (VfScratch){.path = path, .spelling = "$SCRATCH"};
}
