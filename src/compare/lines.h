/* A text as lines, and which of them differ from the other side's. */
#pragma once

#include "verdictfs/compare.h"

typedef struct {
    const char *text;
    int count;
    guint32 *starts; /* the offset of each line, and then the text's length */
    bool *changed;   /* for each line, and then false */
} Lines;

/* Splits both texts, and marks the lines that are not common to them. */
void vf_lines_compare(Lines lines[VF_SIDE_COUNT], const GString *const texts[VF_SIDE_COUNT]);
void vf_lines_clear(Lines *lines);

static inline const char *vf_line_text(const Lines *lines, int line)
{
    return lines->text + lines->starts[line];
}

/* With its newline. */
static inline size_t vf_line_length(const Lines *lines, int line)
{
    return lines->starts[line + 1] - lines->starts[line];
}
