/* Why a verdict is `error`, `skip` or `partial`. */
#include "verdictfs/engine/verdicts.h"

#include <string.h>

bool vf_side_is_to_blame(const VfVerdict *verdict, VfSide side)
{
    const VfAnswer *answer = &verdict->answers[side];
    switch (verdict->status) {
    case VF_STATUS_ERROR:
        return answer->entry.outcome == VF_FAILED;
    case VF_STATUS_SKIP:
        return answer->entry.outcome == VF_SKIPPED;
    case VF_STATUS_PARTIAL:
        return answer->partial;
    default:
        return false;
    }
}

const char *vf_fixture_reason(const VfVerdict *verdict)
{
    const VfFixture *fixture = verdict->fixture;
    const char *problem = vf_fixture_problem(fixture);
    if (problem)
        return problem;
    if (vf_fixture_exclusion(fixture))
        return verdict->answers[VF_ORACLE].result->reason;
    return NULL;
}

char *vf_side_reason(const VfVerdict *verdict, VfSide side)
{
    const VfSideConfig *config = &verdict->fixture->config->sides[side];
    const VfResult *result = verdict->answers[side].result;

    if (result->outcome == VF_FAILED)
        return g_strdup_printf("%s %s", config->name, result->reason);
    if (result->outcome == VF_SKIPPED)
        return g_strdup_printf("%s: %s", config->name, result->reason);
    if (result->left_out)
        return g_strdup_printf("%s left out: %s", config->name, result->left_out);
    return g_strdup_printf("%s printed a placeholder: %s", config->name, config->placeholder_text);
}

char *vf_verdict_reason(const VfVerdict *verdict)
{
    const char *fixture_reason = vf_fixture_reason(verdict);
    if (fixture_reason)
        return g_strdup(fixture_reason);

    g_autoptr(GString) line = g_string_new(NULL);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!vf_side_is_to_blame(verdict, side))
            continue;

        g_autofree char *reason = vf_side_reason(verdict, side);
        if (line->len > 0)
            g_string_append(line, "; ");
        g_string_append_len(line, reason, (gssize)strcspn(reason, "\n"));
    }
    return line->len > 0 ? g_strdup(line->str) : NULL;
}
