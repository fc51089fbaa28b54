/* A blob is cut into blocks, and each is compressed on its own, so that a read in the middle of a
 * large file is cheap. Its compressed form is a table with the offset at which each block ends,
 * as a gint64, and then the blocks. */
#include "spill_file.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

enum {
    BLOB_BLOCK_SIZE = 1 << 17,
    COMPRESSION_LEVEL = 1,
    MIN_HOLE_SIZE = 4096 /* a smaller hole frees nothing on disk */
};

struct SpillFile {
    int fd; /* -1 if it couldn't be made; then every write fails, and blobs stay in memory */
    _Atomic gint64 end;
};

SpillFile *vf_spill_file_new(void)
{
    SpillFile *file = g_new0(SpillFile, 1);
    file->fd = open(g_get_tmp_dir(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    return file;
}

void vf_spill_file_free(SpillFile *file)
{
    vf_close_fd(&file->fd);
    g_free(file);
}

static gint64 count_blocks(gint64 size)
{
    return (size + BLOB_BLOCK_SIZE - 1) / BLOB_BLOCK_SIZE;
}

/* Where the table has a block's entry. For the number of blocks, it is the table's size. */
static gint64 table_offset(gint64 block)
{
    return block * (gint64)sizeof(gint64);
}

static size_t block_length(gint64 blob_size, gint64 block)
{
    return MIN(BLOB_BLOCK_SIZE, blob_size - block * BLOB_BLOCK_SIZE);
}

/* A block that can't be compressed is left empty, so reading it fails. */
static void append_compressed(GString *out, const char *bytes, size_t length)
{
    size_t start = out->len;
    size_t capacity = ZSTD_compressBound(length);
    g_string_set_size(out, start + capacity);

    size_t written = ZSTD_compress(out->str + start, capacity, bytes, length, COMPRESSION_LEVEL);
    if (ZSTD_isError(written))
        written = 0;
    g_string_truncate(out, start + written);
}

static GString *compress_blocks(const GString *text)
{
    gint64 size = (gint64)text->len;
    gint64 blocks = count_blocks(size);
    GString *out = g_string_new(NULL);
    g_string_set_size(out, table_offset(blocks));

    for (gint64 block = 0; block < blocks; block++) {
        append_compressed(out, text->str + block * BLOB_BLOCK_SIZE, block_length(size, block));
        gint64 end = (gint64)out->len;
        memcpy(out->str + table_offset(block), &end, sizeof end);
    }
    return out;
}

Blob vf_blob_store(SpillFile *file, const GString *text)
{
    Blob blob = {.size = (gint64)text->len};
    if (text->len <= sizeof blob.bytes) {
        blob.storage = BLOB_INLINE;
        memcpy(blob.bytes, text->str, text->len);
        return blob;
    }

    g_autoptr(GString) compressed = compress_blocks(text);
    blob.compressed_size = (gint64)compressed->len;

    gint64 offset = atomic_fetch_add(&file->end, blob.compressed_size);
    ssize_t written = pwrite(file->fd, compressed->str, compressed->len, offset);
    if (written == blob.compressed_size) {
        blob.storage = BLOB_IN_FILE;
        blob.offset = offset;
    } else {
        blob.storage = BLOB_IN_MEMORY;
        blob.memory = g_memdup2(compressed->str, compressed->len);
    }
    return blob;
}

void vf_blob_free(SpillFile *file, const Blob *blob)
{
    if (blob->storage == BLOB_IN_MEMORY)
        g_free(blob->memory);
    else if (blob->storage == BLOB_IN_FILE && blob->compressed_size >= MIN_HOLE_SIZE)
        fallocate(file->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, blob->offset,
                  blob->compressed_size);
}

/* Copies a part of the blob's compressed form. */
static bool read_compressed(const SpillFile *file, const Blob *blob, void *into, gint64 offset,
                            gint64 size)
{
    if (blob->storage == BLOB_IN_FILE)
        return pread(file->fd, into, size, blob->offset + offset) == size;

    memcpy(into, blob->memory + offset, size);
    return true;
}

/* Where a block lies in the blob's compressed form. */
typedef struct {
    gint64 start;
    gint64 end;
} BlockRange;

/* A block starts where the one before it ends, so two entries of the table are a BlockRange. */
static bool find_block(const SpillFile *file, const Blob *blob, gint64 block, BlockRange *range)
{
    if (block > 0)
        return read_compressed(file, blob, range, table_offset(block - 1), sizeof *range);

    range->start = table_offset(count_blocks(blob->size));
    return read_compressed(file, blob, &range->end, table_offset(0), sizeof range->end);
}

static bool append_block(const SpillFile *file, const Blob *blob, gint64 block, GString *out)
{
    BlockRange range;
    if (!find_block(file, blob, block, &range) || range.end == range.start)
        return false;

    gint64 compressed_size = range.end - range.start;
    g_autofree char *compressed = g_malloc(compressed_size);
    if (!read_compressed(file, blob, compressed, range.start, compressed_size))
        return false;

    size_t start = out->len;
    size_t length = block_length(blob->size, block);
    g_string_set_size(out, start + length);
    return ZSTD_decompress(out->str + start, length, compressed, compressed_size) == length;
}

GString *vf_blob_read(SpillFile *file, const Blob *blob, gint64 offset, gint64 size)
{
    gint64 end = MIN(offset + size, blob->size);
    if (offset >= end)
        return g_string_new(NULL);
    if (blob->storage == BLOB_INLINE)
        return g_string_new_len(blob->bytes + offset, end - offset);

    g_autoptr(GString) text = g_string_new(NULL);
    for (gint64 block = offset / BLOB_BLOCK_SIZE; block < count_blocks(end); block++)
        if (!append_block(file, blob, block, text))
            return NULL;

    g_string_erase(text, 0, offset % BLOB_BLOCK_SIZE);
    g_string_truncate(text, end - offset);
    return g_steal_pointer(&text);
}
