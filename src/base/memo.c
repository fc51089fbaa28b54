#include "verdictfs/base.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>

enum {
    TABLE_OFFSET = 2 * sizeof(VfHash),
    NUMBER_DIGITS = 8,
    BLOCK_CHECKSUM_DIGITS = 8
};

struct VfMemoFile {
    GBytes *contents;
    const char *bytes;
    guint32 block_count;
};

static size_t table_size(guint32 block_count)
{
    return NUMBER_DIGITS * ((size_t)block_count + 1);
}

/* Entry 0 is the number of blocks, and entry N + 1 is the end of block N. */
static guint32 table_entry(const char *contents, size_t index)
{
    const char *digits = contents + TABLE_OFFSET + NUMBER_DIGITS * index;
    guint32 number = 0;
    for (int i = 0; i < NUMBER_DIGITS; i++)
        number = number * 16 + g_ascii_xdigit_value(digits[i]);
    return number;
}

static VfHashText checksum_of(const char *bytes, size_t length)
{
    return vf_hash_text(vf_hash(bytes, length));
}

char *vf_memo_path(const char *name)
{
    const char *folder = g_getenv("VERDICTFS_MEMO");
    if (folder && *folder)
        return g_build_filename(folder, name, NULL);

    g_autofree char *cache = vf_user_cache_folder();
    return g_build_filename(cache, "memo", name, NULL);
}

GBytes *vf_memo_file_pack(const GPtrArray *blocks)
{
    g_autoptr(GString) table = g_string_new(NULL);
    g_string_append_printf(table, "%08x", blocks->len);
    size_t end = TABLE_OFFSET + table_size(blocks->len);
    for (guint i = 0; i < blocks->len; i++) {
        end += g_bytes_get_size(blocks->pdata[i]) + BLOCK_CHECKSUM_DIGITS;
        g_string_append_printf(table, "%08zx", end);
    }

    GString *contents = g_string_sized_new(end);
    VfHashText checksum = checksum_of(table->str, table->len);
    g_string_append(contents, checksum.text);
    g_string_append(contents, table->str);
    for (guint i = 0; i < blocks->len; i++) {
        size_t length = 0;
        const char *bytes = g_bytes_get_data(blocks->pdata[i], &length);
        g_string_append_len(contents, bytes, (gssize)length);
        g_string_append_len(contents, checksum_of(bytes, length).text, BLOCK_CHECKSUM_DIGITS);
    }
    return g_string_free_to_bytes(contents);
}

void vf_memo_file_save(const char *name, GBytes *contents)
{
    g_autofree char *path = vf_memo_path(name);
    vf_replace_file(path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents), NULL);
}

int vf_memo_file_lock(const char *name)
{
    g_autofree char *lock_name = g_strconcat(name, ".lock", NULL);
    g_autofree char *path = vf_memo_path(lock_name);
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

    guint32 block_count = table_entry(bytes, 0);
    if (size < TABLE_OFFSET + table_size(block_count))
        return NULL;
    VfHashText checksum = checksum_of(bytes + TABLE_OFFSET, table_size(block_count));
    if (memcmp(bytes, checksum.text, TABLE_OFFSET) != 0)
        return NULL;
    size_t end_of_last_block = table_entry(bytes, block_count);
    if (end_of_last_block != size)
        return NULL;

    VfMemoFile *file = g_new(VfMemoFile, 1);
    *file = (VfMemoFile){
        .contents = g_bytes_ref(contents),
        .bytes = bytes,
        .block_count = block_count,
    };
    return file;
}

VfMemoFile *vf_memo_file_open(const char *name)
{
    g_autofree char *path = vf_memo_path(name);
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
        start = table_entry(file->bytes, index);
    size_t end = table_entry(file->bytes, index + 1);
    if (end < start + BLOCK_CHECKSUM_DIGITS || end > g_bytes_get_size(file->contents))
        return NULL;

    const char *bytes = file->bytes + start;
    *length = end - start - BLOCK_CHECKSUM_DIGITS;
    VfHashText checksum = checksum_of(bytes, *length);
    if (memcmp(bytes + *length, checksum.text, BLOCK_CHECKSUM_DIGITS) != 0)
        return NULL;
    return bytes;
}
