/* The functions of libc that the runtime stands in for, and the ways to send a program's calls
 * there. A replaced function NAME becomes vf_NAME, and a wrapped one __wrap_NAME. */
#pragma once

#include "verdictfs/base.h"

/* Appends the pragmas that rename the replaced functions. They can't serve for the wrapped ones,
 * many of which libc's headers rename first. */
void vf_add_rename_pragmas(GString *prelude);

/* These add options for gcc or clang as a compiler, for either as a linker, and for objcopy. */
void vf_add_no_builtin_options(VfArena *arena, VfList *argv);
void vf_add_wrap_options(VfArena *arena, VfList *argv);
void vf_add_objcopy_options(VfArena *arena, VfList *argv);

/* Renames each wrapped function that the textual IR declares but doesn't define. */
void vf_wrap_in_ir(GString *ir);
