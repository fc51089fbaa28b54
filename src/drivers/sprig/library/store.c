#include "library/store.h"

#include "library/frames.h"

#include <zstd.h>

enum {
    MAX_FRAME_BYTES = 256 << 20,
    ZONE_CHUNK_BYTES = 16 << 10,
};

static const msgpack_object_array EMPTY = {0};

struct Store {
    VfMemoFile *file;
    guint key_frame_count;
    GHashTable *frames; /* those that are unpacked: number to msgpack_object_array */
    ZSTD_DCtx *context;
    msgpack_zone *frame_zone;  /* lasts as long as the store */
    msgpack_zone *answer_zone; /* holds the latest answer */
    bool is_damaged;
};

static msgpack_object_array report_damage(Store *store)
{
    store->is_damaged = true;
    return EMPTY;
}

static msgpack_object_array unpack(Store *store, msgpack_zone *zone, const char *bytes, size_t size)
{
    msgpack_object object;
    msgpack_unpack_return result = msgpack_unpack(bytes, size, NULL, zone, &object);
    if (result != MSGPACK_UNPACK_SUCCESS || object.type != MSGPACK_OBJECT_ARRAY)
        return report_damage(store);
    return object.via.array;
}

static msgpack_object_array read_frame(Store *store, guint32 number)
{
    size_t length = 0;
    const char *block = vf_memo_file_block(store->file, number, &length);
    if (!block)
        return report_damage(store);

    unsigned long long size = ZSTD_getFrameContentSize(block, length);
    if (size > MAX_FRAME_BYTES)
        return report_damage(store);

    char *bytes = msgpack_zone_malloc(store->frame_zone, size);
    size_t decompressed = ZSTD_decompressDCtx(store->context, bytes, size, block, length);
    if (decompressed != size)
        return report_damage(store);

    return unpack(store, store->frame_zone, bytes, size);
}

static msgpack_object_array get_frame(Store *store, guint32 number)
{
    if (number >= vf_memo_file_block_count(store->file))
        return EMPTY;

    msgpack_object_array *frame = g_hash_table_lookup(store->frames, GUINT_TO_POINTER(number));
    if (!frame) {
        frame = msgpack_zone_malloc(store->frame_zone, sizeof *frame);
        *frame = read_frame(store, number);
        g_hash_table_insert(store->frames, GUINT_TO_POINTER(number), frame);
    }
    return *frame;
}

Store *store_open(VfMemoFile *file)
{
    if (!file)
        return NULL;

    Store *store = g_new(Store, 1);
    *store = (Store){
        .file = file,
        .frames = g_hash_table_new(NULL, NULL),
        .context = ZSTD_createDCtx(),
        .frame_zone = msgpack_zone_new(ZONE_CHUNK_BYTES),
        .answer_zone = msgpack_zone_new(ZONE_CHUNK_BYTES),
    };

    msgpack_object_array header = get_frame(store, HEADER_FRAME);
    if (header.size == 1)
        store->key_frame_count = header.ptr[0].via.u64;
    if (store->key_frame_count == 0) {
        store_close(store);
        return NULL;
    }
    return store;
}

void store_close(Store *store)
{
    vf_memo_file_close(store->file);
    g_hash_table_unref(store->frames);
    ZSTD_freeDCtx(store->context);
    msgpack_zone_free(store->frame_zone);
    msgpack_zone_free(store->answer_zone);
    g_free(store);
}

static msgpack_object_array unwrap(Store *store, const msgpack_object *wrapped)
{
    msgpack_zone_clear(store->answer_zone);
    return unpack(store, store->answer_zone, wrapped->via.bin.ptr, wrapped->via.bin.size);
}

msgpack_object_array store_value(Store *store, const char *key)
{
    guint32 number = FIRST_KEY_FRAME + frame_of_key(key, store->key_frame_count);
    msgpack_object_array pairs = get_frame(store, number);

    size_t length = strlen(key);
    for (guint i = 0; i + 1 < pairs.size; i += 2) {
        msgpack_object_str candidate = pairs.ptr[i].via.str;
        if (candidate.size == length && memcmp(candidate.ptr, key, length) == 0)
            return unwrap(store, &pairs.ptr[i + 1]);
    }
    return EMPTY;
}

guint64 store_number(Store *store, const char *key)
{
    msgpack_object_array value = store_value(store, key);
    if (value.size == 0)
        return 0;
    return value.ptr[0].via.u64;
}

msgpack_object_array store_record(Store *store, guint32 number)
{
    guint32 first_frame = FIRST_KEY_FRAME + store->key_frame_count;
    msgpack_object_array records = get_frame(store, first_frame + number / RECORDS_PER_FRAME);

    guint index = number % RECORDS_PER_FRAME;
    if (index >= records.size)
        return EMPTY;
    return unwrap(store, &records.ptr[index]);
}

bool store_is_damaged(const Store *store)
{
    return store->is_damaged;
}
