/* Which types and impls belong to this crate, and which another crate could add. */
#pragma once

#include "traits/solve.h"

/* What is behind any references, boxes and pins. */
Type *uncovered(Type *type);
/* Whether the crate defines the type, or the trait of that `dyn`. */
bool is_local_type(const Type *type);

/* False if a crate that uses this one, or a later version of a dependency, could add an impl that
 * proves the TY_IMPLEMENTS. */
bool is_knowable(const Type *goal);
/* Even such an impl would need its trait's supertraits. Never HOLDS. */
Outcome solve_unknowable(Infer *in, Type *goal);
