/* What the files that read signatures share with those that check bodies. */
#pragma once

#include "types/types.h"

/* Appends the type and const arguments of a segment, and returns why it can't, or NULL. */
const char *written_args(Program *program, const Node *arguments, const Def *item, VfList *args);

/* The type that a Def names with the arguments of `segment`. Where they are `optional`, as in an
 * expression, missing ones are TY_OMITTED. */
Type *written_def(Program *program, const Def *def, const Node *segment, bool optional);
/* The `T` of `T::name` or `<T>::name`. */
Type *written_qualifier(Program *program, Node *path, bool optional);
Type *written_projection(Program *program, Node *path);

/* The `dyn` type of the trait that a path names. */
Type *written_object(Program *program, Node *path);

/* How many of an item's parameters can be given; those of `impl Trait` can't. */
guint explicit_generics(const Def *item);

static inline bool is_impl_parameter(const Def *parameter)
{
    return parameter->node && parameter->node->kind == N_TYPE_IMPL;
}

/* Puts `args` in for parameters, and does no more. */
Type *substitute(Program *program, Type *type, VfList args);

/* Appends the predicates that a list of bounds puts on `self`. */
void add_bounds(Program *program, VfList bounds, Type *self, VfList *predicates);

/* The TY_ERROR or TY_UNKNOWN for a Def that can't be used, or NULL. */
Type *unusable(Program *program, const Def *def);
