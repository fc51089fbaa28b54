/* A record is a msgpack array with the fields of RecordField. Each example in it is an array of its
 * numbers, then its strings. A string is `bin`, as it need not be UTF-8, or `nil` for NULL. */
#include "failure_record.h"

#include <msgpack.h>
#include <string.h>

typedef enum {
    FIELD_REASON,
    FIELD_FINGERPRINT,
    FIELD_DIFFERENCE_COUNT,
    FIELD_EXAMPLES,
    FIELD_COUNT,
} RecordField;

typedef enum {
    NUMBER_KIND,
    NUMBER_SIDE,
    NUMBER_ORACLE_SHAPE,
    NUMBER_SUBJECT_SHAPE,
    NUMBER_COUNT,
} ExampleNumber;

/* Where each string of an example is in a VfDifference. */
static const size_t STRING_OFFSETS[] = {
    offsetof(VfDifference, signature.name),
    offsetof(VfDifference, signature.where),
    offsetof(VfDifference, signature.shapes[VF_ORACLE].node_kind),
    offsetof(VfDifference, signature.shapes[VF_SUBJECT].node_kind),
    offsetof(VfDifference, signature.labels[VF_ORACLE]),
    offsetof(VfDifference, signature.labels[VF_SUBJECT]),
    offsetof(VfDifference, signature.values[VF_ORACLE]),
    offsetof(VfDifference, signature.values[VF_SUBJECT]),
    offsetof(VfDifference, signature.crash_place),
    offsetof(VfDifference, signature.crash_message),
    offsetof(VfDifference, paths[VF_ORACLE]),
    offsetof(VfDifference, paths[VF_SUBJECT]),
    offsetof(VfDifference, position),
};

enum {
    STRING_COUNT = G_N_ELEMENTS(STRING_OFFSETS),
    STRING_CHUNK_SIZE = 256,
};

static int append_bytes(void *record, const char *bytes, size_t length)
{
    g_string_append_len(record, bytes, (gssize)length);
    return 0;
}

static void pack_string(msgpack_packer *packer, const char *text)
{
    if (text)
        msgpack_pack_bin_with_body(packer, text, strlen(text));
    else
        msgpack_pack_nil(packer);
}

static void pack_example(msgpack_packer *packer, const VfDifference *example)
{
    const VfSignature *signature = &example->signature;
    const guint numbers[NUMBER_COUNT] = {
        [NUMBER_KIND] = signature->kind,
        [NUMBER_SIDE] = signature->side,
        [NUMBER_ORACLE_SHAPE] = signature->shapes[VF_ORACLE].type,
        [NUMBER_SUBJECT_SHAPE] = signature->shapes[VF_SUBJECT].type,
    };

    msgpack_pack_array(packer, NUMBER_COUNT + STRING_COUNT);
    for (int i = 0; i < NUMBER_COUNT; i++)
        msgpack_pack_uint32(packer, numbers[i]);
    for (int i = 0; i < STRING_COUNT; i++)
        pack_string(packer, G_STRUCT_MEMBER(const char *, example, STRING_OFFSETS[i]));
}

GString *vf_failure_record_encode(const char *reason, const char *fingerprint,
                                  guint difference_count, const GPtrArray *examples)
{
    GString *record = g_string_new(NULL);
    msgpack_packer packer = {.data = record, .callback = append_bytes};

    msgpack_pack_array(&packer, FIELD_COUNT);
    pack_string(&packer, reason);
    pack_string(&packer, fingerprint);
    msgpack_pack_uint32(&packer, difference_count);

    msgpack_pack_array(&packer, examples->len);
    for (guint i = 0; i < examples->len; i++)
        pack_example(&packer, examples->pdata[i]);
    return record;
}

static bool is_array_of(const msgpack_object *object, guint size)
{
    return object->type == MSGPACK_OBJECT_ARRAY && object->via.array.size == size;
}

static bool is_number_below(const msgpack_object *object, guint64 limit)
{
    return object->type == MSGPACK_OBJECT_POSITIVE_INTEGER && object->via.u64 < limit;
}

static const char *read_string(GStringChunk *strings, const msgpack_object *object)
{
    if (object->type != MSGPACK_OBJECT_BIN)
        return NULL;
    if (object->via.bin.size == 0)
        return "";
    return g_string_chunk_insert_len(strings, object->via.bin.ptr, object->via.bin.size);
}

static bool read_example(GStringChunk *strings, const msgpack_object *object, VfDifference *example)
{
    static const guint LIMITS[NUMBER_COUNT] = {
        [NUMBER_KIND] = VF_DIFFERENCE_KIND_COUNT,
        [NUMBER_SIDE] = VF_SIDE_COUNT,
        [NUMBER_ORACLE_SHAPE] = VF_SHAPE_TYPE_COUNT,
        [NUMBER_SUBJECT_SHAPE] = VF_SHAPE_TYPE_COUNT,
    };
    if (!is_array_of(object, NUMBER_COUNT + STRING_COUNT))
        return false;

    const msgpack_object *numbers = object->via.array.ptr;
    for (int i = 0; i < NUMBER_COUNT; i++)
        if (!is_number_below(&numbers[i], LIMITS[i]))
            return false;

    VfSignature *signature = &example->signature;
    signature->kind = numbers[NUMBER_KIND].via.u64;
    signature->side = numbers[NUMBER_SIDE].via.u64;
    signature->shapes[VF_ORACLE].type = numbers[NUMBER_ORACLE_SHAPE].via.u64;
    signature->shapes[VF_SUBJECT].type = numbers[NUMBER_SUBJECT_SHAPE].via.u64;

    const msgpack_object *texts = numbers + NUMBER_COUNT;
    for (int i = 0; i < STRING_COUNT; i++)
        G_STRUCT_MEMBER(const char *, example, STRING_OFFSETS[i]) = read_string(strings, &texts[i]);
    return true;
}

static VfFailureSummary *read_summary(const msgpack_object *record)
{
    if (!is_array_of(record, FIELD_COUNT))
        return NULL;

    const msgpack_object *fields = record->via.array.ptr;
    if (fields[FIELD_FINGERPRINT].type != MSGPACK_OBJECT_BIN ||
        !is_number_below(&fields[FIELD_DIFFERENCE_COUNT], G_MAXUINT) ||
        fields[FIELD_EXAMPLES].type != MSGPACK_OBJECT_ARRAY)
        return NULL;

    const msgpack_object_array *examples = &fields[FIELD_EXAMPLES].via.array;
    g_autoptr(VfFailureSummary) summary =
        g_malloc0(sizeof(VfFailureSummary) + examples->size * sizeof(VfDifference));
    summary->strings = g_string_chunk_new(STRING_CHUNK_SIZE);
    summary->reason = read_string(summary->strings, &fields[FIELD_REASON]);
    summary->fingerprint = read_string(summary->strings, &fields[FIELD_FINGERPRINT]);
    summary->difference_count = fields[FIELD_DIFFERENCE_COUNT].via.u64;
    summary->example_count = examples->size;

    for (guint i = 0; i < examples->size; i++)
        if (!read_example(summary->strings, &examples->ptr[i], &summary->examples[i]))
            return NULL;
    return g_steal_pointer(&summary);
}

VfFailureSummary *vf_failure_record_decode(const GString *record)
{
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);

    VfFailureSummary *summary = NULL;
    if (msgpack_unpack_next(&unpacked, record->str, record->len, NULL) == MSGPACK_UNPACK_SUCCESS)
        summary = read_summary(&unpacked.data);

    msgpack_unpacked_destroy(&unpacked);
    return summary;
}

void vf_failure_summary_free(VfFailureSummary *summary)
{
    g_string_chunk_free(summary->strings);
    g_free(summary);
}
