/* A fixture that is a target of a Cargo package, as cargo itself describes it. */
#pragma once

#include "verdictfs/base.h"

/* Cargo's flags of the same names. */
typedef struct {
    VfList names; /* the value of each --features */
    bool no_default;
    bool all;
} RrFeatures;

typedef struct {
    const char *entry;
    const char *rustc; /* absolute */
    RrFeatures features;
    bool run_build_code;
    bool builds_dependencies; /* else a target that has any is described no further */
} RrCargoRequest;

/* A crate that the target depends on, directly or not. */
typedef struct {
    const char *name;     /* its own, whatever a manifest renames it to */
    const char *metadata; /* its .rmeta file */
} RrDependency;

/* The rustc command that `cargo check` has for a target, less the source file and the outputs. */
typedef struct {
    const char *skip;      /* why it can't be compiled and what to do; if set, nothing else is */
    bool has_dependencies; /* a build script counts as one */
    bool runs_macros;      /* it may call a procedural macro */

    const char *name;
    int edition;
    const char *crate_type;
    VfList cfgs;  /* as --cfg takes them: `unix`, `feature="std"` */
    VfList flags; /* all other flags, each joined to its value: `--extern=a=…`, `-Lall=…` */
    VfList environment;  /* "NAME=VALUE" */
    VfList dependencies; /* RrDependency */
} RrCrate;

/* Sets `*crate` to NULL if the entry is no target of a package. Fails if cargo is missing or
 * rejects the manifest. Writes only in the memo and in $TMPDIR. Files that count are added to
 * `inputs`. */
bool rr_cargo_describe(VfArena *arena, const RrCargoRequest *request, VfList *inputs,
                       const RrCrate **crate, GError **error);

/* rr_cargo_describe has cargo start the running program in place of rustc. So `main` must call this
 * first. It returns only if the program was started in another way. */
void rr_cargo_act_as_wrapper(char **argv);
