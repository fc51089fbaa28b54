/* Runs of rustc on one program. */
#pragma once

#include "dump.h"

typedef struct {
    VfArena *arena;
    const char *rustc;
    const char *folder; /* rustc runs here, so that no span or `file!()` depends on where we do */
    const char *file;   /* in `folder` */
    int edition;
    const char *crate_type;    /* NULL: what the program says, else a binary */
    VfList flags, probe_flags; /* more words for rustc, on the program and on probes */
    VfList environment;        /* "NAME=VALUE" to set, "NAME" to unset */
    char *scratch;             /* an absolute folder for what rustc writes */
    GPtrArray *outputs;        /* the dumps point into these */
    GError *error;             /* the first run that couldn't start */
} Compiler;

/* The name that every fixture's crate has. */
#define CRATE_NAME "fixture"

/* The statuses that rustc exits with when it fails. */
enum {
    RUSTC_EXIT_ERRORS = 1,
    RUSTC_EXIT_PANIC = 101,
};

typedef enum {
    RUN_CHECK, /* plain rustc, as a user would run it */
    RUN_THIR,  /* checks too; prints the typed bodies, and leaves their MIR in `scratch` */
    RUN_HIR,
    RUN_AST,
    RUN_HYGIENE,
} RunKind;

/* Makes the scratch folder. Clearing removes it, and ends the life of every output and dump. */
bool compiler_init(Compiler *compiler, VfArena *arena, const char *rustc, const char *entry,
                   GError **error);
void compiler_clear(Compiler *compiler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiler, compiler_clear)

/* Diagnostics are JSON lines on stderr. Never NULL: a run that can't be made has failed and printed
 * nothing, and sets `error`. A dump is given up past a limit of size and of CPU time.
 * If rustc is killed from outside, this process dies of the same signal. */
VfOutput *compiler_run(Compiler *compiler, RunKind kind);

/* The same on a library of our own, to ask about the standard library. */
VfOutput *compiler_probe(Compiler *compiler, RunKind kind, const GString *source);

/* A plain check of another crate, under its own name, that leaves its metadata in `out_dir`. */
VfOutput *compiler_check_other(Compiler *compiler, const Compiler *crate, const char *out_dir);

/* Sets `error` unless rustc compiles an empty program. */
void compiler_demand_working(Compiler *compiler);

/* The tree that a successful run prints, or NULL. */
const Dump *compiler_dump(Compiler *compiler, RunKind kind);

/* "1.95.0", or NULL. */
const char *compiler_version(Compiler *compiler);
