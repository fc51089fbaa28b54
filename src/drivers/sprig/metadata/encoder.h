/* Turns resolved crates into a snapshot. library/format.h tells what that holds. */
#pragma once

#include "metadata/snapshot.h"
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
    Token dollar_crate; /* what stands for `$crate` in a dependency; else blank */
} Encoder;

/* write.c */

/* `procedural_macros` are the names that such a crate exports. */
GBytes *encode_crates(Resolver *resolver, const SnapshotRequest *request, VfList procedural_macros);

/* A Def that has no id yet gets one, and a record. */
DefId id_of(Encoder *encoder, const Def *def);

/* The text of a `name = "text"` attribute, or NULL. */
const char *attribute_text(const Node *node, const char *name);

/* keys.c */

void write_keys(Encoder *encoder, const char *link_name, VfList procedural_macros);
