#include "verdictfs/compare.h"

static const char *const NAMES[VF_STATUS_COUNT] = {
    [VF_STATUS_AGREE] = "agree", [VF_STATUS_PARTIAL] = "partial", [VF_STATUS_DIFFER] = "differ",
    [VF_STATUS_SKIP] = "skip",   [VF_STATUS_ERROR] = "error",
};

VfStatus vf_status_of(VfOutcome oracle, VfOutcome subject, bool same_text, bool partial)
{
    if (oracle == VF_FAILED || subject == VF_FAILED)
        return VF_STATUS_ERROR;
    if (oracle == VF_SKIPPED || subject == VF_SKIPPED)
        return VF_STATUS_SKIP;
    if (!same_text)
        return VF_STATUS_DIFFER;
    return partial ? VF_STATUS_PARTIAL : VF_STATUS_AGREE;
}

const char *vf_status_name(VfStatus status)
{
    return NAMES[status];
}

bool vf_status_from_name(const char *name, VfStatus *status)
{
    for (VfStatus candidate = 0; candidate < VF_STATUS_COUNT; candidate++) {
        if (g_str_equal(name, NAMES[candidate])) {
            *status = candidate;
            return true;
        }
    }
    return false;
}

bool vf_status_fails(VfStatus status)
{
    return status != VF_STATUS_AGREE && status != VF_STATUS_SKIP;
}
