/* What the files that apply compiletest's directives share. */
#pragma once

#include "verdictfs/rustref/directives.h"

#define BLANKS " \t"
#define IDENTIFIER_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

/* One line, such as `//@ [debug] compile-flags: -O`, and the build that it applies to. */
typedef struct {
    VfArena *arena;
    RrBuild *build;
    RrMode mode;
    const char *source; /* the whole file */
    bool has_colon;
    const char *text;  /* all after `//@` and the revisions: "compile-flags: -O" */
    const char *name;  /* its first word */
    const char *value; /* what follows a colon, or "" */
    int line, column;
} Directive;

/* Each handler returns NULL, or the reason why the build must be skipped. */
const char *rr_apply_flags(const Directive *directive);
const char *rr_apply_ignore(const Directive *directive);
const char *rr_apply_only(const Directive *directive);
const char *rr_apply_needs(const Directive *directive);

/* For a mode that has a debugger: the directives that only tests/debuginfo has. */
bool rr_is_debugger_directive(const char *name);
const char *rr_apply_debugger_directive(const Directive *directive);

/* compiletest builds the revision `Foo-bar` with `--cfg foo_bar`. */
const char *rr_cfg_name_of_revision(VfArena *arena, const char *revision);

/* `revisions` has the names of all the file's revisions. */
void rr_add_harness_flags(VfArena *arena, RrBuild *build, VfList revisions);

typedef enum {
    OPTION_UNKNOWN,
    OPTION_PASSED,
    OPTION_IGNORED,
} OptionUse;

/* For the name of a -Z or -C option, spelt with dashes. */
OptionUse rr_unstable_option_use(const char *option);
OptionUse rr_rare_codegen_option_use(const char *option);

/* Whether `triple` is the target of this machine. */
bool rr_is_host_target(const char *triple);

/* Adds to the build's flags, environment or auxiliaries, and records in `needs_more` that the
 * directive asks for something beyond an edition, a crate type and `cfg` names. */
void rr_add_to_build(const Directive *directive, VfList *list, const void *item);
