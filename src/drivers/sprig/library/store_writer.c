#include "library/frames.h"
#include "library/store.h"

#include <zstd.h>

enum {
    KEYS_PER_FRAME = 12,
    /* Below 0 there are no Huffman tables, which cost more than a small frame saves. */
    COMPRESSION_LEVEL = -1,
};

/* A msgpack array that is being written: its elements, without a header. */
typedef struct {
    GString *bytes;
    guint count;
} Array;

struct StoreWriter {
    GHashTable *values;       /* key to Array */
    GPtrArray *record_frames; /* of Array */
    Array *record;            /* the one being written */
    guint record_count;
};

static int append(void *string, const char *bytes, size_t length)
{
    g_string_append_len(string, bytes, (gssize)length);
    return 0;
}

static Array *array_new(void)
{
    Array *array = g_new0(Array, 1);
    array->bytes = g_string_new(NULL);
    return array;
}

static void array_free(void *array)
{
    g_string_free(((Array *)array)->bytes, true);
    g_free(array);
}

/* The packer of one more element. */
static msgpack_packer element(Array *array)
{
    array->count++;
    return (msgpack_packer){.data = array->bytes, .callback = append};
}

static GString *packed(const Array *array)
{
    GString *bytes = g_string_new(NULL);
    msgpack_packer packer = {.data = bytes, .callback = append};
    msgpack_pack_array(&packer, array->count);
    return g_string_append_len(bytes, array->bytes->str, (gssize)array->bytes->len);
}

static void add_wrapped(Array *frame, const Array *array)
{
    g_autoptr(GString) bytes = packed(array);
    msgpack_packer packer = element(frame);
    msgpack_pack_bin_with_body(&packer, bytes->str, bytes->len);
}

StoreWriter *store_writer_new(void)
{
    StoreWriter *writer = g_new0(StoreWriter, 1);
    writer->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, array_free);
    writer->record_frames = g_ptr_array_new_with_free_func(array_free);
    writer->record = array_new();
    return writer;
}

void store_writer_free(StoreWriter *writer)
{
    g_hash_table_unref(writer->values);
    g_ptr_array_unref(writer->record_frames);
    array_free(writer->record);
    g_free(writer);
}

void store_add_to_key(StoreWriter *writer, const char *key, guint64 number)
{
    Array *value = g_hash_table_lookup(writer->values, key);
    if (!value) {
        value = array_new();
        g_hash_table_insert(writer->values, g_strdup(key), value);
    }

    msgpack_packer packer = element(value);
    msgpack_pack_uint64(&packer, number);
}

void store_put_number(StoreWriter *writer, guint64 number)
{
    msgpack_packer packer = element(writer->record);
    msgpack_pack_uint64(&packer, number);
}

void store_put_text(StoreWriter *writer, const char *text, size_t length)
{
    msgpack_packer packer = element(writer->record);
    if (text)
        msgpack_pack_str_with_body(&packer, text, length);
    else
        msgpack_pack_nil(&packer);
}

void store_end_record(StoreWriter *writer)
{
    GPtrArray *frames = writer->record_frames;
    if (writer->record_count % RECORDS_PER_FRAME == 0)
        g_ptr_array_add(frames, array_new());
    add_wrapped(frames->pdata[frames->len - 1], writer->record);
    writer->record_count++;

    g_string_truncate(writer->record->bytes, 0);
    writer->record->count = 0;
}

static GPtrArray *make_key_frames(GHashTable *values)
{
    guint frame_count = g_hash_table_size(values) / KEYS_PER_FRAME + 1;
    GPtrArray *frames = g_ptr_array_new_with_free_func(array_free);
    for (guint i = 0; i < frame_count; i++)
        g_ptr_array_add(frames, array_new());

    GHashTableIter iter;
    gpointer key = NULL;
    gpointer value = NULL;
    g_hash_table_iter_init(&iter, values);
    while (g_hash_table_iter_next(&iter, &key, &value)) {
        Array *frame = frames->pdata[frame_of_key(key, frame_count)];
        msgpack_packer packer = element(frame);
        msgpack_pack_str_with_body(&packer, key, strlen(key));
        add_wrapped(frame, value);
    }
    return frames;
}

static void add_compressed(GPtrArray *blocks, ZSTD_CCtx *context, const Array *frame)
{
    g_autoptr(GString) bytes = packed(frame);
    size_t room = ZSTD_compressBound(bytes->len);
    char *compressed = g_malloc(room);

    size_t size = ZSTD_compress2(context, compressed, room, bytes->str, bytes->len);
    if (ZSTD_isError(size))
        size = 0;
    g_ptr_array_add(blocks, g_bytes_new_take(compressed, size));
}

GBytes *store_finish(StoreWriter *writer)
{
    g_autoptr(GPtrArray) key_frames = make_key_frames(writer->values);

    Array *header = array_new();
    msgpack_packer packer = element(header);
    msgpack_pack_uint32(&packer, key_frames->len);

    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);

    add_compressed(blocks, context, header);
    for (guint i = 0; i < key_frames->len; i++)
        add_compressed(blocks, context, key_frames->pdata[i]);
    for (guint i = 0; i < writer->record_frames->len; i++)
        add_compressed(blocks, context, writer->record_frames->pdata[i]);

    ZSTD_freeCCtx(context);
    array_free(header);
    return vf_memo_file_pack(blocks);
}
