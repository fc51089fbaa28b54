/* The sides' temporary folders. They share one parent, which is locked while its owner lives, so
 * that the next process can remove what a killed one has left. */
#include "runner.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_ATTEMPTS = 3
};

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_if_abandoned(const char *parent)
{
    VF_AUTO_FD int fd = open_folder(parent);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || status.st_uid != geteuid())
        return;

    bool has_no_owner = flock(fd, LOCK_EX | LOCK_NB) == 0;
    if (has_no_owner)
        vf_remove_tree(parent);
}

static void remove_abandoned_parents(const char *system_tmp)
{
    g_autoptr(GDir) folder = g_dir_open(system_tmp, 0, NULL);
    if (!folder)
        return;

    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        if (!g_str_has_prefix(name, VF_SCRATCH_PREFIX))
            continue;
        g_autofree char *path = vf_path_join(system_tmp, name);
        remove_if_abandoned(path);
    }
}

static bool make_parent(VfRunner *runner)
{
    /* Free of links, since the trace compares it with real paths. */
    g_autofree char *system_tmp = realpath(g_get_tmp_dir(), NULL);
    if (!system_tmp)
        return false;
    remove_abandoned_parents(system_tmp);

    g_autofree char *path = vf_path_join(system_tmp, VF_SCRATCH_PREFIX "XXXXXX");
    if (!mkdtemp(path))
        return false;

    vf_close_fd(&runner->scratch_lock);
    runner->scratch_lock = open_folder(path);
    flock(runner->scratch_lock, LOCK_EX);
    g_free(runner->scratch_parent);
    runner->scratch_parent = g_steal_pointer(&path);
    return true;
}

static bool is_like_new(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || status.st_mode != (S_IFDIR | 0700))
        return false;

    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    return folder && !g_dir_read_name(folder);
}

static char *take_spare(VfRunner *runner)
{
    GPtrArray *spares = runner->spare_scratch;
    while (spares->len > 0) {
        g_autofree char *spare = g_ptr_array_steal_index(spares, spares->len - 1);
        if (is_like_new(spare))
            return g_steal_pointer(&spare);
        vf_remove_tree(spare);
    }
    return NULL;
}

char *vf_scratch_new(VfRunner *runner, GError **error)
{
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    char *spare = take_spare(runner);
    if (spare)
        return spare;

    /* A cleaner of old files, or another process just before our lock, may remove the parent. */
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        bool needs_parent = attempt > 0 || !runner->scratch_parent;
        if (needs_parent && !make_parent(runner))
            break;

        g_autofree char *path =
            g_strdup_printf("%s/%08x", runner->scratch_parent, runner->scratch_count);
        runner->scratch_count++;
        if (mkdir(path, 0700) == 0)
            return g_steal_pointer(&path);
    }

    vf_fail_errno(error, "can't make a temporary folder in %s", g_get_tmp_dir());
    return NULL;
}

/* It is used again, since making and removing a folder can take as long as a small command does. */
void vf_scratch_give_back(VfRunner *runner, const char *folder)
{
    vf_empty_folder(folder);
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    g_ptr_array_add(runner->spare_scratch, g_strdup(folder));
}

void vf_scratch_remove_all(VfRunner *runner)
{
    g_ptr_array_unref(runner->spare_scratch);
    if (runner->scratch_parent)
        vf_remove_tree(runner->scratch_parent);
    vf_close_fd(&runner->scratch_lock);
    g_free(runner->scratch_parent);
}
