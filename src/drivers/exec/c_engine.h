/* The bundled engines for C: building a program over the runtime, and running it. */
#pragma once

#include "verdictfs/base.h"

typedef struct {
    const char *name;
    const char *alias; /* SETUP-SIDE, for a config with a variant for each set-up */
    const char *compiler;
    bool uses_ir, uses_jit;
} VfCEngine;

typedef struct {
    const VfCEngine *engine;
    const char *fixture, *scratch;
    char **compiler, **flags, **lli; /* words; `lli` is for an engine that uses the JIT */
} VfCJob;

/* NULL if there is none of that name or alias. */
const VfCEngine *vf_c_engine_find(const char *name);

/* Returns the record. A program that doesn't build is an error, with the tool's words on stderr. */
GString *vf_c_engine_run(const VfCJob *job, GError **error);
