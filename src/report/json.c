/* A fixture's JSON files: each side's own, and diff.json. */
#include "internal.h"

const char *vf_side_key(VfSide side)
{
    return side == VF_ORACLE ? "oracle" : "subject";
}

void vf_write_side_json(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                        const VfVerdict *verdict)
{
    const VfResult *result = verdict->answers[vf_only_side(verdict->sides)].result;
    if (result->outcome == VF_PRINTED) {
        g_string_append_len(out, result->text->str, (gssize)result->text->len);
        return;
    }

    VfStatus status = result->outcome == VF_FAILED ? VF_STATUS_ERROR : VF_STATUS_SKIP;
    VfJsonWriter writer = {.out = out};
    vf_json_open(&writer, '{');
    vf_json_key(&writer, "verdictfs");
    vf_json_open(&writer, '{');
    vf_json_member(&writer, "status", vf_status_name(status));
    vf_json_member(&writer, "reason", result->reason);
    vf_json_close(&writer, '}');
    vf_json_close(&writer, '}');
}

static void put_differing_path(const char *path, const VfJson *const values[VF_SIDE_COUNT],
                               void *data)
{
    VfJsonWriter *writer = data;
    vf_json_open(writer, '{');
    vf_json_member(writer, "path", path);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!values[side])
            continue;
        vf_json_key(writer, vf_side_key(side));
        vf_json_put_value(writer, values[side]);
    }
    vf_json_close(writer, '}');
}

void vf_write_diff_json(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                        const VfVerdict *verdict)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    VfList differences = vf_tree_differences_of(arena, verdict);
    g_autofree char *reason = vf_verdict_reason(verdict);

    VfJsonWriter writer = {.out = out};
    vf_json_open(&writer, '{');
    vf_json_member(&writer, "status", vf_status_name(verdict->status));
    if (reason)
        vf_json_member(&writer, "reason", reason);

    vf_json_key(&writer, "differences");
    vf_json_open(&writer, '[');
    vf_for_each_differing_path(differences, put_differing_path, &writer);
    vf_json_close(&writer, ']');
    vf_json_close(&writer, '}');
}
