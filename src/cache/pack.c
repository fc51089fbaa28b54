#include "pack.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static guint32 checksum_of(const void *bytes, size_t length)
{
    guint32 checksum;
    VfHash hash = vf_hash(bytes, length);
    memcpy(&checksum, &hash, sizeof checksum);
    return checksum;
}

size_t vf_index_entry_size(const IndexEntry *entry)
{
    return entry->kind == ENTRY_FACT ? FACT_ENTRY_SIZE : sizeof *entry;
}

static guint32 checksum_of_entry(const IndexEntry *entry)
{
    const char *after_checksum = (const char *)entry + sizeof entry->checksum;
    return checksum_of(after_checksum, vf_index_entry_size(entry) - sizeof entry->checksum);
}

static bool is_whole_entry(const IndexEntry *entry, size_t bytes_left)
{
    return vf_index_entry_size(entry) <= bytes_left && entry->checksum == checksum_of_entry(entry);
}

int vf_pack_read_index(const char *index_path, gint64 *offset, VfArena *arena, GPtrArray *entries)
{
    struct stat status;
    if (stat(index_path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size <= *offset)
        return 0;

    /* With room after a last, short entry, so that every pointer is to a whole struct. */
    size_t wanted = status.st_size - *offset;
    char *bytes = vf_arena_alloc(arena, wanted + sizeof(IndexEntry));
    VF_AUTO_FD int fd = open(index_path, O_RDONLY | O_CLOEXEC);
    ssize_t got = pread(fd, bytes, wanted, *offset);
    size_t size = MAX(got, 0);

    int damaged_stretches = 0;
    size_t position = 0;
    size_t end_of_last_entry = 0;
    while (position + FACT_ENTRY_SIZE <= size) {
        const IndexEntry *entry = (const IndexEntry *)(bytes + position);
        if (!is_whole_entry(entry, size - position)) {
            position += FACT_ENTRY_SIZE;
            continue;
        }

        if (position > end_of_last_entry)
            damaged_stretches++;
        g_ptr_array_add(entries, (void *)entry);
        position += vf_index_entry_size(entry);
        end_of_last_entry = position;
    }

    /* What follows may be an entry that is still being written, so it is read again next time. */
    *offset += (gint64)end_of_last_entry;
    if (size > end_of_last_entry)
        damaged_stretches++;
    return damaged_stretches;
}

GString *vf_pack_read_record(const char *pack_path, const IndexEntry *entry)
{
    VF_AUTO_FD int fd = open(pack_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;

    g_autoptr(GString) record = g_string_sized_new(entry->record_length);
    g_string_set_size(record, entry->record_length);
    ssize_t got = pread(fd, record->str, record->len, (off_t)entry->record_offset);
    if (got != (ssize_t)record->len)
        return NULL;
    if (checksum_of(record->str, record->len) != entry->record_checksum)
        return NULL;
    return g_steal_pointer(&record);
}

/* Returns the descriptor, and sets `path` to a name by which the file can be opened again. */
static int create_file(const char *store, const char *stem, const char *suffix, char **path)
{
    g_autofree char *name = g_strconcat(stem, suffix, NULL);
    if (store) {
        *path = vf_path_join(store, name);
        return vf_store_open(store, name, O_RDWR | O_EXCL);
    }

    int fd = memfd_create(name, MFD_CLOEXEC);
    *path = g_strdup_printf("/proc/self/fd/%d", fd);
    return fd;
}

PackWriter *vf_pack_writer_new(const char *store)
{
    if (store && !vf_store_make(store))
        return NULL;

    PackWriter *writer = g_new0(PackWriter, 1);
    writer->blob_keys = g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, g_free, NULL);
    writer->pack_fd = -1;

    g_autofree char *stem = g_strdup_printf("%014" G_GINT64_MODIFIER "x-%08x%08x",
                                            g_get_real_time(), g_random_int(), g_random_int());
    writer->index_fd = create_file(store, stem, ".idx", &writer->index_path);
    if (writer->index_fd >= 0)
        writer->pack_fd = create_file(store, stem, ".pack", &writer->pack_path);
    if (writer->pack_fd >= 0)
        return writer;

    int failure = errno;
    vf_pack_writer_free(writer);
    errno = failure;
    return NULL;
}

void vf_pack_writer_free(PackWriter *writer)
{
    if (!writer)
        return;

    bool is_empty = writer->index_size == 0;
    if (is_empty && writer->pack_fd >= 0)
        unlink(writer->pack_path);
    if (is_empty && writer->index_fd >= 0)
        unlink(writer->index_path);

    vf_close_fd(&writer->index_fd);
    vf_close_fd(&writer->pack_fd);
    g_hash_table_unref(writer->blob_keys);
    g_free(writer->index_path);
    g_free(writer->pack_path);
    g_free(writer);
}

static bool is_index_still_ours(const PackWriter *writer)
{
    struct stat status;
    if (fstat(writer->index_fd, &status) != 0)
        return false;
    return status.st_nlink > 0 && status.st_size == writer->index_size;
}

bool vf_pack_writer_lock(const PackWriter *writer)
{
    /* On a file system that has no locks, we go on without. */
    int failure = flock(writer->index_fd, LOCK_SH | LOCK_NB);
    if (failure && errno == EWOULDBLOCK)
        return false;

    if (is_index_still_ours(writer))
        return true;
    vf_pack_writer_unlock(writer);
    return false;
}

void vf_pack_writer_unlock(const PackWriter *writer)
{
    flock(writer->index_fd, LOCK_UN);
}

/* Writes all of the bytes at the file's end, or none. */
static bool append_bytes(int fd, gint64 *file_size, const void *bytes, size_t length)
{
    size_t done = 0;
    while (done < length) {
        off_t offset = *file_size + (off_t)done;
        ssize_t wrote = pwrite(fd, (const char *)bytes + done, length - done, offset);
        if (wrote < 0) {
            int failure = errno;
            if (ftruncate(fd, *file_size) == 0)
                errno = failure;
            return false;
        }
        done += wrote;
    }

    *file_size += (gint64)length;
    return true;
}

bool vf_pack_writer_append(PackWriter *writer, IndexEntry *entry, const GString *record)
{
    if (record) {
        entry->record_offset = writer->pack_size;
        entry->record_length = record->len;
        entry->record_checksum = checksum_of(record->str, record->len);
        if (!append_bytes(writer->pack_fd, &writer->pack_size, record->str, record->len))
            return false;
    }

    entry->checksum = checksum_of_entry(entry);
    if (!append_bytes(writer->index_fd, &writer->index_size, entry, vf_index_entry_size(entry)))
        return false;

    if (entry->kind == ENTRY_BLOB)
        g_hash_table_add(writer->blob_keys, g_memdup2(&entry->key, sizeof entry->key));
    return true;
}
