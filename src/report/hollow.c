/* Describes the agreements that tested nothing. */
#include "internal.h"

enum {
    MAX_STDERR_LINES = 3,
    MAX_LINE_BYTES = 200
};

/* VF_NOT_HOLLOW has no words. */
static const struct {
    const char *name, *text, *hint;
} WORDS[VF_HOLLOW_KIND_COUNT] = {
    [VF_HOLLOW_UNREAD] =
        {
            .name = "unread",
            .text = "hollow: neither side read the fixture",
            .hint = "a command may lack {entry}; the fixture is not on standard input without "
                    "'stdin = {entry}'",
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
    return WORDS[kind].name;
}

const char *vf_hollow_text(VfHollow kind)
{
    return WORDS[kind].text;
}

static void append_cut_line(GString *out, const char *line, size_t length)
{
    if (length > 0 && line[length - 1] == '\r')
        length--;
    if (length <= MAX_LINE_BYTES) {
        vf_text_append_visible(out, line, length, /*multiline=*/true);
        return;
    }

    const char *cut = g_utf8_find_prev_char(line, line + MAX_LINE_BYTES + 1);
    vf_text_append_visible(out, line, cut ? cut - line : MAX_LINE_BYTES, /*multiline=*/true);
    g_string_append(out, "...");
}

static void append_stderr(GString *out, const char *side_name, const GString *errors)
{
    if (errors->len == 0)
        return;

    g_string_append(out, "  stderr of ");
    vf_append_visible(out, side_name);
    g_string_append(out, ":\n");

    size_t start = 0;
    for (int shown = 0; shown < MAX_STDERR_LINES && start < errors->len; shown++) {
        size_t length = vf_first_line_length(errors->str + start, errors->len - start);
        g_string_append(out, "  | ");
        append_cut_line(out, errors->str + start, length);
        g_string_append_c(out, '\n');
        start += length + 1;
    }
    if (start < errors->len)
        g_string_append_printf(out, "  [%zu more bytes]\n", errors->len - start);
}

static void append_example(GString *out, const VfHollowGroup *group)
{
    vf_append_line(out, "  first: ", group->first->path);

    const VfSideConfig *sides = group->first->config->sides;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        if (group->results[side])
            append_stderr(out, sides[side].name, group->results[side]->errors);
}

void vf_report_hollow(GString *out, const VfVerdictTable *table)
{
    for (VfHollow kind = 0; kind < VF_HOLLOW_KIND_COUNT; kind++) {
        const VfHollowGroup *group = &table->hollow[kind];
        if (group->count == 0)
            continue;

        g_string_append_printf(out, "%u %s\n", group->count, WORDS[kind].text);
        append_example(out, group);
        g_string_append_printf(out, "  hint: %s\n", WORDS[kind].hint);
    }
}

void vf_put_hollow_counts(VfJsonWriter *writer, const VfVerdictTable *table)
{
    guint total = 0;
    for (VfHollow kind = 0; kind < VF_HOLLOW_KIND_COUNT; kind++)
        total += table->hollow[kind].count;
    if (total == 0)
        return;

    vf_json_key(writer, "hollow");
    vf_json_open(writer, '{');
    for (VfHollow kind = 0; kind < VF_HOLLOW_KIND_COUNT; kind++)
        if (table->hollow[kind].count > 0)
            vf_json_member_int(writer, WORDS[kind].name, table->hollow[kind].count);
    vf_json_close(writer, '}');
}
