/* The sides' temporary folders. They share one parent, locked while its owner lives, so that the
 * next process can sweep up after one that was killed. */
#include "runner.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PREFIX "verdictfs-scratch-"

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void sweep(const char *temporary)
{
    g_autoptr(GDir) stream = g_dir_open(temporary, 0, NULL);
    for (const char *name; stream && (name = g_dir_read_name(stream));) {
        if (!g_str_has_prefix(name, PREFIX))
            continue;
        g_autofree char *path = vf_path_join(temporary, name);
        VF_AUTO_FD int fd = open_folder(path);
        struct stat info;
        if (fd >= 0 && fstat(fd, &info) == 0 && info.st_uid == geteuid() &&
            flock(fd, LOCK_EX | LOCK_NB) == 0)
            vf_remove_tree(path);
    }
}

static bool make_parent(VfRunner *runner)
{
    g_autofree char *temporary = realpath(g_get_tmp_dir(), NULL);
    if (!temporary)
        return false;
    sweep(temporary);
    g_autofree char *path = vf_path_join(temporary, PREFIX "XXXXXX");
    if (!mkdtemp(path))
        return false;
    vf_close_fd(&runner->scratch_lock);
    runner->scratch_lock = open_folder(path);
    flock(runner->scratch_lock, LOCK_EX);
    g_free(runner->scratch);
    runner->scratch = g_steal_pointer(&path);
    return true;
}

static bool is_as_new(const char *folder)
{
    struct stat info;
    g_autoptr(GDir) stream = lstat(folder, &info) == 0 && info.st_mode == (S_IFDIR | 0700)
                                 ? g_dir_open(folder, 0, NULL)
                                 : NULL;
    return stream && !g_dir_read_name(stream);
}

char *vf_scratch_new(VfRunner *runner, GError **error)
{
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    while (runner->spare_scratch->len) {
        g_autofree char *spare =
            g_ptr_array_steal_index(runner->spare_scratch, runner->spare_scratch->len - 1);
        if (is_as_new(spare))
            return g_steal_pointer(&spare);
        vf_remove_tree(spare);
    }
    /* A cleaner of old files, or a sweep just before our lock, may have taken the parent away. */
    for (int attempt = 0; attempt < 3; attempt++) {
        if ((attempt || !runner->scratch) && !make_parent(runner))
            break;
        g_autofree char *path =
            g_strdup_printf("%s/%08x", runner->scratch, runner->scratch_count++);
        if (mkdir(path, 0700) == 0)
            return g_steal_pointer(&path);
    }
    vf_fail_errno(error, "can't make a temporary folder in %s", g_get_tmp_dir());
    return NULL;
}

/* Making and removing a folder can take as long as a small command does. */
void vf_scratch_give_back(VfRunner *runner, const char *folder)
{
    vf_empty_folder(folder);
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    g_ptr_array_add(runner->spare_scratch, g_strdup(folder));
}

void vf_scratch_remove_all(VfRunner *runner)
{
    g_ptr_array_unref(runner->spare_scratch);
    if (runner->scratch)
        vf_remove_tree(runner->scratch);
    vf_close_fd(&runner->scratch_lock);
    g_free(runner->scratch);
}
