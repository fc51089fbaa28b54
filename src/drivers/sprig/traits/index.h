/* Narrows a list of impls, or of associated items, to those that can be for a type. */
#pragma once

#include "types/types.h"

GHashTable *impl_index_new(void);

/* `key` stands for the list, which is sorted into the index on first use. */
VfList candidates_for(Program *program, const void *key, VfList all, Type *self);
