/* The graph of crates that a fixture is compiled with. Cargo and the `//@` directives fill it. */
#pragma once

#include "verdictfs/rustref/directives.h"

typedef struct RrCrate RrCrate;

typedef struct {
    const RrCrate *crate;
    const char *extern_name; /* its name in the extern prelude, or NULL */
    const char *directive;   /* the one that names it; NULL if cargo does */
} RrDependency;

/* A crate that cargo has built has only `name` and `metadata`, unless it comes from
 * rr_cargo_direct_dependencies. Its user lists all such crates, direct or not, and has the flags
 * that find them. Any other crate is for the driver to compile.
 * Several crates may share a dependency, and directives may form a cycle. */
struct RrCrate {
    const char *skip; /* why it can't be compiled; if set, nothing else need be */

    const char *name;      /* NULL for a fixture that nothing names */
    const char *root_file; /* from `folder` */
    const char *folder;    /* where cargo ran rustc; NULL stands for the entry's folder */
    const char *metadata;  /* its .rmeta file, if cargo has built it */
    const RrBuild *build;  /* the directives of `root_file` */
    int edition;
    const char *crate_type; /* NULL: what the program says */
    VfList cfgs;            /* as --cfg takes them: `unix`, `feature="std"` */
    VfList flags;           /* all other flags, each joined to its value: `--extern=a=…` */
    VfList environment;     /* "NAME=VALUE" to set, "NAME" to unset; the last one counts */
    VfList dependencies;    /* RrDependency */

    bool is_cargo_target;
    bool needs_cargo_build; /* it has a build script, or depends on a package */
    bool runs_macros;       /* it may call a procedural macro of a package */
};

/* As rustc names a crate that doesn't name itself. */
const char *rr_crate_name_of_file(VfArena *arena, const char *file);

bool rr_crate_is_proc_macro(const RrCrate *crate);

/* Applies a list such as a crate's `environment`. Takes `variables` over. */
GStrv rr_change_environment(GStrv variables, VfList changes);
