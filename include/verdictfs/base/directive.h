/* Finds the `//@` comments in a test's source. What each one means is up to the caller.
 *
 *     directive = "//@" ("[" revisions "]")? name (":" value | remark)? */
#pragma once

#include "verdictfs/base/arena.h"

#include <stdbool.h>

/* The strings live in the reader's arena, and have no white space around them. */
typedef struct {
    const char *revisions; /* what stands between the brackets; NULL if there are none */
    const char *text;      /* all that follows the revisions; never empty */
    const char *name;      /* the first word of the text */
    const char *value;     /* NULL if no colon follows the name */
    int line, column;      /* of the `//@`, from 1 */
} VfDirective;

/* Set the first three fields, and leave `line` zero. */
typedef struct {
    VfArena *arena;
    const char *rest;     /* the source that is yet to be read */
    bool may_follow_code; /* take a line's last `//@`, and not only one that starts the line */
    int line;
} VfDirectiveReader;

/* Reads the next directive. False at the end of the source. */
bool vf_directive_next(VfDirectiveReader *reader, VfDirective *directive);
