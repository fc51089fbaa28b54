/* Narrows a list of impls, or of associated items, to those that can be for a type. */
#pragma once

#include "library/library.h"
#include "traits/instantiate.h"

GHashTable *impl_index_new(void);

/* `key` stands for the list, which is sorted into the index on first use. */
VfList candidates_for(Program *program, const void *key, VfList all, Type *self);

/* As the library's index knows the type. */
Head library_head(const Type *type);

/* The impls, of the program and of the library, that a glance at a TY_IMPLEMENTS can't rule out.
 * For a literal's open type, the library is asked about no more than that many number types. */
VfList possible_impls(Infer *in, const Type *goal, guint numbers);
