/* What a tool said, in a form that is the same in every fixture that makes it say so. */
#pragma once

#include "verdictfs/compare.h"

typedef enum {
    ANY_MESSAGE,   /* the tool failed, so whatever it said counts */
    ERROR_MESSAGE, /* only a line that reads like an error */
} MessageKind;

/* The line that says what went wrong, masked, and without the position before it. NULL if none. */
const char *vf_find_message(VfArena *arena, const char *text, MessageKind kind,
                            const VfFixture *fixture);

/* The place in the fixture that goes with that line, as "file:line" or "file:line:col", or NULL. */
const char *vf_find_message_position(VfArena *arena, const char *text, const VfFixture *fixture);

/* The line with FILE for each path and for the fixture's name, and N for each number. */
char *vf_mask_line(const char *line, const VfFixture *fixture);

/* The message with _ for each name in quotes. */
const char *vf_mask_quoted_names(VfArena *arena, const char *message);

/* At most so many characters of it, and then "...". */
const char *vf_shorten(VfArena *arena, const char *text, glong max_characters);
