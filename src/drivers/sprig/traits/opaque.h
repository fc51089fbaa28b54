/* What opaque types stand for. Those in traits are normalised as projections are. */
#pragma once

#include "traits/solve.h"

static inline bool is_opaque_in_trait(const Type *type)
{
    return type->kind == TY_OPAQUE && def_is(type->def->parent, N_TRAIT);
}

Type *opaque_in_impl(Infer *in, Type *opaque, const Def *impl, VfList impl_args);

/* The type that it hides, for which its function is checked first. NULL if that is not known, and
 * for the future of an `async fn`. */
Type *hidden_type(Infer *in, const Type *opaque);
/* A type from the body of another function, for these arguments of that function. */
Type *reveal_with_args(Infer *in, Type *type, VfList args);
