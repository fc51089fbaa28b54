/* The ways in which a side fails. */
#include "runner.h"

static const char *const PHRASES[VF_FAILURE_KIND_COUNT] = {
    [VF_NO_FAILURE] = "failed",
    [VF_FAILURE_TIMED_OUT] = "ran out of time",
    [VF_FAILURE_CANCELLED] = "was interrupted",
    [VF_FAILURE_NOT_STARTED] = "could not start",
    [VF_FAILURE_NO_JSON] = "printed no JSON",
    [VF_FAILURE_OUT_OF_MEMORY] = "printed too much while memory was short",
    [VF_FAILURE_UNREADABLE_NOTES] = "wrote notes that can't be read",
    [VF_FAILURE_MALFORMED_NOTES] = "wrote notes that are not a JSON object",
    [VF_FAILURE_CHANGING_INPUT] = "had an input that changed in every run",
    [VF_FAILURE_NO_SNAPSHOT] = "has no snapshot yet",
    [VF_FAILURE_UNREADABLE_SNAPSHOT] = "has a snapshot that can't be read",
    [VF_FAILURE_DAMAGED_SNAPSHOT] = "has a damaged snapshot",
    [VF_FAILURE_NOT_CAPTURED] = "gave what can't be captured",
    [VF_FAILURE_FILTER] = "has a filter that failed",
};

char *vf_failure_describe(VfFailure failure)
{
    switch (failure.kind) {
    case VF_FAILURE_EXITED:
        return vf_output_describe(&(VfOutput){.ending = VF_EXITED, .code = failure.code});
    case VF_FAILURE_SIGNALLED:
        return vf_output_describe(&(VfOutput){.ending = VF_SIGNALLED, .code = failure.code});
    case VF_FAILURE_OUTPUT_TOO_LONG:
        return g_strdup_printf("printed more than the limit of %d MiB", VF_OUTPUT_LIMIT >> 20);
    case VF_FAILURE_TEXT_TOO_LONG:
        return g_strdup_printf("printed more than the limit of %d MiB as JSON",
                               VF_TEXT_LIMIT >> 20);
    default:
        return g_strdup(PHRASES[failure.kind]);
    }
}

void vf_result_fail(VfResult *result, VfFailure failure, char *reason)
{
    result->outcome = VF_FAILED;
    result->failure = failure;
    result->reason = reason ? reason : vf_failure_describe(failure);
    g_string_truncate(result->text, 0);
}
