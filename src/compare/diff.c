/* The unified diff. */
#include "line_paths.h"

#include <string.h>

enum {
    CONTEXT_LINES = 3
};

typedef struct {
    GString *out;
    const Lines *a, *b; /* the oracle's and the subject's */
    LinePaths paths[VF_SIDE_COUNT];
    VfSpans *spans; /* NULL if the texts are not JSON */
} Diff;

/* A line of each side, counted from 0. */
typedef struct {
    int a, b;
} LinePair;

typedef struct {
    LinePair start, first_change, end;
} Hunk;

static LinePair moved(LinePair at, int lines)
{
    return (LinePair){.a = at.a + lines, .b = at.b + lines};
}

static bool is_change(const Diff *diff, LinePair at)
{
    return diff->a->changed[at.a] || diff->b->changed[at.b];
}

static LinePair skip_changed(const Diff *diff, LinePair at)
{
    while (diff->a->changed[at.a])
        at.a++;
    while (diff->b->changed[at.b])
        at.b++;
    return at;
}

static LinePair skip_common(const Diff *diff, LinePair at, int max_lines)
{
    for (int i = 0; i < max_lines && at.a < diff->a->count && !is_change(diff, at); i++)
        at = moved(at, 1);
    return at;
}

static Hunk hunk_around(const Diff *diff, LinePair first_change)
{
    /* Two changes share a hunk if their contexts would touch. */
    LinePair after_changes = first_change;
    LinePair next = first_change;
    while (is_change(diff, next)) {
        after_changes = skip_changed(diff, next);
        next = skip_common(diff, after_changes, 2 * CONTEXT_LINES);
    }

    int lines_above = MIN(first_change.a, first_change.b);
    return (Hunk){
        .start = moved(first_change, -MIN(lines_above, CONTEXT_LINES)),
        .first_change = first_change,
        .end = skip_common(diff, after_changes, CONTEXT_LINES),
    };
}

/* Whether the first line is the second with a comma at its end. */
static bool adds_comma(const Lines *longer, int longer_line, const Lines *shorter, int shorter_line)
{
    size_t length = vf_line_length(shorter, shorter_line) - strlen("\n");
    if (vf_line_length(longer, longer_line) != length + strlen(",\n"))
        return false;

    const char *text = vf_line_text(longer, longer_line);
    return text[length] == ',' && memcmp(text, vf_line_text(shorter, shorter_line), length) == 0;
}

static bool differ_by_comma(const Diff *diff, LinePair at)
{
    if (!diff->a->changed[at.a] || !diff->b->changed[at.b])
        return false;
    return adds_comma(diff->a, at.a, diff->b, at.b) || adds_comma(diff->b, at.b, diff->a, at.a);
}

/* Finds the line whose path the header names. An appended member seems to start too early: at the
 * line before it, which gains a comma, or at the closing bracket of the member before it. */
static int line_to_name(const Diff *diff, LinePair at, VfSide *side)
{
    if (differ_by_comma(diff, at) && is_change(diff, moved(at, 1)))
        at = moved(at, 1);

    *side = diff->a->changed[at.a] ? VF_ORACLE : VF_SUBJECT;
    const Lines *lines = *side == VF_ORACLE ? diff->a : diff->b;
    int line = *side == VF_ORACLE ? at.a : at.b;
    while (lines->changed[line + 1] && vf_is_closing_line(lines, line))
        line++;
    return line;
}

/* The format counts lines from 1, and gives an empty range the number of the line before it. */
static void write_range(GString *out, char sign, int start, int end)
{
    int first = end > start ? start + 1 : start;
    g_string_append_printf(out, " %c%d,%d", sign, first, end - start);
}

static void write_hunk_header(Diff *diff, Hunk hunk)
{
    GString *out = diff->out;
    g_string_append(out, "@@");
    write_range(out, '-', hunk.start.a, hunk.end.a);
    write_range(out, '+', hunk.start.b, hunk.end.b);
    if (!diff->spans) {
        g_string_append(out, " @@\n");
        return;
    }
    g_string_append(out, " @@ ");

    VfSide side;
    int line = line_to_name(diff, hunk.first_change, &side);
    const char *path = vf_line_path(&diff->paths[side], line);
    g_string_append(out, path);

    const char *position = vf_spans_find(diff->spans, side, path);
    if (position) {
        g_string_append_c(out, ' ');
        vf_text_append_visible(out, position, strlen(position), /*multiline=*/false);
    }
    g_string_append_c(out, '\n');
}

static void write_lines(GString *out, char sign, const Lines *lines, int start, int end)
{
    for (int line = start; line < end; line++) {
        g_string_append_c(out, sign);
        g_string_append_len(out, vf_line_text(lines, line), vf_line_length(lines, line));
    }
}

static void write_hunk_body(const Diff *diff, Hunk hunk)
{
    LinePair at = hunk.start;
    while (at.a < hunk.end.a || at.b < hunk.end.b) {
        LinePair change = skip_common(diff, at, hunk.end.a - at.a);
        write_lines(diff->out, ' ', diff->a, at.a, change.a);

        at = skip_changed(diff, change);
        write_lines(diff->out, '-', diff->a, change.a, at.a);
        write_lines(diff->out, '+', diff->b, change.b, at.b);
    }
}

static void write_file_name(GString *out, const char *signs, const char *name, const char *ending)
{
    /* patch reads a name up to its first space, unless a tab ends it. */
    g_string_append_printf(out, "%s %s%s%s\n", signs, name, ending, strchr(name, ' ') ? "\t" : "");
}

static void write_diff(GString *out, const char *const names[VF_SIDE_COUNT], const char *ending,
                       const GString *const texts[VF_SIDE_COUNT], VfSpans *spans)
{
    Lines lines[VF_SIDE_COUNT];
    vf_lines_compare(lines, texts);
    Diff diff = {.out = out, .a = &lines[VF_ORACLE], .b = &lines[VF_SUBJECT], .spans = spans};
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        diff.paths[side] = vf_line_paths_new(&lines[side]);

    write_file_name(out, "---", names[VF_ORACLE], ending);
    write_file_name(out, "+++", names[VF_SUBJECT], ending);

    LinePair at = skip_common(&diff, (LinePair){.a = 0, .b = 0}, G_MAXINT);
    while (is_change(&diff, at)) {
        Hunk hunk = hunk_around(&diff, at);
        write_hunk_header(&diff, hunk);
        write_hunk_body(&diff, hunk);
        at = skip_common(&diff, hunk.end, G_MAXINT);
    }

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        vf_line_paths_clear(&diff.paths[side]);
        vf_lines_clear(&lines[side]);
    }
}

void vf_write_diff(GString *out, const char *const names[VF_SIDE_COUNT],
                   const GString *const texts[VF_SIDE_COUNT], VfSpans *spans)
{
    write_diff(out, names, ".json", texts, spans);
}

void vf_write_text_diff(GString *out, const char *const names[VF_SIDE_COUNT],
                        const GString *const texts[VF_SIDE_COUNT])
{
    write_diff(out, names, "", texts, /*spans=*/NULL);
}
