/* One verdict, for people and for jq. */
#include "internal.h"

static void write_reason(GString *out, VfStatus status, const char *reason)
{
    g_string_append_printf(out, "%s: ", vf_status_name(status));
    vf_text_append_visible(out, reason, strlen(reason), true);
    g_string_append_c(out, '\n');
}

static void write_failure(GString *out, const VfVerdict *verdict, VfSide side)
{
    const GString *errors = verdict->answers[side].result->errors;
    g_string_append_printf(out,
                           "  %s's command: ", side == VF_ORACLE ? "the oracle" : "the subject");
    vf_append_visible(out, verdict->fixture->config->sides[side].command);
    g_string_append_c(out, '\n');
    for (const char *line = errors->str, *end = line + errors->len, *next; line < end;
         line = next + 1) {
        next = memchr(line, '\n', end - line);
        next = next ? next : end;
        vf_text_append_visible(g_string_append(out, "  | "), line, next - line, true);
        g_string_append_c(out, '\n');
    }
}

/* patch passes over what stands before a diff. */
static void write_other_versions(GString *out, const VfVerdict *verdict)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *meta[VF_SIDE_COUNT];
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        const GString *notes = verdict->answers[side].result->notes;
        meta[side] = strstr(notes->str, "\"meta\"")
                         ? vf_json_get(vf_json_parse(arena, notes->str, notes->len, NULL), "meta")
                         : NULL;
    }
    const VfSideConfig *sides = verdict->fixture->config->sides;
    VF_JSON_EACH (ours, meta[0] && meta[0]->type == VF_JSON_OBJECT ? meta[0] : NULL) {
        const char *tool = vf_arena_strndup(arena, ours->key + 1, ours->key_length - 2);
        const char *versions[] = {vf_json_string(arena, ours),
                                  vf_json_string(arena, vf_json_get(meta[1], tool))};
        if (!versions[0] || !versions[1] || g_str_equal(versions[0], versions[1]))
            continue;
        vf_append_visible(
            out, vf_arena_printf(arena, "note: the versions of %s differ: %s for %s, %s for %s",
                                 tool, versions[0], sides[0].name, versions[1], sides[1].name));
        g_string_append_c(out, '\n');
    }
}

void vf_report_diff(GString *out, const VfVerdict *verdict)
{
    const VfResult *oracle = verdict->answers[VF_ORACLE].result,
                   *subject = verdict->answers[VF_SUBJECT].result;
    const VfSideConfig *sides = verdict->fixture->config->sides;
    if (verdict->status == VF_STATUS_DIFFER) {
        write_other_versions(out, verdict);
        g_autoptr(VfSpans) spans = vf_spans_new(oracle->notes, subject->notes);
        vf_write_diff(out, (const char *[]){sides[0].name, sides[1].name},
                      (const GString *[]){oracle->text, subject->text}, spans);
        return;
    }
    const char *common = vf_fixture_reason(verdict);
    if (common)
        write_reason(out, verdict->status, common);
    for (int side = 0; side < VF_SIDE_COUNT && !common; side++) {
        if (!vf_side_is_to_blame(verdict, side))
            continue;
        g_autofree char *reason = vf_side_reason(verdict, side);
        write_reason(out, verdict->status, reason);
        if (verdict->status == VF_STATUS_ERROR && !sides[side].snapshot)
            write_failure(out, verdict, side);
    }
}

void vf_write_side_json(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                        const VfVerdict *verdict)
{
    const VfResult *result = verdict->answers[vf_only_side(verdict->sides)].result;
    if (result->outcome == VF_PRINTED) {
        g_string_append_len(out, result->text->str, result->text->len);
        return;
    }
    VfJsonWriter writer = {.out = out};
    vf_json_open(&writer, '{');
    vf_json_key(&writer, "verdictfs");
    vf_json_open(&writer, '{');
    vf_json_member(&writer, "status",
                   vf_status_name(result->outcome == VF_FAILED ? VF_STATUS_ERROR : VF_STATUS_SKIP));
    vf_json_member(&writer, "reason", result->reason);
    vf_json_close(&writer, '}');
    vf_json_close(&writer, '}');
}

void vf_write_diff_json(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                        const VfVerdict *verdict)
{
    VfJsonWriter writer = {.out = out};
    g_autofree char *reason = vf_verdict_reason(verdict);
    vf_json_open(&writer, '{');
    vf_json_member(&writer, "status", vf_status_name(verdict->status));
    if (reason)
        vf_json_member(&writer, "reason", reason);
    vf_json_key(&writer, "differences");
    if (verdict->status == VF_STATUS_DIFFER)
        vf_write_differences(&writer, (const GString *[]){verdict->answers[0].result->text,
                                                          verdict->answers[1].result->text});
    else
        vf_json_put_spelled(&writer, "[]", 2);
    vf_json_close(&writer, '}');
}

char *vf_fixture_name(const VfFixture *fixture)
{
    return g_strndup(fixture->path,
                     strlen(fixture->path) - (fixture->variant ? strlen(fixture->variant) + 1 : 0));
}
