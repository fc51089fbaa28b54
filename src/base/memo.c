#include "verdictfs/base.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>

enum {
    TABLE_OFFSET = sizeof(VfHash),
    BLOCK_CHECKSUM_SIZE = 4
};

struct VfMemoFile {
    GBytes *contents;
    const char *bytes;
    const guint32 *block_ends;
    guint32 block_count;
};

static size_t table_size(guint32 block_count)
{
    return sizeof(guint32) * ((size_t)block_count + 1);
}

static char *path_of(const char *name)
{
    const char *folder = g_getenv("VERDICTFS_MEMO");
    if (folder && *folder)
        return g_build_filename(folder, name, NULL);

    g_autofree char *cache = vf_user_cache_folder();
    return g_build_filename(cache, "memo", name, NULL);
}

static void append_block(GString *contents, GBytes *block)
{
    size_t length = 0;
    const char *bytes = g_bytes_get_data(block, &length);
    VfHash checksum = vf_hash(bytes, length);
    g_string_append_len(contents, bytes, (gssize)length);
    g_string_append_len(contents, (const char *)checksum.bytes, BLOCK_CHECKSUM_SIZE);
}

GBytes *vf_memo_file_pack(const GPtrArray *blocks)
{
    size_t size_of_table = table_size(blocks->len);
    g_autofree guint32 *table = g_malloc(size_of_table);
    GString *contents = g_string_new(NULL);
    g_string_set_size(contents, TABLE_OFFSET + size_of_table);

    table[0] = GUINT32_TO_LE(blocks->len);
    for (guint i = 0; i < blocks->len; i++) {
        append_block(contents, blocks->pdata[i]);
        table[i + 1] = GUINT32_TO_LE(contents->len);
    }

    VfHash checksum = vf_hash(table, size_of_table);
    memcpy(contents->str, &checksum, sizeof checksum);
    memcpy(contents->str + TABLE_OFFSET, table, size_of_table);
    return g_string_free_to_bytes(contents);
}

void vf_memo_file_save(const char *name, GBytes *contents)
{
    g_autofree char *path = path_of(name);
    vf_replace_file(path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents), NULL);
}

int vf_memo_file_lock(const char *name)
{
    g_autofree char *lock_name = g_strconcat(name, ".lock", NULL);
    g_autofree char *path = path_of(lock_name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);

    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd >= 0)
        flock(fd, LOCK_EX);
    return fd;
}

VfMemoFile *vf_memo_file_from_bytes(GBytes *contents)
{
    size_t size = 0;
    const char *bytes = g_bytes_get_data(contents, &size);
    if (size < TABLE_OFFSET + table_size(0))
        return NULL;

    const guint32 *table = (const void *)(bytes + TABLE_OFFSET);
    guint32 block_count = GUINT32_FROM_LE(table[0]);
    if (size < TABLE_OFFSET + table_size(block_count))
        return NULL;
    if (!vf_hash_equal(*(const VfHash *)bytes, vf_hash(table, table_size(block_count))))
        return NULL;
    size_t end_of_last_block = GUINT32_FROM_LE(table[block_count]);
    if (end_of_last_block != size)
        return NULL;

    VfMemoFile *file = g_new(VfMemoFile, 1);
    *file = (VfMemoFile){
        .contents = g_bytes_ref(contents),
        .bytes = bytes,
        .block_ends = table + 1,
        .block_count = block_count,
    };
    return file;
}

VfMemoFile *vf_memo_file_open(const char *name)
{
    g_autofree char *path = path_of(name);
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    VF_AUTO_FD int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;

    g_autoptr(GMappedFile) mapping = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    if (!mapping)
        return NULL;

    g_autoptr(GBytes) contents = g_mapped_file_get_bytes(mapping);
    return vf_memo_file_from_bytes(contents);
}

void vf_memo_file_close(VfMemoFile *file)
{
    g_bytes_unref(file->contents);
    g_free(file);
}

guint32 vf_memo_file_block_count(const VfMemoFile *file)
{
    return file->block_count;
}

const char *vf_memo_file_block(const VfMemoFile *file, guint32 index, size_t *length)
{
    if (index >= file->block_count)
        return NULL;

    size_t start = TABLE_OFFSET + table_size(file->block_count);
    if (index > 0)
        start = GUINT32_FROM_LE(file->block_ends[index - 1]);
    size_t end = GUINT32_FROM_LE(file->block_ends[index]);
    if (end < start + BLOCK_CHECKSUM_SIZE || end > g_bytes_get_size(file->contents))
        return NULL;

    const char *bytes = file->bytes + start;
    *length = end - start - BLOCK_CHECKSUM_SIZE;
    VfHash checksum = vf_hash(bytes, *length);
    if (memcmp(bytes + *length, checksum.bytes, BLOCK_CHECKSUM_SIZE) != 0)
        return NULL;
    return bytes;
}
