/* Turns resolved crates into a snapshot. library/format.h tells what that holds. */
#pragma once

#include "library/format.h"
#include "resolve/resolver.h"

typedef struct {
    Session *session;
    Resolver *resolver;
    Def *root; /* above the crates, and where a public item is visible */
    StoreWriter *store;
    CrateId crate;
    GPtrArray *defs;        /* by the number of their record */
    GHashTable *primitives; /* name to the one Def that is written for it */
    Def *sized;
} Encoder;

/* write.c */

/* `link_name` is a dependency's name in the scope ID_EVERYWHERE. If it is NULL, each crate is there
 * by its own name. */
GBytes *encode_crates(Resolver *resolver, SnapshotHeader header, const char *link_name);

/* A Def that has no id yet gets one, and a record. */
DefId id_of(Encoder *encoder, const Def *def);

/* The text of a `name = "text"` attribute, or NULL. */
const char *attribute_text(const Node *node, const char *name);

/* keys.c */

void write_keys(Encoder *encoder, const char *link_name);
