#include "verdictfs/run.h"

#include <string.h>

GPtrArray *vf_inputs_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void vf_inputs_add(GPtrArray *inputs, VfAnchor anchor, VfAsk ask, const char *path, VfLook look)
{
    size_t size = strlen(path) + 1;
    VfInput *input = g_malloc(sizeof *input + size);
    *input = (VfInput){look.state, anchor, ask, look.type};
    memcpy(input->path, path, size);
    g_ptr_array_add(inputs, input);
}

VfHash vf_inputs_id(const GPtrArray *inputs)
{
    VfHash id = {0};
    for (guint i = 0; i < inputs->len; i++) {
        const VfInput *input = inputs->pdata[i];
        vf_hash_add(&id, input, offsetof(VfInput, path) + strlen(input->path));
    }
    return id;
}

VfResult *vf_result_new(void)
{
    VfResult *result = g_atomic_rc_box_new0(VfResult);
    result->text = g_string_new(NULL);
    result->errors = g_string_new(NULL);
    result->notes = g_string_new(NULL);
    for (int group = 0; group < VF_INPUT_GROUPS; group++)
        result->inputs[group] = vf_inputs_new();
    return result;
}

VfResult *vf_result_passing(VfOutcome outcome, const char *format, ...)
{
    VfResult *result = vf_result_new();
    va_list arguments;
    va_start(arguments, format);
    result->reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    result->outcome = outcome;
    result->life = VF_PASSING;
    return result;
}

VfResult *vf_result_ref(const VfResult *result)
{
    return g_atomic_rc_box_acquire((VfResult *)result);
}

static void clear_result(void *data)
{
    VfResult *result = data;
    g_free(result->reason);
    g_free(result->partial);
    g_free(result->cause);
    g_free(result->unsteady);
    vf_string_free(result->text);
    vf_string_free(result->errors);
    vf_string_free(result->notes);
    for (int group = 0; group < VF_INPUT_GROUPS; group++)
        g_ptr_array_unref(result->inputs[group]);
}

void vf_result_unref(VfResult *result)
{
    g_atomic_rc_box_release_full(result, clear_result);
}
