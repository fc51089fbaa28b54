#include "library/store.h"

#include <zstd.h>

/* The first frames hold keys and values in turn, each key in the frame that its hash picks. The
 * rest hold records. An array is wrapped as `bin`, so that unpacking a frame skips over it. */
enum {
    KEY_FRAMES = 4096,
    RECORDS_PER_FRAME = 24,
    MAX_FRAME_BYTES = 16 << 20,
    LEVEL = -1 /* below 0 there are no Huffman tables, which cost more than a small frame saves */
};

typedef struct {
    GString *bytes;
    guint count;
} Array;

struct StoreWriter {
    GHashTable *values; /* key to Array */
    GPtrArray *frames;  /* of Array */
    Array *record;
    guint records;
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
    return (msgpack_packer){array->bytes, append};
}

static GString *packed(const Array *array)
{
    GString *bytes = g_string_new(NULL);
    msgpack_pack_array(&(msgpack_packer){bytes, append}, array->count);
    return g_string_append_len(bytes, array->bytes->str, (gssize)array->bytes->len);
}

static void add_wrapped(Array *frame, const Array *array)
{
    g_autoptr(GString) bytes = packed(array);
    msgpack_packer packer = element(frame);
    msgpack_pack_bin_with_body(&packer, bytes->str, bytes->len);
}

static guint frame_of_key(const char *key)
{
    VfHash hash = vf_hash(key, strlen(key));
    return (hash.bytes[0] << 8 | hash.bytes[1]) % KEY_FRAMES;
}

StoreWriter *store_writer_new(void)
{
    StoreWriter *writer = g_new0(StoreWriter, 1);
    writer->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, array_free);
    writer->frames = g_ptr_array_new_with_free_func(array_free);
    writer->record = array_new();
    while (writer->frames->len < KEY_FRAMES)
        g_ptr_array_add(writer->frames, array_new());
    return writer;
}

void store_writer_free(StoreWriter *writer)
{
    g_hash_table_unref(writer->values);
    g_ptr_array_unref(writer->frames);
    array_free(writer->record);
    g_free(writer);
}

void store_put_number(StoreWriter *writer, const char *key, guint64 number)
{
    Array *array = key ? g_hash_table_lookup(writer->values, key) : writer->record;
    if (!array) {
        array = array_new();
        g_hash_table_insert(writer->values, g_strdup(key), array);
    }
    msgpack_packer packer = element(array);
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
    if (writer->records++ % RECORDS_PER_FRAME == 0)
        g_ptr_array_add(writer->frames, array_new());
    add_wrapped(writer->frames->pdata[writer->frames->len - 1], writer->record);
    g_string_truncate(writer->record->bytes, 0);
    writer->record->count = 0;
}

static void add_values(StoreWriter *writer)
{
    GHashTableIter iter;
    gpointer key = NULL, value = NULL;
    g_hash_table_iter_init(&iter, writer->values);
    while (g_hash_table_iter_next(&iter, &key, &value)) {
        Array *frame = writer->frames->pdata[frame_of_key(key)];
        msgpack_packer packer = element(frame);
        msgpack_pack_str_with_body(&packer, key, strlen(key));
        add_wrapped(frame, value);
    }
}

static GBytes *compress(ZSTD_CCtx *context, const Array *frame)
{
    g_autoptr(GString) bytes = packed(frame);
    size_t room = ZSTD_compressBound(bytes->len);
    char *compressed = g_malloc(room);
    size_t size = ZSTD_compress2(context, compressed, room, bytes->str, bytes->len);
    return g_bytes_new_take(compressed, ZSTD_isError(size) ? 0 : size);
}

GBytes *store_finish(StoreWriter *writer)
{
    add_values(writer);

    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
    for (guint i = 0; i < writer->frames->len; i++)
        g_ptr_array_add(blocks, compress(context, writer->frames->pdata[i]));
    ZSTD_freeCCtx(context);

    return vf_memo_file_pack(blocks);
}

struct Store {
    VfMemoFile *file;
    GHashTable *frames; /* those that are unpacked: number to msgpack_object */
    ZSTD_DCtx *context;
    msgpack_zone *lasting, *latest;
    bool damaged;
};

Store *store_open(VfMemoFile *file)
{
    if (!file)
        return NULL;

    Store *store = g_new(Store, 1);
    *store = (Store){
        .file = file,
        .frames = g_hash_table_new(NULL, NULL),
        .context = ZSTD_createDCtx(),
        .lasting = msgpack_zone_new(64 << 10),
        .latest = msgpack_zone_new(16 << 10),
    };
    return store;
}

void store_close(Store *store)
{
    vf_memo_file_close(store->file);
    g_hash_table_unref(store->frames);
    ZSTD_freeDCtx(store->context);
    msgpack_zone_free(store->lasting);
    msgpack_zone_free(store->latest);
    g_free(store);
}

static msgpack_object_array unpack(Store *store, msgpack_zone *zone, const char *bytes, size_t size)
{
    msgpack_object object;
    if (msgpack_unpack(bytes, size, NULL, zone, &object) == MSGPACK_UNPACK_SUCCESS &&
        object.type == MSGPACK_OBJECT_ARRAY)
        return object.via.array;
    store->damaged = true;
    return (msgpack_object_array){0};
}

static msgpack_object_array read_frame(Store *store, guint32 number)
{
    size_t length = 0;
    const char *block = vf_memo_file_block(store->file, number, &length);
    unsigned long long size =
        block ? ZSTD_getFrameContentSize(block, length) : ZSTD_CONTENTSIZE_ERROR;
    char *bytes = size <= MAX_FRAME_BYTES ? msgpack_zone_malloc(store->lasting, size) : NULL;
    if (bytes && ZSTD_decompressDCtx(store->context, bytes, size, block, length) == size)
        return unpack(store, store->lasting, bytes, size);
    store->damaged = true;
    return (msgpack_object_array){0};
}

static msgpack_object_array frame(Store *store, guint32 number)
{
    msgpack_object_array *known = g_hash_table_lookup(store->frames, GUINT_TO_POINTER(number));
    if (!known && number >= vf_memo_file_block_count(store->file))
        return (msgpack_object_array){0};
    if (!known) {
        known = msgpack_zone_malloc(store->lasting, sizeof *known);
        *known = read_frame(store, number);
        g_hash_table_insert(store->frames, GUINT_TO_POINTER(number), known);
    }
    return *known;
}

static msgpack_object_array unwrap(Store *store, const msgpack_object *wrapped)
{
    msgpack_zone_clear(store->latest);
    return unpack(store, store->latest, wrapped->via.bin.ptr, wrapped->via.bin.size);
}

msgpack_object_array store_value(Store *store, const char *key)
{
    msgpack_object_array pairs = frame(store, frame_of_key(key));
    size_t length = strlen(key);
    for (guint i = 0; i + 1 < pairs.size; i += 2)
        if (pairs.ptr[i].via.str.size == length &&
            memcmp(pairs.ptr[i].via.str.ptr, key, length) == 0)
            return unwrap(store, &pairs.ptr[i + 1]);
    return (msgpack_object_array){0};
}

msgpack_object_array store_record(Store *store, guint32 number)
{
    msgpack_object_array records = frame(store, KEY_FRAMES + number / RECORDS_PER_FRAME);
    guint index = number % RECORDS_PER_FRAME;
    return index < records.size ? unwrap(store, &records.ptr[index]) : (msgpack_object_array){0};
}

bool store_is_damaged(const Store *store)
{
    return store->damaged;
}
