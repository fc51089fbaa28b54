/* Other programs' output, cut to a size that a report can hold. */
#include "internal.h"

enum {
    MAX_STDERR_BYTES = 4 << 10,
    MAX_CONTINUATION_BYTES = 3, /* in one UTF-8 character */
};

/* Where the character starts that the byte at `offset` is a part of. */
static size_t character_start(const char *bytes, size_t offset)
{
    for (size_t back = 0; back <= MIN(offset, MAX_CONTINUATION_BYTES); back++) {
        bool is_continuation = ((guchar)bytes[offset - back] & 0xC0) == 0x80;
        if (!is_continuation)
            return offset - back;
    }
    return offset;
}

char *vf_excerpt(const char *bytes, size_t length, size_t max_bytes)
{
    GString *out = g_string_new(NULL);
    if (length <= max_bytes) {
        vf_text_append_visible(out, bytes, length, /*multiline=*/true);
        return g_string_free(out, FALSE);
    }

    size_t head_end = character_start(bytes, max_bytes / 2);
    size_t tail_start = character_start(bytes, length - max_bytes / 2);
    vf_text_append_visible(out, bytes, head_end, /*multiline=*/true);
    g_string_append_printf(out, "\n[%zu more bytes]\n", tail_start - head_end);
    vf_text_append_visible(out, bytes + tail_start, length - tail_start, /*multiline=*/true);
    return g_string_free(out, FALSE);
}

/* Unlike vf_engine_load, this never runs a side, and so can't change the verdict. */
static VfResult *stored_result(const VfEngine *engine, const VfAnswer *answer)
{
    if (answer->result)
        return vf_result_ref(answer->result);
    return vf_cache_load(vf_engine_cache(engine), &answer->entry, /*with_inputs=*/false);
}

char *vf_stderr_excerpt(const VfEngine *engine, const VfVerdict *verdict, VfSide side)
{
    if (!vf_status_fails(verdict->status) || verdict->answers[side].origin != VF_FROM_COMMAND)
        return NULL;

    g_autoptr(VfResult) result = stored_result(engine, &verdict->answers[side]);
    if (!result || result->errors->len == 0)
        return NULL;
    return vf_excerpt(result->errors->str, result->errors->len, MAX_STDERR_BYTES);
}

void vf_put_stderr(VfJsonWriter *writer, const VfEngine *engine, const VfVerdict *verdict)
{
    g_autofree char *oracle = vf_stderr_excerpt(engine, verdict, VF_ORACLE);
    g_autofree char *subject = vf_stderr_excerpt(engine, verdict, VF_SUBJECT);
    if (!oracle && !subject)
        return;

    vf_json_key(writer, "stderr");
    vf_json_open(writer, '{');
    if (oracle)
        vf_json_member(writer, vf_side_key(VF_ORACLE), oracle);
    if (subject)
        vf_json_member(writer, vf_side_key(VF_SUBJECT), subject);
    vf_json_close(writer, '}');
}
