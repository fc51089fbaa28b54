/* Which rustc to run. */
#pragma once

#include "verdictfs/base.h"

/* Returns the absolute path of the compiler that the command `name` stands for in this folder and
 * environment. For a rustup proxy it is the compiler behind that, since the proxy would double the
 * time of every run. The paths that the choice depends on are added to `inputs`. */
const char *rr_toolchain_find(VfArena *arena, const char *name, VfList *inputs, GError **error);

/* A hash that is the same for two compilers only if they are the same build. NULL for a wrapper,
 * which may run another compiler tomorrow. The compiler's files are added to `inputs`. */
const char *rr_toolchain_identity(VfArena *arena, const char *rustc, VfList *inputs);

/* Whether a rustc of this version accepts `#![feature]`. NULL is an unknown version. */
bool rr_toolchain_is_nightly(const char *version);

/* Whether the drivers are tested on this release. NULL is an unknown version. */
bool rr_toolchain_is_tested(const char *version);

/* Says on stderr that they are not. */
void rr_toolchain_warn_untested(const char *version);
