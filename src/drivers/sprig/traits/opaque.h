/* Opaque types in traits, which are normalised as projections are. */
#pragma once

#include "traits/solve.h"

static inline bool is_opaque_in_trait(const Type *type)
{
    return type->kind == TY_OPAQUE && def_is(type->def->parent, N_TRAIT);
}

Type *opaque_in_impl(Infer *in, Type *opaque, const Def *impl, VfList impl_args);
