/* Runs of rustc on one program. */
#pragma once

#include "dump.h"

typedef struct {
    VfArena *arena;
    const char *rustc;
    const char *folder; /* rustc runs here, so that no span or `file!()` depends on where we do */
    const char *file;   /* in `folder` */
    int edition;
    const char *crate_type; /* NULL: what the program says, else a binary */
    const char *crate_name; /* NULL: CRATE_NAME, until the program turns out to name itself */
    bool runs_macros;       /* a procedural macro may print, so dumps go through a file */
    bool allows_features;   /* `#![feature]` and -Z flags are accepted */
    bool is_package;        /* it may be far larger than a test, and so may its dumps */
    VfList flags;           /* more arguments for rustc when it compiles the program */
    VfList probe_flags;     /* and when it compiles a probe */
    VfList environment;     /* "NAME=VALUE" to set, "NAME" to unset */
    char *scratch;          /* an absolute folder for what rustc writes */
    GPtrArray *outputs;     /* every run's VfOutput, kept because the dumps point into them */
    DumpGap gap;            /* of all its dumps */
    GError *error;          /* why rustc can't be used; once it is set, no more runs are made */
} Compiler;

/* The name of a fixture's crate, if nothing gives it another. */
#define CRATE_NAME "fixture"

/* The statuses that rustc exits with when it fails. */
enum {
    RUSTC_EXIT_ERRORS = 1,
    RUSTC_EXIT_PANIC = 101,
};

typedef enum {
    RUN_CHECK,   /* plain rustc, as a user would run it */
    RUN_BUILD,   /* the same, and generates code but links nothing */
    RUN_LINK,    /* the same, and makes the library that other crates can run */
    RUN_THIR,    /* checks too; prints the typed bodies, and leaves their MIR in `scratch` */
    RUN_HIR,     /* prints the items and bodies as written, with paths resolved */
    RUN_AST,     /* prints the syntax tree, with macros expanded */
    RUN_HYGIENE, /* prints which macro call made each syntax context */
} RunKind;

/* Makes the scratch folder. compiler_clear removes it, and frees every output and dump. */
bool compiler_init(Compiler *compiler, VfArena *arena, const char *rustc, const char *entry,
                   GError **error);
void compiler_clear(Compiler *compiler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiler, compiler_clear)

/* Runs rustc on the program. Its diagnostics are JSON lines on stderr.
 *
 * Never returns NULL: if rustc can't be started, this sets `error` and returns a failed, empty
 * output. A dump fails past a limit of size or of CPU time. If rustc is killed from outside, this
 * process dies of the same signal. */
VfOutput *compiler_run(Compiler *compiler, RunKind kind);

/* The same for a probe: a small library of our own, which asks about the standard library. */
VfOutput *compiler_probe(Compiler *compiler, RunKind kind, const GString *source);

/* A RUN_CHECK or RUN_LINK of another crate, under its own name, that writes to `out_dir`. */
VfOutput *compiler_run_other(Compiler *compiler, const Compiler *crate, RunKind kind,
                             const char *out_dir);

const char *compiler_crate_name(const Compiler *compiler);

/* Sets `error` unless rustc compiles an empty program. */
void compiler_demand_working(Compiler *compiler);

/* The tree that a successful run prints, or NULL. */
const Dump *compiler_dump(Compiler *compiler, RunKind kind);

/* "1.95.0", or NULL. */
const char *compiler_version(Compiler *compiler);
