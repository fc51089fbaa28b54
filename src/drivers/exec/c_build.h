/* Builds a C program and the runtime that it calls, in the job's scratch folder. */
#pragma once

#include "c_engine.h"
#include "sites.h"

typedef struct {
    const VfCJob *job;
    VfArena *arena;
    VfSites sites;
    bool is_like_gcc; /* else the compiler gets only the options that POSIX names */

    /* The paths of what is built. */
    const char *runtime;
    VfList modules; /* the IR of each source file */
    const char *executable;
} VfCBuild;

void vf_c_build_init(VfCBuild *build, const VfCJob *job, VfArena *arena);
void vf_c_build_clear(VfCBuild *build);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VfCBuild, vf_c_build_clear)

/* Builds the runtime, and the program as the job's engine does. */
bool vf_c_build(VfCBuild *build, GError **error);

/* For an engine that doesn't use IR, with a compiler like gcc: replaces the executable by one that
 * tracks its stack, and adds its functions to the sites. */
bool vf_c_rebuild_with_stack(VfCBuild *build, GError **error);

/* The command that runs the built program. */
const char *const *vf_c_build_command(const VfCBuild *build);
