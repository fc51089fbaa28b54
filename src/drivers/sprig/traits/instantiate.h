/* From a written type to the type that it means. */
#pragma once

#include "signatures/signature.h"
#include "types/infer.h"

/* What a written type means with `args` for its parameters: aliases are expanded, defaults filled
 * in and projections normalised, now or by a pending predicate. */
Type *instantiate(Infer *in, Type *written, VfList args);
/* The same from its syntax; NULL is `()`. */
Type *instantiate_node(Infer *in, Node *type, VfList args);
/* The same with the projections left as they are, and what then normalises those. */
Type *instantiate_rigid(Infer *in, Type *written, VfList args);
Type *normalized(Infer *in, Type *type);
/* Fills in the defaults of the item's parameters that `args` leaves out. */
void add_defaults(Infer *in, const Def *item, VfList *args);
/* The arguments of an associated item, with `parent_args` in place of the inherited ones. */
VfList rebase_args(Infer *in, VfList parent_args, const Def *item, VfList args);
