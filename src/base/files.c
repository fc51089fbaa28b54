#include "verdictfs/base.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void vf_close_fd(const int *fd)
{
    int saved = errno;
    if (*fd >= 0)
        close(*fd);
    errno = saved;
}

bool vf_read_all(int fd, GString *out, size_t limit)
{
    for (;;) {
        size_t start = out->len, room = out->allocated_len - start - 1;
        room = room ? room : MAX(start, 4096);
        g_string_set_size(out, start + room);
        ssize_t got = read(fd, out->str + start, room);
        g_string_truncate(out, start + MAX(got, 0));
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return false;
        if (out->len > limit) {
            errno = EFBIG;
            return false;
        }
    }
}

GString *vf_read_file(const char *path, size_t limit, GError **error)
{
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    VF_AUTO_FD int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat info;
    if (fd < 0 || fstat(fd, &info) != 0) {
        vf_fail_errno(error, "%s", path);
        return NULL;
    }
    if (!S_ISREG(info.st_mode) || (size_t)info.st_size > limit) {
        errno = S_ISREG(info.st_mode) ? EFBIG : EINVAL;
        if (errno == EFBIG)
            vf_fail(error, "%s: larger than the limit of %zu bytes", path, limit);
        else
            vf_fail(error, "%s: not a regular file", path);
        return NULL;
    }
    g_autoptr(GString) contents = g_string_sized_new(info.st_size + 1);
    if (!vf_read_all(fd, contents, limit)) {
        vf_fail_errno(error, "%s", path);
        return NULL;
    }
    return g_steal_pointer(&contents);
}

bool vf_write_all(int fd, const void *data, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t wrote = write(fd, (const char *)data + done, length - done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += MAX(wrote, 0);
    }
    return true;
}

bool vf_replace_file(const char *path, const void *data, size_t length, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_build_filename(folder, ".verdictfs-draft-XXXXXX", NULL);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return vf_fail_errno(error, "%s", folder);
    VF_AUTO_FD int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0)
        return vf_fail_errno(error, "%s", path);
    struct stat old;
    if (stat(path, &old) == 0)
        fchmod(fd, old.st_mode & 0777);
    if (vf_write_all(fd, data, length) && rename(draft, path) == 0)
        return true;
    vf_fail_errno(error, "%s", path);
    unlink(draft);
    return false;
}

static void remove_folder(int parent, const char *name);

static void empty_folder(int parent, const char *name)
{
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (g_str_equal(entry->d_name, ".") || g_str_equal(entry->d_name, ".."))
            continue;
        if (unlinkat(fd, entry->d_name, 0) != 0)
            remove_folder(fd, entry->d_name);
    }
    closedir(folder);
}

static void remove_folder(int parent, const char *name)
{
    if (unlinkat(parent, name, AT_REMOVEDIR) == 0 || errno == ENOENT || errno == ENOTDIR)
        return;
    /* Tools such as Go leave folders behind that are not writable. */
    fchmodat(parent, name, 0700, 0);
    empty_folder(parent, name);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void vf_empty_folder(const char *path)
{
    empty_folder(AT_FDCWD, path);
}

void vf_remove_tree(const char *path)
{
    remove_folder(AT_FDCWD, path);
}

char *vf_temp_folder_new(const char *prefix, GError **error)
{
    g_autofree char *template = g_strconcat(prefix, "-XXXXXX", NULL);
    g_autofree char *path = g_dir_make_tmp(template, error);
    if (!path)
        return NULL;

    char *resolved = realpath(path, NULL);
    return resolved ? resolved : g_canonicalize_filename(path, NULL);
}

void vf_temp_folder_clear(char **path)
{
    if (*path)
        vf_remove_tree(*path);
    g_clear_pointer(path, g_free);
}

const char *vf_path_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    if (length == 0)
        return *path == '/' ? NULL : path;
    if (strncmp(path, folder, length) != 0)
        return NULL;
    if (folder[length - 1] == '/' || path[length] == '\0')
        return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
}

char *vf_path_join(const char *folder, const char *name)
{
    bool needs_slash = *folder && *name && folder[strlen(folder) - 1] != '/';
    return g_strconcat(folder, needs_slash ? "/" : "", name, NULL);
}

void vf_path_go_up(char *absolute)
{
    char *slash = strrchr(absolute, '/');
    slash[slash == absolute] = '\0';
}

char *vf_path_relative(const char *path, const char *folder)
{
    g_autofree char *common = g_strdup(folder);
    GString *way = g_string_new(NULL);
    const char *rest;
    while (!(rest = vf_path_below(path, common))) {
        vf_path_go_up(common);
        g_string_append(way, way->len ? "/.." : "..");
    }
    if (way->len && *rest)
        g_string_append_c(way, '/');
    g_string_append(way, *rest || way->len ? rest : ".");
    return g_string_free(way, FALSE);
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
