/* The jq paths of values in one parsed text. */
#pragma once

#include "verdictfs/compare.h"

/* Keeps the last path, so that the next costs only the steps in which it differs. */
typedef struct {
    const VfJson *value; /* where the path leads */
    GString *path;
    GArray *lengths; /* of the path before each of its steps */
} PathCursor;

PathCursor vf_path_cursor_at(const VfJson *root);
void vf_path_cursor_clear(PathCursor *cursor);

/* The path of a value in the cursor's text. It lasts until the next call. */
const char *vf_path_cursor_move(PathCursor *cursor, const VfJson *value);

/* Appends the step from a value's parent to it. */
void vf_append_step(GString *path, const VfJson *value);
