/* What the files that apply compiletest's directives share. */
#pragma once

#include "verdictfs/rustref/directives.h"

#define BLANKS " \t"
#define IDENTIFIER_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

/* One line, such as `//@ [debug] compile-flags: -O`, and the build that it applies to. */
typedef struct {
    VfArena *arena;
    RrBuild *build;
    const char *text;  /* all after `//@` and the revisions: "compile-flags: -O" */
    const char *name;  /* its first word */
    const char *value; /* what follows a colon, or "" */
} Directive;

/* Each handler returns NULL, or the reason why the build must be skipped. */
const char *rr_apply_flags(const Directive *directive);
const char *rr_apply_ignore(const Directive *directive);
const char *rr_apply_only(const Directive *directive);
const char *rr_apply_needs(const Directive *directive);

/* Adds to the build's flags, environment or auxiliaries, and records in `needs_more` that the
 * directive asks for something beyond an edition, a crate type and `cfg` names. */
void rr_add_to_build(const Directive *directive, VfList *list, const void *item);
