/* Agreements that tested nothing. */
#include "writers.h"

enum {
    MAX_STDERR_LINES = 3,
    MAX_LINE_BYTES = 200
};

static const struct {
    const char *name, *text, *hint;
} KINDS[VF_HOLLOW_KINDS] = {
    [VF_HOLLOW_UNREAD] =
        {
            .name = "unread",
            .text = "hollow: neither side read the fixture",
            .hint = "a command may lack {entry}; the fixture is not on standard input",
        },
    [VF_HOLLOW_BOTH_FAILED] =
        {
            .name = "both-failed",
            .text = "hollow: both sides failed and printed nothing",
            .hint = "a command may have a wrong flag or path; stderr is not compared",
        },
};

const char *vf_hollow_name(VfHollow kind)
{
    return KINDS[kind].name;
}

const char *vf_hollow_text(VfHollow kind)
{
    return KINDS[kind].text;
}

static bool is_unread(const VfVerdict *verdict)
{
    bool has_running_side = false;
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        if (verdict->fixture->config->sides[side].snapshot)
            continue;
        if (!verdict->answers[side].entry.fixture_unread)
            return false;
        has_running_side = true;
    }
    return has_running_side;
}

VfHollow vf_hollow_kind(const VfVerdict *verdict)
{
    if (verdict->status != VF_STATUS_AGREE)
        return VF_NOT_HOLLOW;

    const VfAnswer *answers = verdict->answers;
    if (answers[VF_ORACLE].entry.failed_silently && answers[VF_SUBJECT].entry.failed_silently)
        return VF_HOLLOW_BOTH_FAILED;
    return is_unread(verdict) ? VF_HOLLOW_UNREAD : VF_NOT_HOLLOW;
}

static void append_cut_line(GString *out, const char *line, size_t length)
{
    if (length > 0 && line[length - 1] == '\r')
        length--;
    if (length <= MAX_LINE_BYTES) {
        vf_text_append_visible(out, line, length, true);
        return;
    }

    const char *cut = g_utf8_find_prev_char(line, line + MAX_LINE_BYTES + 1);
    vf_text_append_visible(out, line, cut ? cut - line : MAX_LINE_BYTES, true);
    g_string_append(out, "...");
}

static void append_stderr(GString *out, const char *side_name, const GString *errors)
{
    if (errors->len == 0)
        return;
    vf_append_visible(g_string_append(out, "  stderr of "), side_name);
    g_string_append(out, ":\n");

    size_t start = 0;
    for (int shown = 0; shown < MAX_STDERR_LINES && start < errors->len; shown++) {
        const char *line = errors->str + start;
        const char *newline = memchr(line, '\n', errors->len - start);
        size_t length = newline ? (size_t)(newline - line) : errors->len - start;
        append_cut_line(g_string_append(out, "  | "), line, length);
        g_string_append_c(out, '\n');
        start += length + 1;
    }
    if (start < errors->len)
        g_string_append_printf(out, "  [%zu more bytes]\n", errors->len - start);
}

/* Loads a copy, since a damaged record would change a verdict that is already counted. */
static char *describe_example(VfEngine *engine, const VfVerdict *verdict)
{
    g_auto(VfVerdict) copy = *verdict;
    copy.fixture = vf_fixture_ref(verdict->fixture);
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        if (verdict->answers[side].result)
            copy.answers[side].result = vf_result_ref(verdict->answers[side].result);

    GString *text = g_string_new("  first: ");
    vf_append_visible(text, verdict->fixture->path);
    g_string_append_c(text, '\n');

    const VfWait wait = {.priority = VF_CACHED_ONLY};
    bool is_loaded = vf_engine_load(engine, &copy, VF_WITH_TEXT, &wait);
    for (int side = 0; is_loaded && side < VF_SIDE_COUNT; side++)
        append_stderr(text, copy.fixture->config->sides[side].name,
                      copy.answers[side].result->errors);
    return g_string_free(text, false);
}

void vf_verdict_table_count_hollow(VfVerdictTable *tally, VfEngine *engine)
{
    for (guint i = 0; i < tally->listing->fixtures->len; i++) {
        const VfVerdict *verdict = &tally->rows[i].verdict;
        VfHollow kind = vf_hollow_kind(verdict);
        if (kind == VF_NOT_HOLLOW)
            continue;

        if (tally->hollow_counts[kind] == 0)
            tally->hollow_examples[kind] = describe_example(engine, verdict);
        tally->hollow_counts[kind]++;
    }
}

void vf_report_hollow(GString *out, const VfVerdictTable *tally)
{
    for (int kind = VF_HOLLOW_UNREAD; kind < VF_HOLLOW_KINDS; kind++)
        if (tally->hollow_counts[kind] > 0)
            g_string_append_printf(out, "%u %s\n%s  hint: %s\n", tally->hollow_counts[kind],
                                   KINDS[kind].text, tally->hollow_examples[kind],
                                   KINDS[kind].hint);
}

void vf_put_hollow_counts(VfJsonWriter *writer, const VfVerdictTable *tally)
{
    const guint *counts = tally->hollow_counts;
    if (counts[VF_HOLLOW_UNREAD] == 0 && counts[VF_HOLLOW_BOTH_FAILED] == 0)
        return;

    vf_json_key(writer, "hollow");
    vf_json_open(writer, '{');
    for (int kind = VF_HOLLOW_UNREAD; kind < VF_HOLLOW_KINDS; kind++)
        if (counts[kind] > 0)
            vf_json_member_int(writer, KINDS[kind].name, counts[kind]);
    vf_json_close(writer, '}');
}
