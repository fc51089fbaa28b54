/* Which rustc to run. */
#pragma once

#include "verdictfs/base.h"

/* Returns the absolute path of the compiler that the command `name` stands for in this folder and
 * environment. A rustup proxy is seen through, since it would double the time of every run.
 * The paths that decided it are added to `inputs`. */
const char *rr_toolchain_find(VfArena *arena, const char *name, VfList *inputs, GError **error);

/* A word that is the same for two compilers only if they are the same build. NULL for a wrapper,
 * which may run another compiler tomorrow. The compiler's files are added to `inputs`. */
const char *rr_toolchain_identity(VfArena *arena, const char *rustc, VfList *inputs);

/* Says on stderr if the readers of dumps were not tested on this release (NULL: unknown). */
void rr_toolchain_warn_if_untested(const char *version);
