/* Which rustc to run. */
#pragma once

#include "verdictfs/base.h"

/* Returns the absolute path of the compiler that the command `name` stands for in this folder and
 * environment. A rustup proxy is seen through, since it would double the time of every run. */
const char *toolchain_find(VfArena *arena, const char *name, GError **error);

/* A word that is the same for two compilers only if they are the same build. NULL for a wrapper,
 * which may run another compiler tomorrow. */
const char *toolchain_identity(VfArena *arena, const char *rustc);
