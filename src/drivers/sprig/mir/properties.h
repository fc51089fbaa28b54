/* What a type says about its values. */
#pragma once

#include "typeck/common.h"

/* inhabited.c: whether a type has a value, as far as the item being checked can see. */
typedef enum {
    INHABITED,
    UNINHABITED,
    INHABITEDNESS_UNKNOWN
} Inhabitedness;

Inhabitedness inhabitedness(Checker *c, Type *type);

/* properties.c: whether the type is sure not to be Copy. */
bool moves_by_default(Checker *c, Type *type);
/* Whether the type itself implements Drop. A Box doesn't count: its content can be moved out. */
bool has_destructor(Checker *c, Type *type);
/* Whether dropping a value may run code. */
bool needs_drop(Checker *c, Type *type);
