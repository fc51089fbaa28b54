/* The `//@` lines of the Rust project's test runner, compiletest. docs/rustc.md lists them. */
#pragma once

#include "verdictfs/base.h"

enum {
    RR_MAX_REVISIONS = 1000,
};

/* The debugger under which a test of tests/debuginfo runs. */
typedef struct {
    const char *name;    /* "gdb" or "lldb" */
    const char *version; /* starts with MAJOR.MINOR */
} RrDebugger;

/* What the command line lets a file's directives ask for. */
typedef struct {
    bool compiletest;
    bool run_build_code;
    /* If set, the program is linked and run, so its `compile-flags` all go to rustc as they are. */
    const RrDebugger *debugger;
} RrMode;

/* A crate that `aux-build`, `aux-crate` or `proc-macro` names. */
typedef struct {
    const char *file;        /* from the entry's folder */
    const char *extern_name; /* its name in the extern prelude, or NULL */
    const char *directive;   /* as written */
    bool is_proc_macro;
} RrAuxiliary;

/* A `gdb-command` or an `lldb-command`. */
typedef struct {
    const char *text;
    int line, column;
} RrDebuggerCommand;

/* How a file is compiled in one revision. */
typedef struct {
    const char *revision;   /* NULL in a file that has none */
    const char *skip;       /* why it isn't compiled, naming the directive; or NULL */
    int edition;            /* 0 if it names none */
    const char *crate_type; /* NULL if it names none */
    VfList cfg_names;       /* those without a value, the revision's among them */
    VfList flags;           /* other words for rustc; none names a file, but under a debugger */
    VfList environment;     /* "NAME=VALUE" to set, "NAME" to unset */
    VfList auxiliaries;     /* RrAuxiliary */
    const char *crate_name; /* from --crate-name, or NULL */
    const char *cap_lints;  /* the highest level of any lint, or NULL */
    bool is_full_build;     /* it expects errors that only code generation finds */

    VfList debugger_commands; /* RrDebuggerCommand, for the mode's debugger */
    bool disables_printers;   /* that debugger is to load no pretty-printers */
    bool links_statically;    /* `no-prefer-dynamic` */

    VfList harness_flags; /* compiletest's own, which go before `flags` and only quieten lints */
    bool is_run_pass;     /* these two decide what they are */
    bool has_own_check_cfg;

    /* The first directive that added to `flags`, `environment` or `auxiliaries`, or NULL. A front
     * end that can't honour those names it in its placeholder. */
    const char *needs_more;
} RrBuild;

/* An RrBuild for each revision, in order, or a single one if there are none. */
VfList rr_builds_read(VfArena *arena, const char *source, RrMode mode);

/* The build of one revision, which may be NULL. An auxiliary file takes that of its test. */
RrBuild *rr_build_read(VfArena *arena, const char *source, const char *revision, RrMode mode);

/* Applies `--cfg SPEC` from the command line. */
void rr_build_add_cfg(VfArena *arena, RrBuild *build, const char *spec);

bool rr_is_lint_level(const char *name);

/* 0 if there is no such edition. */
int rr_edition_named(const char *name);

/* The values that rustc's --crate-type takes. The list ends with NULL. */
const char *const *rr_crate_types(void);
