#include "record.h"

#include <msgpack.h>
#include <string.h>
#include <zstd.h>

enum {
    VERSION = 1,
    LEVEL = 3,
    INPUT_FIELDS = 5
};

#define MAX_RECORD_SIZE ((unsigned long long)VF_TEXT_LIMIT + 2ULL * VF_OUTPUT_LIMIT)

typedef struct {
    const char *name;
    size_t offset;
} Field;

static const Field PHRASES[] = {
    {"reason", offsetof(VfResult, reason)},
    {"partial", offsetof(VfResult, partial)},
    {"cause", offsetof(VfResult, run_reason)},
    {"remarks", offsetof(VfResult, remarks)},
};

static const Field STREAMS[] = {
    {"text", offsetof(VfResult, text)},
    {"stderr", offsetof(VfResult, errors)},
    {"notes", offsetof(VfResult, notes)},
};

static int append(void *out, const char *bytes, size_t length)
{
    g_string_append_len(out, bytes, length);
    return 0;
}

static msgpack_packer *key(msgpack_packer *packer, const char *name)
{
    msgpack_pack_str_with_body(packer, name, strlen(name));
    return packer;
}

static void pack_inputs(msgpack_packer *packer, const GPtrArray *inputs)
{
    msgpack_pack_array(packer, inputs->len);
    for (guint i = 0; i < inputs->len; i++) {
        const VfInput *input = inputs->pdata[i];
        msgpack_pack_array(packer, INPUT_FIELDS);
        msgpack_pack_uint8(packer, input->base);
        msgpack_pack_uint8(packer, input->query);
        msgpack_pack_uint8(packer, input->type);
        msgpack_pack_bin_with_body(packer, input->path, strlen(input->path));
        msgpack_pack_bin_with_body(packer, &input->state, sizeof input->state);
    }
}

GString *vf_inputs_encode(const GPtrArray *inputs)
{
    msgpack_packer packer = {g_string_new(NULL), append};
    pack_inputs(&packer, inputs);
    return packer.data;
}

GString *vf_record_encode(const VfResult *result)
{
    msgpack_packer packer = {g_string_sized_new(result->text->len + result->notes->len + 1024),
                             append};
    VfHash tool_parts = vf_inputs_id(result->inputs[VF_TOOL_PARTS]);
    msgpack_pack_map(&packer, 4 + G_N_ELEMENTS(PHRASES) + G_N_ELEMENTS(STREAMS));
    msgpack_pack_int(key(&packer, "version"), VERSION);
    msgpack_pack_int(key(&packer, "outcome"), result->outcome);
    msgpack_pack_bin_with_body(key(&packer, "tool"), &tool_parts, sizeof tool_parts);
    pack_inputs(key(&packer, "files"), result->inputs[VF_OWN_FILES]);
    for (size_t i = 0; i < G_N_ELEMENTS(PHRASES); i++) {
        const char *phrase = G_STRUCT_MEMBER(char *, result, PHRASES[i].offset);
        if (phrase)
            msgpack_pack_bin_with_body(key(&packer, PHRASES[i].name), phrase, strlen(phrase));
        else
            msgpack_pack_nil(key(&packer, PHRASES[i].name));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(STREAMS); i++) {
        const GString *stream = G_STRUCT_MEMBER(GString *, result, STREAMS[i].offset);
        msgpack_pack_bin_with_body(key(&packer, STREAMS[i].name), stream->str, stream->len);
    }
    return packer.data;
}

static const msgpack_object *member(const msgpack_object *map, const char *name,
                                    msgpack_object_type type)
{
    for (guint i = 0; map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        const msgpack_object_kv *pair = &map->via.map.ptr[i];
        if (pair->key.type == MSGPACK_OBJECT_STR && pair->key.via.str.size == strlen(name) &&
            memcmp(pair->key.via.str.ptr, name, strlen(name)) == 0)
            return pair->val.type == type ? &pair->val : NULL;
    }
    return NULL;
}

static bool is_below(const msgpack_object *number, guint64 limit)
{
    return number && number->type == MSGPACK_OBJECT_POSITIVE_INTEGER && number->via.u64 < limit;
}

static bool read_hash(const msgpack_object *object, VfHash *hash)
{
    if (!object || object->type != MSGPACK_OBJECT_BIN || object->via.bin.size != sizeof *hash)
        return false;
    memcpy(hash, object->via.bin.ptr, sizeof *hash);
    return true;
}

static bool read_inputs(const msgpack_object *list, GPtrArray *inputs)
{
    if (!list || list->type != MSGPACK_OBJECT_ARRAY)
        return false;
    for (guint i = 0; i < list->via.array.size; i++) {
        const msgpack_object *item = &list->via.array.ptr[i];
        if (item->type != MSGPACK_OBJECT_ARRAY || item->via.array.size != INPUT_FIELDS)
            return false;
        const msgpack_object *fields = item->via.array.ptr;
        VfFileInfo look = {0};
        if (!is_below(&fields[0], VF_BASE_COUNT) || !is_below(&fields[1], VF_QUERY_COUNT) ||
            !is_below(&fields[2], VF_FILE_TYPE_COUNT) || fields[3].type != MSGPACK_OBJECT_BIN ||
            !read_hash(&fields[4], &look.state))
            return false;
        look.type = fields[2].via.u64;
        g_autofree char *path =
            g_strndup(fields[3].via.bin.size ? fields[3].via.bin.ptr : "", fields[3].via.bin.size);
        vf_inputs_add(inputs, fields[0].via.u64, fields[1].via.u64, path, look);
    }
    return true;
}

#define AUTO_UNPACKED __attribute__((cleanup(msgpack_unpacked_destroy))) msgpack_unpacked

static bool unpack(const GString *bytes, msgpack_unpacked *unpacked)
{
    size_t end = 0;
    return msgpack_unpack_next(unpacked, bytes->str, bytes->len, &end) == MSGPACK_UNPACK_SUCCESS &&
           end == bytes->len;
}

GPtrArray *vf_inputs_decode(const GString *bytes)
{
    AUTO_UNPACKED unpacked = {0};
    g_autoptr(GPtrArray) inputs = vf_inputs_new();
    return unpack(bytes, &unpacked) && read_inputs(&unpacked.data, inputs)
               ? g_steal_pointer(&inputs)
               : NULL;
}

VfResult *vf_record_decode(const GString *bytes, VfHash *tool_parts)
{
    AUTO_UNPACKED unpacked = {0};
    if (!unpack(bytes, &unpacked))
        return NULL;
    const msgpack_object *map = &unpacked.data;
    const msgpack_object *version = member(map, "version", MSGPACK_OBJECT_POSITIVE_INTEGER);
    const msgpack_object *outcome = member(map, "outcome", MSGPACK_OBJECT_POSITIVE_INTEGER);
    g_autoptr(VfResult) result = vf_result_new();
    if (!version || version->via.u64 != VERSION || !is_below(outcome, VF_OUTCOME_COUNT) ||
        !read_hash(member(map, "tool", MSGPACK_OBJECT_BIN), tool_parts) ||
        !read_inputs(member(map, "files", MSGPACK_OBJECT_ARRAY), result->inputs[VF_OWN_FILES]))
        return NULL;
    result->outcome = outcome->via.u64;
    for (size_t i = 0; i < G_N_ELEMENTS(PHRASES); i++) {
        const msgpack_object *phrase = member(map, PHRASES[i].name, MSGPACK_OBJECT_BIN);
        if (phrase)
            G_STRUCT_MEMBER(char *, result, PHRASES[i].offset) =
                g_strndup(phrase->via.bin.size ? phrase->via.bin.ptr : "", phrase->via.bin.size);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(STREAMS); i++) {
        const msgpack_object *stream = member(map, STREAMS[i].name, MSGPACK_OBJECT_BIN);
        if (!stream)
            return NULL;
        g_string_append_len(G_STRUCT_MEMBER(GString *, result, STREAMS[i].offset),
                            stream->via.bin.ptr, stream->via.bin.size);
    }
    return result->outcome == VF_PRINTED || result->reason ? g_steal_pointer(&result) : NULL;
}

size_t vf_record_cost(const VfResult *result)
{
    size_t length = result->text->len + result->notes->len + result->errors->len;
    return 2 * vf_string_capacity(ZSTD_compressBound(length));
}

size_t vf_decompression_cost(const GString *packed)
{
    unsigned long long size = ZSTD_getFrameContentSize(packed->str, packed->len);
    return size > MAX_RECORD_SIZE ? 0 : vf_string_capacity(size);
}

GString *vf_compress(const GString *plain)
{
    GString *packed = g_string_set_size(g_string_new(NULL), ZSTD_compressBound(plain->len));
    size_t size = ZSTD_compress(packed->str, packed->len, plain->str, plain->len, LEVEL);
    return g_string_truncate(packed, ZSTD_isError(size) ? 0 : size);
}

GString *vf_decompress(const GString *packed)
{
    unsigned long long size = ZSTD_getFrameContentSize(packed->str, packed->len);
    if (size > MAX_RECORD_SIZE)
        return NULL;
    g_autoptr(GString) plain = g_string_set_size(g_string_sized_new(size), size);
    return ZSTD_decompress(plain->str, size, packed->str, packed->len) == size
               ? g_steal_pointer(&plain)
               : NULL;
}
