#include "runner.h"

#include <string.h>

VfResult *vf_result_new(void)
{
    VfResult *result = g_atomic_rc_box_new0(VfResult);
    result->text = g_string_new(NULL);
    result->errors = g_string_new(NULL);
    result->notes = g_string_new(NULL);
    for (int group = 0; group < VF_INPUT_GROUP_COUNT; group++)
        result->inputs[group] = vf_inputs_new();
    return result;
}

VfResult *vf_result_failure(VfFailureKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    VfResult *result = vf_result_new();
    vf_result_fail(result, (VfFailure){.kind = kind}, reason);
    result->cache_policy = VF_TRANSIENT;
    return result;
}

VfResult *vf_result_skip(const char *reason)
{
    VfResult *result = vf_result_new();
    result->outcome = VF_SKIPPED;
    result->reason = g_strdup(reason);
    result->cache_policy = VF_TRANSIENT;
    return result;
}

void vf_result_remark(VfResult *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *remark = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *line = vf_text_visible(remark);
    if (result->remarks && strstr(result->remarks, line))
        return;
    g_autofree char *before = result->remarks;
    result->remarks = g_strconcat(before ? before : "", line, "\n", NULL);
}

void vf_result_mark_transient(VfResult *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *remark = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    result->cache_policy = VF_TRANSIENT;
    vf_result_remark(result, "%s", remark);
}

VfResult *vf_result_ref(const VfResult *result)
{
    return g_atomic_rc_box_acquire((VfResult *)result);
}

static void clear_result(void *data)
{
    VfResult *result = data;
    g_free(result->reason);
    g_free(result->left_out);
    g_free(result->run_reason);
    g_free(result->remarks);
    g_free(result->changed_input);
    vf_string_free(result->text);
    vf_string_free(result->errors);
    vf_string_free(result->notes);
    for (int group = 0; group < VF_INPUT_GROUP_COUNT; group++)
        g_ptr_array_unref(result->inputs[group]);
}

void vf_result_unref(VfResult *result)
{
    g_atomic_rc_box_release_full(result, clear_result);
}
