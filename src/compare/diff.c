/* The unified diff. */
#include "lines.h"

#include <string.h>

enum {
    CONTEXT = 3
};

/* A line of each side. */
typedef struct {
    int a, b;
} Place;

static bool is_change(const Lines *lines, Place at)
{
    return lines[0].changed[at.a] || lines[1].changed[at.b];
}

static Place past_change(const Lines *lines, Place at)
{
    while (lines[0].changed[at.a])
        at.a++;
    while (lines[1].changed[at.b])
        at.b++;
    return at;
}

static Place past_common(const Lines *lines, Place at, int most)
{
    for (; most > 0 && at.a < lines[0].count && !is_change(lines, at); most--)
        at = (Place){at.a + 1, at.b + 1};
    return at;
}

static Place end_of_hunk(const Lines *lines, Place at)
{
    for (;;) {
        at = past_change(lines, at);
        Place next = past_common(lines, at, 2 * CONTEXT);
        if (!is_change(lines, next))
            return past_common(lines, at, CONTEXT);
        at = next;
    }
}

static bool differ_by_comma(const Lines *lines, Place at)
{
    size_t a = vf_line_length(&lines[0], at.a), b = vf_line_length(&lines[1], at.b);
    const char *x = lines[0].text + lines[0].starts[at.a],
               *y = lines[1].text + lines[1].starts[at.b];
    return MAX(a, b) == MIN(a, b) + 1 && memcmp(x, y, MIN(a, b) - 1) == 0 &&
           (a > b ? x[a - 2] : y[b - 2]) == ',';
}

/* Appending a member also changes the line before it, or seems to start at an earlier bracket. */
static int telling_line(const Lines *lines, Place at, VfSide *side)
{
    if (lines[0].changed[at.a] && lines[1].changed[at.b] && differ_by_comma(lines, at) &&
        is_change(lines, (Place){at.a + 1, at.b + 1}))
        at = (Place){at.a + 1, at.b + 1};
    *side = lines[0].changed[at.a] ? VF_ORACLE : VF_SUBJECT;
    const Lines *these = &lines[*side];
    int line = *side == VF_ORACLE ? at.a : at.b;
    for (const char *text; these->changed[line + 1]; line++) {
        text = these->text + these->starts[line];
        if (!strchr("]}", text[strspn(text, " ")]))
            break;
    }
    return line;
}

static void write_header(GString *out, Lines *lines, Place from, Place change, Place to,
                         VfSpans *spans)
{
    VfSide side;
    int line = telling_line(lines, change, &side);
    const char *path = vf_lines_path(&lines[side], line);
    g_string_append_printf(out, "@@ -%d,%d +%d,%d @@ %s", from.a + (to.a > from.a), to.a - from.a,
                           from.b + (to.b > from.b), to.b - from.b, path);
    const char *position = vf_spans_find(spans, side, path);
    if (position)
        vf_text_append_visible(g_string_append_c(out, ' '), position, strlen(position), false);
    g_string_append_c(out, '\n');
}

static void write_lines(GString *out, char mark, const Lines *lines, int from, int to)
{
    for (int line = from; line < to; line++)
        g_string_append_len(g_string_append_c(out, mark), lines->text + lines->starts[line],
                            vf_line_length(lines, line));
}

static void write_body(GString *out, const Lines *lines, Place at, Place to)
{
    while (at.a < to.a || at.b < to.b) {
        Place change = past_common(lines, at, to.a - at.a);
        write_lines(out, ' ', &lines[0], at.a, change.a);
        at = past_change(lines, change);
        write_lines(out, '-', &lines[0], change.a, at.a);
        write_lines(out, '+', &lines[1], change.b, at.b);
    }
}

void vf_write_diff(GString *out, const char *const names[VF_SIDE_COUNT],
                   const GString *const texts[VF_SIDE_COUNT], VfSpans *spans)
{
    Lines lines[VF_SIDE_COUNT];
    vf_lines_compare(lines, texts);
    /* patch reads a name up to its first space, unless a tab ends it. */
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        g_string_append_printf(out, "%s %s.json%s\n", side ? "+++" : "---", names[side],
                               strchr(names[side], ' ') ? "\t" : "");
    for (Place at = {0, 0}; at = past_common(lines, at, G_MAXINT), is_change(lines, at);) {
        int before = MIN(MIN(at.a, at.b), CONTEXT);
        Place from = {at.a - before, at.b - before}, to = end_of_hunk(lines, at);
        write_header(out, lines, from, at, to, spans);
        write_body(out, lines, from, to);
        at = to;
    }
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        vf_lines_clear(&lines[side]);
}
