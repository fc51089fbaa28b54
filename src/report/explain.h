/* What the files of an explanation share. */
#pragma once

#include "internal.h"

/* One fixture, while it is explained. */
typedef struct {
    GString *out;
    VfEngine *engine;
    const VfWait *wait;
    VfArena *arena;
    const VfVerdict *verdict; /* loaded VF_WITH_TEXT */
    const VfItems *items;
} Explanation;

/* explain_source.c */

/* "file:line:col", taken apart. A number that is left out is 0. */
typedef struct {
    const char *file; /* from the config's folder */
    guint64 line, column;
} Position;

Position vf_position_parse(VfArena *arena, const char *position);

/* The source line, and a caret under the column. Nothing if the file has no such line. */
void vf_write_source_line(GString *out, const VfFixture *fixture, Position position);

/* The first lines of the fixture's entry that are not blank. */
void vf_write_source_start(GString *out, const VfFixture *fixture);

/* Appends one line of anyone's text for a terminal, cut to a part around the byte at `offset` if it
 * is long. Returns how many columns come before that byte. */
size_t vf_append_line_around(GString *out, const char *line, size_t length, size_t offset);

/* explain_stderr.c */

/* The line of a side's stderr that states the error at the position, or else its first error.
 * NULL if there is none. */
const char *vf_error_message(VfArena *arena, const GString *errors, Position position);

/* The first position in the fixture's entry that a side's stderr names, or NULL. */
const char *vf_position_in_stderr(VfArena *arena, const GString *errors, const VfFixture *fixture);

/* Nothing if the side's stderr is empty. */
void vf_write_stderr_lines(const Explanation *explanation, VfSide side, guint max_lines);

/* explain_values.c */

/* Whether the difference is in the side's list of errors, or is that list. */
bool vf_is_about_errors(const VfDifference *difference, VfSide side);

/* A line for each side, with what it has at the difference. */
void vf_write_values(const Explanation *explanation, const VfDifference *difference,
                     const VfItemPlace *place);
