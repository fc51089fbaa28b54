/* A laid-out JSON text as lines. */
#pragma once

#include "verdictfs/compare.h"

typedef struct {
    const char *text;
    guint32 *starts; /* one more than there are lines */
    int count;
    bool *changed;    /* likewise; the last is false */
    int read;         /* how far `open` has got */
    GArray *open;     /* by depth: the line that started the current value, and its index */
    GString *path;    /* the last that was asked for */
    guint path_depth; /* how many of its steps still hold */
} Lines;

/* Splits both texts, and marks the lines that are not common to them. */
void vf_lines_compare(Lines lines[VF_SIDE_COUNT], const GString *const texts[VF_SIDE_COUNT]);
void vf_lines_clear(Lines *lines);

/* With its newline. */
static inline size_t vf_line_length(const Lines *lines, int line)
{
    return lines->starts[line + 1] - lines->starts[line];
}

/* The jq path of the value on a line. Lines must be asked for in order. The path lasts until the
 * next call. */
const char *vf_lines_path(Lines *lines, int line);
