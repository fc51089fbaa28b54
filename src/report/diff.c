/* A fixture's `diff`: the unified diff, or else why the sides can't be compared. */
#include "internal.h"

static void write_reason(GString *out, VfStatus status, const char *reason)
{
    g_string_append_printf(out, "%s: ", vf_status_name(status));
    vf_text_append_visible(out, reason, strlen(reason), /*multiline=*/true);
    g_string_append_c(out, '\n');
}

static void write_command_and_stderr(GString *out, const VfVerdict *verdict, VfSide side)
{
    g_string_append_printf(out, "  %s", vf_side_phrase(side));
    const VfConfig *config = verdict->fixture->config;
    const VfResult *result = verdict->answers[side].result;
    if (result->failure.kind == VF_FAILURE_FILTER)
        vf_append_line(out, "'s filter: ", vf_side_filter(config, side)->command);
    else
        vf_append_line(out, "'s command: ", config->sides[side].command);

    const GString *errors = result->errors;
    size_t start = 0;
    while (start < errors->len) {
        size_t length = vf_first_line_length(errors->str + start, errors->len - start);
        g_string_append(out, "  | ");
        vf_text_append_visible(out, errors->str + start, length, /*multiline=*/true);
        g_string_append_c(out, '\n');
        start += length + 1;
    }
}

static void write_reasons(GString *out, const VfVerdict *verdict)
{
    const char *fixture_reason = vf_fixture_reason(verdict);
    if (fixture_reason) {
        write_reason(out, verdict->status, fixture_reason);
        return;
    }

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!vf_side_is_to_blame(verdict, side))
            continue;

        g_autofree char *reason = vf_side_reason(verdict, side);
        write_reason(out, verdict->status, reason);
        if (verdict->status == VF_STATUS_ERROR && verdict->answers[side].origin == VF_FROM_COMMAND)
            write_command_and_stderr(out, verdict, side);
    }
}

/* The object in a side's notes that gives the version of each of its tools, or NULL. */
static const VfJson *tool_versions(VfArena *arena, const VfResult *result)
{
    /* Notes can be large, so those without it are not parsed. */
    const GString *notes = result->notes;
    if (!strstr(notes->str, "\"meta\""))
        return NULL;

    const VfJson *meta = vf_json_get(vf_json_parse(arena, notes->str, notes->len, NULL), "meta");
    return meta && meta->type == VF_JSON_OBJECT ? meta : NULL;
}

void vf_write_version_notes(GString *out, const VfVerdict *verdict)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *oracle_tools = tool_versions(arena, verdict->answers[VF_ORACLE].result);
    const VfJson *subject_tools = tool_versions(arena, verdict->answers[VF_SUBJECT].result);
    const VfSideConfig *sides = verdict->fixture->config->sides;

    VF_JSON_EACH (member, oracle_tools) {
        const char *tool = vf_arena_strndup(arena, member->key + 1, member->key_length - 2);
        const char *oracle = vf_json_string(arena, member);
        const char *subject = vf_json_string(arena, vf_json_get(subject_tools, tool));
        if (!oracle || !subject || g_str_equal(oracle, subject))
            continue;

        const char *note =
            vf_arena_printf(arena, "the versions of %s differ: %s for %s, %s for %s", tool, oracle,
                            sides[VF_ORACLE].name, subject, sides[VF_SUBJECT].name);
        vf_append_line(out, "note: ", note);
    }
}

void vf_report_diff(GString *out, const VfVerdict *verdict)
{
    if (verdict->status != VF_STATUS_DIFFER) {
        write_reasons(out, verdict);
        return;
    }

    const VfResult *oracle = verdict->answers[VF_ORACLE].result;
    const VfResult *subject = verdict->answers[VF_SUBJECT].result;
    const VfSideConfig *sides = verdict->fixture->config->sides;
    const char *names[] = {sides[VF_ORACLE].name, sides[VF_SUBJECT].name};
    const GString *texts[] = {oracle->text, subject->text};
    g_autoptr(VfSpans) spans = vf_spans_new(oracle->notes, subject->notes);
    vf_spans_set_fixture(spans, verdict->fixture);

    /* These may stand before the diff, since `patch` passes over such lines. */
    vf_write_version_notes(out, verdict);
    vf_write_diff(out, names, texts, spans);
}
