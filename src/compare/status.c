#include "verdictfs/compare.h"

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
    static const char *const NAMES[] = {"agree", "partial", "differ", "skip", "error"};
    return NAMES[status];
}

bool vf_status_fails(VfStatus status)
{
    return status != VF_STATUS_AGREE && status != VF_STATUS_SKIP;
}
