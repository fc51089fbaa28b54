#include "record.h"

#include <msgpack.h>
#include <string.h>
#include <zstd.h>

enum {
    RECORD_VERSION = 1,
    RECORD_FIELD_COUNT = 13,
    COMPRESSION_LEVEL = 3,
};

/* An input is stored as an array of these. */
enum {
    INPUT_BASE,
    INPUT_QUERY,
    INPUT_TYPE,
    INPUT_PATH,
    INPUT_STATE,
    INPUT_FIELD_COUNT,
};

#define MAX_RECORD_SIZE ((unsigned long long)VF_TEXT_LIMIT + 2ULL * VF_OUTPUT_LIMIT)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(msgpack_unpacked, msgpack_unpacked_destroy)

static int append_to_string(void *string, const char *bytes, size_t length)
{
    g_string_append_len(string, bytes, (gssize)length);
    return 0;
}

static void pack_key(msgpack_packer *packer, const char *name)
{
    msgpack_pack_str_with_body(packer, name, strlen(name));
}

static void pack_number_field(msgpack_packer *packer, const char *name, int number)
{
    pack_key(packer, name);
    msgpack_pack_int(packer, number);
}

static void pack_bytes_field(msgpack_packer *packer, const char *name, const void *bytes,
                             size_t length)
{
    pack_key(packer, name);
    msgpack_pack_bin_with_body(packer, bytes, length);
}

static void pack_optional_field(msgpack_packer *packer, const char *name, const char *text)
{
    pack_key(packer, name);
    if (text)
        msgpack_pack_bin_with_body(packer, text, strlen(text));
    else
        msgpack_pack_nil(packer);
}

static void pack_inputs(msgpack_packer *packer, const GPtrArray *inputs)
{
    msgpack_pack_array(packer, inputs->len);
    for (guint i = 0; i < inputs->len; i++) {
        const VfInput *input = inputs->pdata[i];
        msgpack_pack_array(packer, INPUT_FIELD_COUNT);
        msgpack_pack_uint8(packer, input->base);
        msgpack_pack_uint8(packer, input->query);
        msgpack_pack_uint8(packer, input->type);
        msgpack_pack_bin_with_body(packer, input->path, strlen(input->path));
        msgpack_pack_bin_with_body(packer, &input->state, sizeof input->state);
    }
}

GString *vf_inputs_encode(const GPtrArray *inputs)
{
    GString *bytes = g_string_new(NULL);
    msgpack_packer packer = {.data = bytes, .callback = append_to_string};
    pack_inputs(&packer, inputs);
    return bytes;
}

GString *vf_record_encode(const VfResult *result)
{
    GString *bytes = g_string_sized_new(result->text->len + result->notes->len + 1024);
    msgpack_packer packer = {.data = bytes, .callback = append_to_string};
    VfHash tool_parts = vf_inputs_id(result->inputs[VF_TOOL_PARTS]);

    msgpack_pack_map(&packer, RECORD_FIELD_COUNT);
    pack_number_field(&packer, "version", RECORD_VERSION);
    pack_number_field(&packer, "outcome", result->outcome);
    pack_number_field(&packer, "failure", result->failure.kind);
    pack_number_field(&packer, "code", result->failure.code);
    pack_bytes_field(&packer, "tool", &tool_parts, sizeof tool_parts);
    pack_key(&packer, "files");
    pack_inputs(&packer, result->inputs[VF_OWN_FILES]);

    pack_optional_field(&packer, "reason", result->reason);
    pack_optional_field(&packer, "partial", result->left_out);
    pack_optional_field(&packer, "cause", result->run_reason);
    pack_optional_field(&packer, "remarks", result->remarks);

    pack_bytes_field(&packer, "text", result->text->str, result->text->len);
    pack_bytes_field(&packer, "stderr", result->errors->str, result->errors->len);
    pack_bytes_field(&packer, "notes", result->notes->str, result->notes->len);
    return bytes;
}

static bool is_named(const msgpack_object *key, const char *name)
{
    if (key->type != MSGPACK_OBJECT_STR || key->via.str.size != strlen(name))
        return false;
    return memcmp(key->via.str.ptr, name, strlen(name)) == 0;
}

/* NULL if the map has no such field. Each reader below takes NULL, and then fails. */
static const msgpack_object *find_field(const msgpack_object *map, const char *name)
{
    if (map->type != MSGPACK_OBJECT_MAP)
        return NULL;

    for (guint i = 0; i < map->via.map.size; i++)
        if (is_named(&map->via.map.ptr[i].key, name))
            return &map->via.map.ptr[i].val;
    return NULL;
}

static bool has_type(const msgpack_object *object, msgpack_object_type type)
{
    return object && object->type == type;
}

static bool is_number_below(const msgpack_object *object, guint64 limit)
{
    return has_type(object, MSGPACK_OBJECT_POSITIVE_INTEGER) && object->via.u64 < limit;
}

static bool read_hash(const msgpack_object *object, VfHash *hash)
{
    if (!has_type(object, MSGPACK_OBJECT_BIN) || object->via.bin.size != sizeof *hash)
        return false;
    memcpy(hash, object->via.bin.ptr, sizeof *hash);
    return true;
}

static char *read_text(const msgpack_object *object)
{
    if (!has_type(object, MSGPACK_OBJECT_BIN))
        return NULL;
    if (object->via.bin.size == 0)
        return g_strdup("");
    return g_strndup(object->via.bin.ptr, object->via.bin.size);
}

static bool read_bytes(const msgpack_object *object, GString *out)
{
    if (!has_type(object, MSGPACK_OBJECT_BIN))
        return false;
    g_string_append_len(out, object->via.bin.ptr, object->via.bin.size);
    return true;
}

static bool read_input(const msgpack_object *object, GPtrArray *inputs)
{
    if (!has_type(object, MSGPACK_OBJECT_ARRAY) || object->via.array.size != INPUT_FIELD_COUNT)
        return false;

    const msgpack_object *fields = object->via.array.ptr;
    bool has_valid_numbers = is_number_below(&fields[INPUT_BASE], VF_BASE_COUNT) &&
                             is_number_below(&fields[INPUT_QUERY], VF_QUERY_COUNT) &&
                             is_number_below(&fields[INPUT_TYPE], VF_FILE_TYPE_COUNT);
    g_autofree char *path = read_text(&fields[INPUT_PATH]);
    VfFileInfo info = {0};
    if (!has_valid_numbers || !path || !read_hash(&fields[INPUT_STATE], &info.state))
        return false;

    info.type = fields[INPUT_TYPE].via.u64;
    vf_inputs_add(inputs, fields[INPUT_BASE].via.u64, fields[INPUT_QUERY].via.u64, path, info);
    return true;
}

static bool read_inputs(const msgpack_object *list, GPtrArray *inputs)
{
    if (!has_type(list, MSGPACK_OBJECT_ARRAY))
        return false;

    for (guint i = 0; i < list->via.array.size; i++)
        if (!read_input(&list->via.array.ptr[i], inputs))
            return false;
    return true;
}

/* Fails unless the bytes are exactly one value. */
static bool unpack(const GString *bytes, msgpack_unpacked *unpacked)
{
    size_t end = 0;
    msgpack_unpack_return status = msgpack_unpack_next(unpacked, bytes->str, bytes->len, &end);
    return status == MSGPACK_UNPACK_SUCCESS && end == bytes->len;
}

GPtrArray *vf_inputs_decode(const GString *bytes)
{
    g_auto(msgpack_unpacked) unpacked = {0};
    g_autoptr(GPtrArray) inputs = vf_inputs_new();
    if (!unpack(bytes, &unpacked) || !read_inputs(&unpacked.data, inputs))
        return NULL;
    return g_steal_pointer(&inputs);
}

/* Older records don't say. */
static VfFailure read_failure(const msgpack_object *map)
{
    const msgpack_object *kind = find_field(map, "failure");
    const msgpack_object *code = find_field(map, "code");
    if (!is_number_below(kind, VF_FAILURE_KIND_COUNT) || !is_number_below(code, G_MAXINT))
        return (VfFailure){.kind = VF_NO_FAILURE};
    return (VfFailure){.kind = kind->via.u64, .code = (int)code->via.u64};
}

static bool read_result(const msgpack_object *map, VfResult *result)
{
    const msgpack_object *outcome = find_field(map, "outcome");
    if (!is_number_below(outcome, VF_OUTCOME_COUNT))
        return false;
    result->outcome = outcome->via.u64;
    result->failure = read_failure(map);

    result->reason = read_text(find_field(map, "reason"));
    result->left_out = read_text(find_field(map, "partial"));
    result->run_reason = read_text(find_field(map, "cause"));
    result->remarks = read_text(find_field(map, "remarks"));
    if (result->outcome != VF_PRINTED && !result->reason)
        return false;

    return read_inputs(find_field(map, "files"), result->inputs[VF_OWN_FILES]) &&
           read_bytes(find_field(map, "text"), result->text) &&
           read_bytes(find_field(map, "stderr"), result->errors) &&
           read_bytes(find_field(map, "notes"), result->notes);
}

VfResult *vf_record_decode(const GString *bytes, VfHash *tool_parts)
{
    g_auto(msgpack_unpacked) unpacked = {0};
    if (!unpack(bytes, &unpacked))
        return NULL;

    const msgpack_object *map = &unpacked.data;
    const msgpack_object *version = find_field(map, "version");
    if (!has_type(version, MSGPACK_OBJECT_POSITIVE_INTEGER) || version->via.u64 != RECORD_VERSION)
        return NULL;

    g_autoptr(VfResult) result = vf_result_new();
    if (!read_hash(find_field(map, "tool"), tool_parts) || !read_result(map, result))
        return NULL;
    return g_steal_pointer(&result);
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
    GString *packed = g_string_new(NULL);
    g_string_set_size(packed, ZSTD_compressBound(plain->len));

    size_t size =
        ZSTD_compress(packed->str, packed->len, plain->str, plain->len, COMPRESSION_LEVEL);
    g_string_truncate(packed, ZSTD_isError(size) ? 0 : size);
    return packed;
}

GString *vf_decompress(const GString *packed)
{
    /* zstd's codes for "unknown" and "error" are huge numbers, so they fail this test too. */
    unsigned long long size = ZSTD_getFrameContentSize(packed->str, packed->len);
    if (size > MAX_RECORD_SIZE)
        return NULL;

    g_autoptr(GString) plain = g_string_sized_new(size);
    g_string_set_size(plain, size);
    if (ZSTD_decompress(plain->str, size, packed->str, packed->len) != size)
        return NULL;
    return g_steal_pointer(&plain);
}
