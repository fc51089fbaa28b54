#include "internal.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>
#include <zstd.h>

/* A stored body is the end of each block, then the blocks, each compressed on its own. */
enum {
    BLOCK = 1 << 17,
    PAGE = 4096,
    LEVEL = 1
};

struct Shelf {
    int fd;
    _Atomic gint64 end;
};

Shelf *vf_shelf_new(void)
{
    Shelf *shelf = g_new0(Shelf, 1);
    shelf->fd = open(g_get_tmp_dir(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    return shelf;
}

void vf_shelf_free(Shelf *shelf)
{
    vf_close_fd(&shelf->fd);
    g_free(shelf);
}

static bool is_tiny(const Body *body)
{
    return body->size <= (gint64)sizeof body->tiny;
}

static gint64 table_size(const Body *body)
{
    return (body->size + BLOCK - 1) / BLOCK * (gint64)sizeof(gint64);
}

static GString *compress(const Body *body, const GString *text)
{
    GString *stored = g_string_set_size(g_string_new(NULL), table_size(body));
    for (size_t done = 0; done < text->len; done += BLOCK) {
        size_t length = MIN(BLOCK, text->len - done), start = stored->len;
        g_string_set_size(stored, start + ZSTD_compressBound(length));
        size_t size = ZSTD_compress(stored->str + start, stored->len - start, text->str + done,
                                    length, LEVEL);
        g_string_truncate(stored, start + (ZSTD_isError(size) ? 0 : size));
        memcpy(stored->str + done / BLOCK * sizeof(gint64), &(gint64){(gint64)stored->len},
               sizeof(gint64));
    }
    return stored;
}

Body vf_shelf_put(Shelf *shelf, const GString *text)
{
    Body body = {.size = (gint64)text->len};
    if (is_tiny(&body)) {
        memcpy(body.tiny, text->str, text->len);
        return body;
    }
    g_autoptr(GString) stored = compress(&body, text);
    body.stored_size = (gint64)stored->len;
    body.offset = atomic_fetch_add(&shelf->end, body.stored_size);
    body.is_in_memory =
        pwrite(shelf->fd, stored->str, stored->len, body.offset) != body.stored_size;
    if (body.is_in_memory)
        body.memory = g_memdup2(stored->str, stored->len);
    return body;
}

void vf_shelf_drop(Shelf *shelf, const Body *body)
{
    if (body->is_in_memory)
        g_free(body->memory);
    else if (body->stored_size >= PAGE)
        fallocate(shelf->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, body->offset,
                  body->stored_size);
}

static bool fetch(const Shelf *shelf, const Body *body, void *into, gint64 offset, gint64 size)
{
    if (body->is_in_memory)
        memcpy(into, body->memory + offset, size);
    return body->is_in_memory || pread(shelf->fd, into, size, body->offset + offset) == size;
}

static bool append_block(const Shelf *shelf, const Body *body, gint64 block, GString *out)
{
    gint64 ends[2] = {table_size(body)}, step = sizeof *ends;
    if (!(block ? fetch(shelf, body, ends, (block - 1) * step, 2 * step)
                : fetch(shelf, body, ends + 1, 0, step)))
        return false;
    g_autofree char *stored = g_malloc(ends[1] - ends[0] + 1);
    size_t start = out->len, length = MIN(BLOCK, body->size - block * BLOCK);
    g_string_set_size(out, start + length);
    return fetch(shelf, body, stored, ends[0], ends[1] - ends[0]) &&
           ZSTD_decompress(out->str + start, length, stored, ends[1] - ends[0]) == length;
}

GString *vf_shelf_read(Shelf *shelf, const Body *body, gint64 offset, gint64 size)
{
    gint64 end = MIN(offset + size, body->size);
    if (offset >= end || is_tiny(body))
        return offset >= end ? g_string_new(NULL)
                             : g_string_new_len(body->tiny + offset, end - offset);
    g_autoptr(GString) text = g_string_new(NULL);
    for (gint64 block = offset / BLOCK; block * BLOCK < end; block++)
        if (!append_block(shelf, body, block, text))
            return NULL;
    g_string_truncate(g_string_erase(text, 0, offset % BLOCK), end - offset);
    return g_steal_pointer(&text);
}
