/* The `//@` lines of the Rust project's test runner, compiletest. docs/rustc.md lists them. */
#pragma once

#include "verdictfs/base.h"

enum {
    RR_MAX_REVISIONS = 1000,
};

/* A crate that `aux-build` or `aux-crate` names. */
typedef struct {
    const char *file;        /* from the entry's folder */
    const char *extern_name; /* its name in the extern prelude, or NULL */
    const char *directive;   /* as written */
} RrAuxiliary;

/* How a file is compiled in one revision. */
typedef struct {
    const char *revision;   /* NULL in a file that has none */
    const char *skip;       /* why it isn't compiled, naming the directive; or NULL */
    int edition;            /* 0 if it names none */
    const char *crate_type; /* NULL if it names none */
    VfList cfg_names;       /* those without a value, the revision's among them */
    VfList flags;           /* other words for rustc; none of them names a file */
    VfList environment;     /* "NAME=VALUE" to set, "NAME" to unset */
    VfList auxiliaries;     /* RrAuxiliary */

    /* The first directive that added to `flags`, `environment` or `auxiliaries`, or NULL. A front
     * end that can't honour those names it in its placeholder. */
    const char *needs_more;
} RrBuild;

/* An RrBuild for each revision, in order, or a single one if there are none. */
VfList rr_builds_read(VfArena *arena, const char *source);

/* The build of one revision, which may be NULL. An auxiliary file takes that of its test. */
RrBuild *rr_build_read(VfArena *arena, const char *source, const char *revision);

/* 0 if there is no such edition. */
int rr_edition_named(const char *name);

/* The values that rustc's --crate-type takes. The list ends with NULL. */
const char *const *rr_crate_types(void);
