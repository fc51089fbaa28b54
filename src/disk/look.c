#include "look.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Two edits within one tick of the file system's clock can leave the same times. */
enum {
    FINE_TICK_US = 20 * 1000,
    COARSE_TICK_US = 2100 * 1000,
    SMALL_FILE = 1 << 14
};

static bool is_settled(const struct stat *info)
{
    gint64 changed = info->st_ctim.tv_sec * G_USEC_PER_SEC + info->st_ctim.tv_nsec / 1000;
    bool is_coarse = info->st_ctim.tv_nsec % 1000000 == 0;
    return g_get_real_time() - changed > (is_coarse ? COARSE_TICK_US : FINE_TICK_US);
}

static VfFileType type_of(mode_t mode)
{
    if (S_ISREG(mode))
        return VF_FILE;
    if (S_ISDIR(mode))
        return VF_FOLDER;
    return S_ISLNK(mode) ? VF_LINK : VF_SPECIAL;
}

static bool times_matter(VfAsk ask, VfFileType type)
{
    static const VfFileType READ_BY[] = {VF_FILE, VF_LINK, VF_FOLDER};
    return READ_BY[ask] == type;
}

Sight vf_look_glance(VfAsk ask, const char *path)
{
    Sight sight = {.settled = true};
    struct stat info;
    gint64 stamp[9] = {0};
    sight.exists = lstat(path, &info) == 0;
    sight.look.is_linked = sight.exists && S_ISLNK(info.st_mode) && ask != VF_ASK_LINK;
    if (sight.look.is_linked)
        sight.exists = stat(path, &info) == 0;
    if (sight.exists) {
        sight.look.type = type_of(info.st_mode);
    } else if (errno != ENOENT && errno != ENOTDIR) {
        sight.look.type = VF_UNREADABLE;
        sight.settled = false;
    }
    if (sight.exists && times_matter(ask, sight.look.type)) {
        const gint64 fields[] = {(gint64)info.st_dev, (gint64)info.st_ino, info.st_mode,
                                 info.st_size,        info.st_mtim.tv_sec, info.st_mtim.tv_nsec,
                                 info.st_ctim.tv_sec, info.st_ctim.tv_nsec};
        memcpy(stamp + 1, fields, sizeof fields);
        sight.settled = is_settled(&info);
        sight.size = info.st_size;
        sight.look.state.bytes[0] = ask == VF_ASK_CONTENTS && (info.st_mode & 0111);
    }
    stamp[0] = 2 * sight.look.type + sight.look.is_linked;
    sight.look.stamp = vf_hash(stamp, sizeof stamp);
    return sight;
}

/* A write through mmap need not touch a file's times, so they say nothing while a writer is about.
 * The kernel refuses a read lease exactly then. */
static bool has_writer(int fd)
{
    /* A writer that arrives during the lease raises a signal: make it one that does no harm. */
    fcntl(fd, F_SETSIG, SIGURG);
    if (fcntl(fd, F_SETLEASE, F_RDLCK) != 0)
        return errno == EAGAIN;
    fcntl(fd, F_SETLEASE, F_UNLCK);
    return false;
}

static bool hash_contents(int fd, off_t size, VfHash *hash)
{
    char block[SMALL_FILE];
    if (size < SMALL_FILE && pread(fd, block, sizeof block, 0) == size) {
        *hash = vf_hash(block, size);
        return true;
    }
    return vf_hash_fd(fd, hash);
}

static bool read_file(const char *path, Sight *sight, VfHash *hash)
{
    VF_AUTO_FD int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 && errno == EACCES && access(path, X_OK) == 0) {
        /* A program that may be run but not read is known by its stamp alone. */
        *hash = sight->look.stamp;
        return true;
    }
    if (fd < 0)
        return false;
    sight->look.busy = has_writer(fd);
    return hash_contents(fd, sight->size, hash);
}

static bool read_link(const char *path, VfHash *hash)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    *hash = vf_hash(target, MAX(length, 0));
    return length >= 0;
}

/* Sums the names' hashes, as the order of a listing differs between copies of a folder. */
static bool read_listing(const char *path, VfHash *hash)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    guint64 sum[2] = {0};
    for (const struct dirent *entry; (entry = readdir(folder));) {
        guint64 halves[2];
        VfHash name = vf_hash(entry->d_name, strlen(entry->d_name));
        memcpy(halves, name.bytes, sizeof halves);
        sum[0] += halves[0] + (entry->d_type == DT_DIR);
        sum[1] += halves[1];
    }
    closedir(folder);
    *hash = vf_hash(sum, sizeof sum);
    return true;
}

void vf_look_read(VfAsk ask, const char *path, Sight *sight)
{
    VfLook *look = &sight->look;
    struct {
        VfHash contents;
        guint8 type, executable;
    } answer = {.executable = look->state.bytes[0]};
    if (times_matter(ask, look->type)) {
        bool readable = ask == VF_ASK_CONTENTS ? read_file(path, sight, &answer.contents)
                        : ask == VF_ASK_LINK   ? read_link(path, &answer.contents)
                                               : read_listing(path, &answer.contents);
        look->type = readable ? look->type : VF_UNREADABLE;
        sight->settled &= readable && !look->busy;
    }
    answer.type = look->type;
    look->state = vf_hash(&answer, sizeof answer);
}

VfHash vf_disk_stamp(VfAsk ask, const char *path)
{
    return vf_look_glance(ask, path).look.stamp;
}
