/* The jq paths of the lines of a laid-out JSON text. They are read off the indentation, so that a
 * diff need not parse the text. */
#pragma once

#include "lines.h"

typedef struct {
    const Lines *lines;
    int lines_read;
    GArray *levels;    /* for each depth, the value that the last line read is in */
    GString *path;     /* the last that was asked for */
    guint valid_steps; /* how many steps of `path` still agree with `levels` */
} LinePaths;

LinePaths vf_line_paths_new(const Lines *lines);
void vf_line_paths_clear(LinePaths *paths);

/* The path of the value on a line. Lines must be asked for in order. The path lasts until the next
 * call. */
const char *vf_line_path(LinePaths *paths, int line);

/* Whether the line only ends an array or an object. */
bool vf_is_closing_line(const Lines *lines, int line);
