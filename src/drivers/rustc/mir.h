/* Reads the paths of functions and constants in MIR. THIR knows an impl of another crate only by
 * its number, whereas MIR says `core::num::<impl u8>::pow` and `Option::<T>::map::<U, F>`. */
#pragma once

#include "ids.h"

typedef struct {
    const char *head; /* the impl's self type as the model names it: "u8", "Option", "slice" */
    guint own_args;   /* how many of the type and const arguments are the function's own */
} MirCallee;

typedef struct Mir Mir;

/* Reads the files that -Zdump-mir=built left in `folder`. */
Mir *mir_index(VfArena *arena, const char *folder);
void mir_free(Mir *mir);

/* The distinct MirCallees of that name at that span. There are several only inside a macro, whose
 * expansions all have the same span. */
VfList mir_callees(const Mir *mir, Span span, const char *name);
