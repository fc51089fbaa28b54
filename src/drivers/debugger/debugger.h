/* verdictfs-debugger: builds a test, stops it under a debugger, and prints what that shows.
 * A step returns 0 if it succeeded. Otherwise it has printed the cause, and returns the status
 * with which the driver is to exit. */
#pragma once

#include "verdictfs/base.h"
#include "verdictfs/rustref/crates.h"

/* The environment variable that tells our Python where the job's folder is. */
#define FOLDER_VARIABLE "VERDICTFS_DEBUGGER_FOLDER"

enum {
    LATEST_RECORD = 2
};

/* One name or expression in an `inspect` directive. */
typedef struct {
    const char *name;
    const char *key; /* in the result: the name, with #2, #3... if it was named before */
    int line, column;
    bool at_each_stop;
} Variable;

/* One run of one program. All that it points to lives as long as the arena. */
typedef struct {
    VfArena *arena;
    const char *entry;
    const char *folder; /* for scratch files */

    /* From the options; each pointer may be NULL. */
    const char *compiler, *debugger;
    const char *printers; /* the folder of Rust's printers; the build fills in the default */
    GStrv commands;
    GStrv extra_flags; /* for the compiler */
    int record;        /* its version */
    bool compiletest, allows_unreadable;

    /* From the directives. */
    const char *source;
    VfList variables;     /* of Variable */
    VfList flags;         /* of strings, for the compiler */
    const RrCrate *crate; /* under --compiletest, in place of `flags`; else NULL */

    /* From the build. */
    const char *compiler_version;
    bool auto_loads; /* GDB is to load the printers that the program and its libraries name */
} Job;

/* What the debugger showed of one revision of the test. */
typedef struct {
    const char *revision; /* NULL in a test that has none */
    const VfJson *answer; /* as answer.py wrote it */
} Result;

typedef struct {
    const char *name;
    const char *arguments[6]; /* which make it run our Python; NULL ends them */
    int min_release;          /* 0: any release will do, and none has a name such as lldb-19 */
} Debugger;

/* directives.c: fills in the source, the variables and the flags. */
int read_directives(Job *job);

/* compiletest.c: adds to `crates` an RrCrate for each revision that has something to do here. */
int read_revisions(const Job *job, const Debugger *debugger, VfList *crates);
/* Compiles job->crate, after its auxiliaries, into the folder's `program`. */
int compile_crates(const Job *job);

/* build.c: compiles the entry into the folder's `program`. */
int build_program(Job *job);
/* Adds the flags of the command line to `words`, and runs that. `environment` may be NULL. */
int run_compiler(const Job *job, const char *file, GStrvBuilder *words, GStrv environment);
bool has_flag(VfList flags, const char *option);
/* The first line that `program option` prints, or NULL if that fails. */
const char *first_line_of(VfArena *arena, const char *program, const char *option);

/* variant.c: picks the variant's debugger, and sets job->debugger to its program. */
int find_debugger(Job *job, const char *variant, const Debugger **debugger);

/* session.c: runs the debugger on the program. The answer is what answer.py wrote, and has
 * "variables". */
int ask_debugger(const Job *job, const Debugger *debugger, const VfJson **answer);

/* result.c: prints the value, and writes the notes, for a list of Result. */
int print_results(const Job *job, VfList results);

/* subreaper.c: runs a command so that nothing that it starts outlives it or us, whatever process
 * group that is in and however we end. Its output goes to our stderr. True if it succeeded. */
bool run_under_subreaper(const char *const *argv);
