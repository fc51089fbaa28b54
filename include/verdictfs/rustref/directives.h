/* The `//@` lines of the Rust project's test runner, compiletest. docs/rustc.md lists them. */
#pragma once

#include "verdictfs/base.h"

enum {
    RR_REVISION_LIMIT = 1000
};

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
    const char *needs_more; /* the first directive that added to the last three lists, or NULL */
} RrBuild;

/* An RrBuild for each revision, in order, or a single one if there are none. */
VfList rr_builds_read(VfArena *arena, const char *source);

/* The same for an auxiliary file, which is built in the revision of its test (may be NULL). */
RrBuild *rr_build_read(VfArena *arena, const char *source, const char *revision);

/* 0 if there is no such edition. */
int rr_edition_named(const char *name);

/* Those that rustc's --crate-type takes. The list ends with NULL. */
const char *const *rr_crate_types(void);
