/* A fixture that is a target of a Cargo package, as cargo itself describes it. */
#pragma once

#include "verdictfs/rustref/crates.h"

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
} RrCargoRequest;

/* Sets `*crate` to what `cargo check` would give rustc, or to NULL if the entry is no target of a
 * package. Fails if cargo is missing or rejects the manifest. Writes only in the memo and in
 * $TMPDIR. Files that count are added to `inputs`. */
bool rr_cargo_describe(VfArena *arena, const RrCargoRequest *request, VfList *inputs,
                       const RrCrate **crate, GError **error);

/* The crates that the `--extern` flags of a crate name, as RrDependency, if cargo has built them.
 * Each is described anew, by the command that built it. A procedural macro has its shared library
 * in `metadata`. */
VfList rr_cargo_direct_dependencies(VfArena *arena, const RrCrate *crate);

/* rr_cargo_describe has cargo start the running program in place of rustc. So `main` must call this
 * first. It returns only if the program was started in another way. */
void rr_cargo_act_as_wrapper(char **argv);
