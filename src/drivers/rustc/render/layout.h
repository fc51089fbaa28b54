/* Breaks text into indented lines, at the places that these marks give. */
#pragma once

#include <glib.h>

/* A group stays on one line if it fits and holds no newline. Otherwise it is indented, with a line
 * break at its start, its end and each of its own BREAKs. No JSON token holds these bytes. */
#define OPEN "\001"
#define CLOSE "\002"
#define BREAK "\003" /* a space, in a group that stays on one line */

/* Appends the lines, with a newline after the last. Each OPEN must have its CLOSE. */
void layout_lines(GString *out, const char *marked);

/* Appends it all as one line, without a newline. */
void layout_one_line(GString *out, const char *marked);
