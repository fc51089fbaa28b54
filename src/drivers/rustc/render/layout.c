#include "layout.h"

#include <stdbool.h>
#include <string.h>

enum {
    LINE_WIDTH = 100,
    MIN_ROOM = 40, /* for a group, however far right it starts */
    INDENT = 4,
    MAX_LEVEL = 30 /* deeper levels are not indented further, to keep the size linear */
};

typedef struct {
    size_t start, width; /* on one line */
    size_t trailing;     /* the width of the text after it, up to the next mark */
    size_t newlines_before;
    bool has_newline, is_broken;
    guint outer; /* the index of the group that holds it */
} Group;

typedef struct {
    GString *out;
    size_t line_start;
    guint level;
    bool needs_newline;
} Lines;

/* The groups in the order in which they open. The first is the whole text. */
static GArray *measure_groups(const char *marked)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(Group));
    Group whole = {.is_broken = true};
    g_array_append_val(groups, whole);

    guint current = 0;
    size_t width = 0;
    size_t newlines = 0;
    for (const char *at = marked; *at; at++) {
        if (*at == OPEN[0]) {
            Group group = {.start = width, .newlines_before = newlines, .outer = current};
            current = groups->len;
            g_array_append_val(groups, group);
        } else if (*at == CLOSE[0]) {
            Group *group = &g_array_index(groups, Group, current);
            group->width = width - group->start;
            group->trailing = strcspn(at + 1, OPEN CLOSE BREAK "\n");
            group->has_newline = newlines > group->newlines_before;
            current = group->outer;
        } else if (*at == '\n') {
            newlines++;
        } else {
            width++;
        }
    }
    return groups;
}

static void put_byte(Lines *lines, char byte)
{
    if (lines->needs_newline && byte == ' ')
        return;

    if (lines->needs_newline) {
        g_string_append_c(lines->out, '\n');
        lines->line_start = lines->out->len;
        for (guint i = 0; i < INDENT * MIN(lines->level, MAX_LEVEL); i++)
            g_string_append_c(lines->out, ' ');
        lines->needs_newline = false;
    }
    g_string_append_c(lines->out, byte);
}

static void open_group(Lines *lines, Group *group)
{
    size_t column = lines->out->len - lines->line_start;
    if (lines->needs_newline)
        column = INDENT * (size_t)MIN(lines->level, MAX_LEVEL);

    bool fits = group->width <= MIN_ROOM || column + group->width + group->trailing <= LINE_WIDTH;
    group->is_broken = group->has_newline || !fits;
    if (group->is_broken) {
        lines->level++;
        lines->needs_newline = true;
    }
}

static void close_group(Lines *lines, const Group *group)
{
    if (group->is_broken) {
        lines->level--;
        lines->needs_newline = true;
    }
}

void layout_lines(GString *out, const char *marked)
{
    g_autoptr(GArray) groups = measure_groups(marked);
    Lines lines = {.out = out, .line_start = out->len};
    Group *group = &g_array_index(groups, Group, 0);
    guint opened = 0;

    for (const char *at = marked; *at; at++) {
        if (*at == OPEN[0]) {
            opened++;
            group = &g_array_index(groups, Group, opened);
            open_group(&lines, group);
        } else if (*at == CLOSE[0]) {
            close_group(&lines, group);
            group = &g_array_index(groups, Group, group->outer);
        } else if (*at == BREAK[0] && !group->is_broken) {
            put_byte(&lines, ' ');
        } else if (*at == BREAK[0] || *at == '\n') {
            lines.needs_newline = true;
        } else {
            put_byte(&lines, *at);
        }
    }
    g_string_append_c(out, '\n');
}

void layout_one_line(GString *out, const char *marked)
{
    for (const char *at = marked; *at; at++) {
        if (*at == BREAK[0] || *at == '\n')
            g_string_append_c(out, ' ');
        else if (*at != OPEN[0] && *at != CLOSE[0])
            g_string_append_c(out, *at);
    }
}
