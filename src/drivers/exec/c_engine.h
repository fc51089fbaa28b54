/* The bundled engines for C. Each is one way to build a program over the runtime and run it. */
#pragma once

#include "job.h"

typedef struct {
    const char *name;
    const char *alias;    /* VARIANT-SIDE, so that a config can say `--engine {variant}-oracle` */
    const char *compiler; /* the default command */
    bool uses_ir;  /* it builds through LLVM IR, to which we add calls that track the stack */
    bool uses_jit; /* it runs that IR in lli */
} VfCEngine;

typedef struct {
    const VfCEngine *engine;
    const VfExecJob *program;
    bool has_own_compiler; /* the user chose it, so it may not know the options of gcc */

    /* Lists of words, each ending with NULL. */
    char **compiler;
    char **flags;
    char **lli;
} VfCJob;

/* NULL if there is none of that name or alias. */
const VfCEngine *vf_c_engine_find(const char *name);

/* Returns the record. If the program doesn't build, that is an error, and the compiler's messages
 * go to stderr. */
GString *vf_c_engine_run(const VfCJob *job, GError **error);
