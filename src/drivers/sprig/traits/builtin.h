/* The traits that the language itself implements. */
#pragma once

#include "traits/solve.h"

/* False if it is for the impls to say. The conditions are left pending. Self is no TY_VAR. */
bool solve_builtin(Infer *in, Type *goal, Outcome *outcome);
/* The value of a projection whose trait solve_builtin() proves, or NULL. */
Type *builtin_projection(Infer *in, const Type *projection);

/* Whether a glance shows that the type is Sized. */
bool is_plainly_sized(const Type *type);
/* The kind that a trait of the Fn or AsyncFn family asks for, or KIND_UNKNOWN. */
ClosureKind kind_of_trait(const Def *trait);
/* The TY_FN_POINTER of a function or constructor. */
Type *function_signature(Infer *in, const Def *function, VfList args);
