#include "query.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Two edits within one tick of the file system's clock can leave the same times. */
    FINE_TICK_US = 20 * 1000,
    COARSE_TICK_US = 2100 * 1000,
    SMALL_FILE_SIZE = 1 << 14,
    /* Larger files are known by their size and times. */
    MAX_HASHED_FOR_STATUS = 16 << 20,
    MAX_HASHED_FOR_CONTENTS = 512 << 20,
    /* Part of every stamp, so that a stored state that was computed otherwise is never used. */
    STATE_VERSION = 2,
};

/* Vim's swap files and its test for write access; Emacs's locks and autosaves; backups. */
static const char *const EDITOR_FILES[] = {".*.sw[a-px]", ".sw[a-px]",   "4913",       ".#*", "#*#",
                                           "*~",          ".*.kate-swp", "*___jb_*___"};

static bool is_older_than_a_tick(const struct stat *status)
{
    gint64 changed_at = status->st_ctim.tv_sec * G_USEC_PER_SEC + status->st_ctim.tv_nsec / 1000;
    bool is_coarse = status->st_ctim.tv_nsec % 1000000 == 0;
    return g_get_real_time() - changed_at > (is_coarse ? COARSE_TICK_US : FINE_TICK_US);
}

static VfFileType type_of(mode_t mode)
{
    if (S_ISREG(mode))
        return VF_FILE;
    if (S_ISDIR(mode))
        return VF_FOLDER;
    if (S_ISLNK(mode))
        return VF_LINK;
    return VF_SPECIAL;
}

/* Whether the answer has more in it than a type and a mode. */
static bool reads_data(const Probe *probe)
{
    switch (probe->query) {
    case VF_QUERY_CONTENTS:
        return probe->info.type == VF_FILE || S_ISSOCK(probe->status.st_mode);
    case VF_QUERY_STATUS:
        return probe->info.type == VF_FILE;
    case VF_QUERY_LINK:
        return probe->info.type == VF_LINK;
    case VF_QUERY_LISTING:
        return probe->info.type == VF_FOLDER;
    default:
        return false;
    }
}

static VfHash stamp_of(const Probe *probe)
{
    const struct stat *status = &probe->status;
    const gint64 kind[] = {STATE_VERSION, probe->failure, probe->info.is_linked, status->st_mode};
    VfHash stamp = vf_hash(kind, sizeof kind);
    if (!reads_data(probe))
        return stamp;

    const gint64 version[] = {
        (gint64)status->st_dev,  (gint64)status->st_ino,  status->st_size,
        status->st_mtim.tv_sec,  status->st_mtim.tv_nsec, status->st_ctim.tv_sec,
        status->st_ctim.tv_nsec,
    };
    vf_hash_add(&stamp, version, sizeof version);
    return stamp;
}

Probe vf_probe_stat(VfQuery query, const char *path)
{
    Probe probe = {.query = query, .path = path};
    bool exists = lstat(path, &probe.status) == 0;
    if (exists && S_ISLNK(probe.status.st_mode) && query != VF_QUERY_LINK) {
        probe.info.is_linked = true;
        exists = stat(path, &probe.status) == 0;
    }

    if (exists) {
        probe.info.type = type_of(probe.status.st_mode);
        probe.is_stable = !reads_data(&probe) || is_older_than_a_tick(&probe.status);
    } else {
        probe.failure = errno;
        probe.status = (struct stat){0};
        probe.is_stable = probe.failure == ENOENT || probe.failure == ENOTDIR;
        probe.info.type = probe.is_stable ? VF_ABSENT : VF_UNREADABLE;
    }

    probe.info.stamp = stamp_of(&probe);
    return probe;
}

bool vf_probe_hashes_bytes(const Probe *probe)
{
    if (probe->info.type != VF_FILE)
        return false;
    if (probe->query == VF_QUERY_STATUS)
        return probe->status.st_size <= MAX_HASHED_FOR_STATUS;
    return probe->query == VF_QUERY_CONTENTS && probe->status.st_size <= MAX_HASHED_FOR_CONTENTS;
}

static bool hash_file(const Probe *probe, bool flush, VfHash *hash)
{
    VF_AUTO_FD int fd = open(probe->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 && errno == EACCES) {
        /* Such a file can still be run, or measured. */
        *hash = probe->info.stamp;
        return true;
    }
    if (fd < 0)
        return false;

    /* The kernel updates a mapped file's times only at the first write to a clean page. */
    if (flush)
        sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);

    off_t size = probe->status.st_size;
    char block[SMALL_FILE_SIZE];
    if (size < SMALL_FILE_SIZE && pread(fd, block, sizeof block, 0) == size) {
        *hash = vf_hash(block, size);
        return true;
    }
    return vf_hash_fd(fd, hash);
}

static bool hash_link(const char *path, VfHash *hash)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    *hash = vf_hash(target, MAX(length, 0));
    return length >= 0;
}

static bool is_editor_file(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(EDITOR_FILES); i++)
        if (fnmatch(EDITOR_FILES[i], name, 0) == 0)
            return true;
    return false;
}

/* Sums the names' hashes, as the order of a listing differs between copies of a folder. */
static bool hash_listing(const char *path, VfHash *hash)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;

    guint64 sum[2] = {0};
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (is_editor_file(entry->d_name))
            continue;

        VfHash name = vf_hash(entry->d_name, strlen(entry->d_name));
        vf_hash_add(&name, &entry->d_type, sizeof entry->d_type);
        guint64 halves[2];
        memcpy(halves, name.bytes, sizeof halves);
        sum[0] += halves[0];
        sum[1] += halves[1];
    }
    closedir(folder);

    *hash = vf_hash(sum, sizeof sum);
    return true;
}

static bool hash_data(const Probe *probe, bool flush, VfHash *hash)
{
    if (probe->query == VF_QUERY_LINK)
        return hash_link(probe->path, hash);
    if (probe->query == VF_QUERY_LISTING)
        return hash_listing(probe->path, hash);
    if (vf_probe_hashes_bytes(probe))
        return hash_file(probe, flush, hash);

    /* A large file, or a socket, whose stamp tells one server from the next. */
    *hash = probe->info.stamp;
    return true;
}

void vf_probe_read(Probe *probe, bool flush)
{
    VfHash state = {0};
    if (reads_data(probe) && !hash_data(probe, flush, &state)) {
        probe->failure = errno;
        probe->info.type = VF_UNREADABLE;
        probe->is_stable = false;
    }

    /* The path may have led to another file by the time that it was read. */
    if (reads_data(probe) && probe->is_stable) {
        Probe again = vf_probe_stat(probe->query, probe->path);
        probe->is_stable = vf_hash_equal(probe->info.stamp, again.info.stamp);
    }

    const guint32 kind[] = {probe->status.st_mode, probe->failure};
    vf_hash_add(&state, kind, sizeof kind);
    probe->info.state = state;
}

static int access_failure(const char *path, int mode)
{
    return access(path, mode) == 0 ? 0 : errno;
}

VfFileInfo vf_query_writable(const char *path, mode_t umask)
{
    Probe probe = vf_probe_stat(VF_QUERY_LINK, path);
    g_autofree char *folder = g_path_get_dirname(path);
    int folder_failure = access_failure(folder, W_OK | X_OK);
    bool has_other_names = probe.info.type == VF_FILE && probe.status.st_nlink > 1;
    bool is_like_new = probe.status.st_mode == (S_IFREG | (0666 & ~umask)) && !has_other_names;
    if (!folder_failure && (probe.failure == ENOENT || is_like_new))
        return (VfFileInfo){.type = VF_ABSENT};

    vf_probe_read(&probe, /*flush=*/false);
    VfFileInfo info = probe.info;
    vf_hash_add(&info.state, &folder_failure, sizeof folder_failure);

    /* A write shows under the file's other names too, and we can't tell which those are. */
    if (has_other_names) {
        const guint64 inode[] = {probe.status.st_ino, probe.status.st_nlink};
        vf_hash_add(&info.state, inode, sizeof inode);
    }
    if (info.type == VF_ABSENT)
        info.type = VF_UNREADABLE;
    info.stamp = info.state;
    return info;
}
