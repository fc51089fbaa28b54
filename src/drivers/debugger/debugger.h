/* verdictfs-debugger: builds a test, stops it under a debugger, and prints what that shows.
 * A step returns 0 if it succeeded. Otherwise it has printed the cause, and returns the status
 * with which the driver is to exit. */
#pragma once

#include "verdictfs/base.h"

/* The environment variable that tells our Python where the job's folder is. */
#define FOLDER_VARIABLE "VERDICTFS_DEBUGGER_FOLDER"

/* One name in an `inspect` directive. */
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

typedef struct {
    const char *name;
    const char *adapter;      /* Python source that implements view.Debugger for it */
    const char *arguments[6]; /* which make it run the adapter; NULL ends them */
    int min_release;          /* 0: any release will do, and none has a name such as lldb-19 */
} Debugger;

/* directives.c: fills in the variables and the flags. */
int read_directives(Job *job);

/* build.c: compiles the entry into the folder's `program`. */
int build_program(Job *job);
/* The first line that `program option` prints, or NULL if that fails. */
const char *first_line_of(VfArena *arena, const char *program, const char *option);

/* variant.c: picks the variant's debugger, and sets job->debugger to its program. */
int find_debugger(Job *job, const char *variant, const Debugger **debugger);

/* session.c: runs the debugger on the program. The answer is what answer.py wrote, and has
 * "variables". */
int ask_debugger(const Job *job, const Debugger *debugger, const VfJson **answer);

/* subreaper.c: runs a command so that nothing that it starts outlives it or us, whatever process
 * group that is in and however we end. Its output goes to our stderr. True if it succeeded. */
bool run_under_subreaper(const char *const *argv);
