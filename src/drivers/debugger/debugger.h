/* verdictfs-debugger: builds a test, stops it under a debugger, and prints what that shows.
 * A function here that returns an int returns 0, or an exit status after it has said why. */
#pragma once

#include "verdictfs/base.h"

typedef struct {
    const char *name;
    const char *key; /* in the result: the name, with #2, #3... if it was named before */
    int line, column;
} Variable;

/* One run. All that it points to lives as long as the arena. */
typedef struct {
    VfArena *arena;
    const char *entry;
    const char *folder; /* for scratch files */

    /* From the options; each may be NULL. */
    const char *compiler, *debugger;
    GStrv commands;

    /* From the directives. */
    VfList variables; /* of Variable */
    VfList flags;     /* of strings, for the compiler */

    /* From the build. */
    const char *compiler_version;
    const char *printers; /* the folder of Rust's printers; NULL for C */
} Job;

typedef struct Debugger Debugger;

/* directives.c: fills in the variables and the flags. */
int read_directives(Job *job);

/* build.c: compiles the entry into the folder's `program`. */
int build_program(Job *job);
/* The first line that `program option` prints, or NULL if that fails. */
const char *ask_tool(VfArena *arena, const char *program, const char *option);

/* session.c: picks the variant's debugger, and sets job->debugger to its program. */
int find_debugger(Job *job, const char *variant, const Debugger **debugger);
/* Runs it on the program. The answer is what answer.py wrote, and has "variables". */
int ask_debugger(const Job *job, const Debugger *debugger, const VfJson **answer);

/* keeper.c: runs a command so that nothing that it starts outlives it or us, whatever process
 * group that is in and however we end. Its output goes to our stderr. True if it succeeded. */
bool run_kept(const char *const *argv);
