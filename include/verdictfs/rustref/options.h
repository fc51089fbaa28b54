/* What both Rust drivers take from the command line and from the fixture itself. */
#pragma once

#include "verdictfs/base.h"
#include "verdictfs/rustref/cargo.h"
#include "verdictfs/rustref/directives.h"

enum {
    RR_MAX_SOURCE_SIZE = 64 << 20,
};

typedef struct {
    const char *entry;
    int edition;            /* that of the first build */
    int default_edition;    /* from cargo, else the flag, else 2021 */
    const char *crate_type; /* NULL: a binary, or a library if there is no `main` */
    const char *source;     /* the entry's text, without a BOM and with LF line ends */
    size_t source_length;
    bool signatures;       /* leave bodies out */
    VfList cfgs;           /* each --cfg */
    const char *cap_lints; /* or NULL */
    bool compiletest;      /* compile as the Rust project does its tests/ui */
    bool run_build_code;   /* build scripts and procedural macros may run */
    bool renders;          /* the driver has --render, and sets this */
    VfList unchecked;      /* what a driver left unchecked with no placeholder to show it */
    VfList builds; /* RrBuild, at least one, with the edition and the crate type filled in */
    VfList inputs; /* other paths that were read or looked for; a driver adds its own */

    const RrDebugger *debugger; /* as in RrMode */
    RrFeatures features;
    const RrCrate *target; /* NULL unless rr_options_ask_cargo has found the entry to be one */
} RrOptions;

/* Parses --edition, --crate-type, --signatures, the driver's `own` options (may be NULL) and the
 * entry, and reads the entry. Words after the entry are other files of the fixture, and are
 * ignored. */
bool rr_options_parse(VfArena *arena, RrOptions *options, char **argv, const char *summary,
                      const VfOption *own, GError **error);

RrMode rr_options_mode(const RrOptions *options);

/* If the entry is a target of a Cargo package, sets `target`, and gives the builds its edition and
 * crate type, or its skip. */
bool rr_options_ask_cargo(VfArena *arena, RrOptions *options, const char *rustc, GError **error);

/* The entry's crate in one of its builds, and from there all that it depends on. Reads the
 * auxiliary files, and adds them to `inputs`. */
const RrCrate *rr_options_crate_graph(VfArena *arena, RrOptions *options, const RrBuild *build);

/* If every build is skipped, the first one's reason. Otherwise NULL. */
const char *rr_options_skip(const RrOptions *options);
