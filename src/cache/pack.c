#include "pack.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static guint32 checksum(const void *bytes, size_t length)
{
    guint32 check;
    VfHash hash = vf_hash(bytes, length);
    memcpy(&check, &hash, sizeof check);
    return check;
}

size_t vf_line_size(const Line *line)
{
    return line->kind == LINE_FACT ? SHORT_LINE : sizeof *line;
}

static guint32 line_checksum(const Line *line)
{
    return checksum((const char *)line + sizeof line->check,
                    vf_line_size(line) - sizeof line->check);
}

int vf_index_read(const char *path, gint64 *offset, VfArena *arena, GPtrArray *lines)
{
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) || info.st_size <= *offset)
        return 0;
    VF_AUTO_FD int fd = open(path, O_RDONLY | O_CLOEXEC);
    char *start = vf_arena_alloc(arena, info.st_size - *offset + sizeof(Line));
    ssize_t got = pread(fd, start, info.st_size - *offset, *offset), sound = 0;
    int damaged = 0;
    for (ssize_t at = 0; at + SHORT_LINE <= got;) {
        const Line *line = (const Line *)(start + at);
        if (at + (ssize_t)vf_line_size(line) > got || line->check != line_checksum(line)) {
            at += SHORT_LINE;
            continue;
        }
        damaged += at > sound;
        g_ptr_array_add(lines, (void *)line);
        sound = at += (ssize_t)vf_line_size(line);
    }
    /* The end may be a line that is still being written, so it is read again next time. */
    *offset += sound;
    return damaged + (got > sound);
}

GString *vf_pack_read(const char *pack_path, const Line *line)
{
    VF_AUTO_FD int fd = open(pack_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    g_autoptr(GString) record = g_string_set_size(g_string_sized_new(line->length), line->length);
    if (pread(fd, record->str, record->len, (off_t)line->offset) != (ssize_t)record->len ||
        checksum(record->str, record->len) != line->record_check)
        return NULL;
    return g_steal_pointer(&record);
}

char *vf_store_of(const char *folder)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    return vf_path_join(absolute, "v1");
}

bool vf_store_make(const char *store)
{
    static const char TAG[] =
        "Signature: 8a477f597d28d172789f06886806bc55\n"
        "# This folder is a cache of verdictfs. See https://bford.info/cachedir/\n";
    /* Backups pass over a tagged folder, so we tag only one that we made. */
    g_autofree char *folder = g_path_get_dirname(store);
    const char *ours = access(folder, F_OK) == 0 ? store : folder;
    if (access(store, F_OK) == 0)
        return true;
    if (g_mkdir_with_parents(store, 0700) != 0)
        return false;
    VF_AUTO_FD int fd = vf_store_open(ours, "CACHEDIR.TAG", O_WRONLY | O_EXCL);
    if (fd >= 0)
        vf_write_all(fd, TAG, strlen(TAG));
    return true;
}

int vf_store_open(const char *store, const char *name, int flags)
{
    g_autofree char *path = vf_path_join(store, name);
    int fd = open(path, flags | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    struct stat info;
    if (fd >= 0 && stat(store, &info) == 0)
        fchmod(fd, info.st_mode & 0666);
    if (fd < 0 && errno == EEXIST && !(flags & O_EXCL))
        fd = open(path, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    return fd;
}

GPtrArray *vf_store_indexes(const char *store)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) stream = g_dir_open(store, 0, NULL);
    for (const char *name; stream && (name = g_dir_read_name(stream));)
        if (g_str_has_suffix(name, ".idx"))
            g_ptr_array_add(paths, vf_path_join(store, name));
    /* Names start with the time, so this is oldest first. */
    g_ptr_array_sort(paths, vf_text_compare);
    return paths;
}

char *vf_pack_of(const char *index_path)
{
    return g_strdup_printf("%.*s.pack", (int)(strlen(index_path) - strlen(".idx")), index_path);
}

static int create(const char *store, const char *stem, const char *ending, char **path)
{
    g_autofree char *name = g_strconcat(stem, ending, NULL);
    int fd = store ? vf_store_open(store, name, O_RDWR | O_EXCL) : memfd_create(name, MFD_CLOEXEC);
    *path = store ? vf_path_join(store, name) : g_strdup_printf("/proc/self/fd/%d", fd);
    return fd;
}

Writer *vf_writer_new(const char *store)
{
    if (store && !vf_store_make(store))
        return NULL;
    g_autofree char *stem = g_strdup_printf("%014" G_GINT64_MODIFIER "x-%08x%08x",
                                            g_get_real_time(), g_random_int(), g_random_int());
    Writer *writer = g_new0(Writer, 1);
    writer->blobs = g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, g_free, NULL);
    writer->index = create(store, stem, ".idx", &writer->index_path);
    writer->pack = writer->index < 0 ? -1 : create(store, stem, ".pack", &writer->pack_path);
    if (writer->pack >= 0)
        return writer;
    int failure = errno;
    vf_writer_free(writer);
    errno = failure;
    return NULL;
}

void vf_writer_free(Writer *writer)
{
    if (!writer)
        return;
    if (!writer->index_size && writer->pack >= 0)
        unlink(writer->pack_path);
    if (!writer->index_size && writer->index >= 0)
        unlink(writer->index_path);
    vf_close_fd(&writer->index);
    vf_close_fd(&writer->pack);
    g_hash_table_unref(writer->blobs);
    g_free(writer->index_path);
    g_free(writer->pack_path);
    g_free(writer);
}

bool vf_writer_lock(const Writer *writer)
{
    if (flock(writer->index, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return false;
    struct stat info;
    if (fstat(writer->index, &info) == 0 && info.st_nlink > 0 && info.st_size == writer->index_size)
        return true;
    vf_writer_unlock(writer);
    return false;
}

void vf_writer_unlock(const Writer *writer)
{
    flock(writer->index, LOCK_UN);
}

static bool append(int fd, gint64 *size, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t wrote = pwrite(fd, (const char *)bytes + done, length - done, *size + (off_t)done);
        if (wrote < 0) {
            int failure = errno;
            errno = ftruncate(fd, *size) == 0 ? failure : errno;
            return false;
        }
        done += wrote;
    }
    *size += (gint64)length;
    return true;
}

bool vf_writer_append(Writer *writer, Line *line, const GString *record)
{
    if (record) {
        line->offset = writer->pack_size;
        line->length = record->len;
        line->record_check = checksum(record->str, record->len);
    }
    line->check = line_checksum(line);
    if ((record && !append(writer->pack, &writer->pack_size, record->str, record->len)) ||
        !append(writer->index, &writer->index_size, line, vf_line_size(line)))
        return false;
    if (line->kind == LINE_BLOB)
        g_hash_table_add(writer->blobs, g_memdup2(&line->key, sizeof line->key));
    return true;
}
