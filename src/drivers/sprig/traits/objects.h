/* `dyn` types, and what becomes unsized. */
#pragma once

#include "traits/solve.h"

/* The TY_DYN of these predicates, in the one order that makes equal types look alike. */
Type *canonical_object(Infer *in, VfList predicates);
/* One of the predicates of a TY_DYN, for that Self. */
Type *with_self(Infer *in, const Type *predicate, Type *self);

/* `from: Unsize<to>` */
Outcome solve_unsize(Infer *in, Type *from, Type *to);

/* The type of a struct's last field, or NULL. */
Type *last_field(Infer *in, const Type *type);
/* The innermost last field of a struct or tuple, which decides its size. */
Type *tail_of(Infer *in, Type *type);
