/* Nodes that stand for something that is declared elsewhere: an id, such as {"local": 3}, or a
 * path, which is a node that has a list of named objects and no node within it. */
#pragma once

#include "verdictfs/compare.h"

/* The names of one side's ids. Zero at first. */
typedef struct {
    GHashTable *by_id; /* the text of an id's member → the object that declares it */
} Declarations;

/* The reference that is this value or holds it, or NULL. Takes NULL too. */
const VfJson *vf_reference_around(const VfJson *value);

/* An object declares an id by having it as its first member, and a `name`. */
bool vf_reference_is_declaration(const VfJson *reference);

/* The end of its path, such as "Vec::push", in quotes. NULL if nothing declares it. */
const char *vf_reference_name(Declarations *declarations, VfArena *arena, const VfJson *reference);
void vf_declarations_clear(Declarations *declarations);
