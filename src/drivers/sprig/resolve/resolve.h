/* Name resolution: gives each item and binding a Def, and each path the Def that it names. */
#pragma once

#include "def/resolutions.h"

typedef struct {
    Session *session;
    Def *root;
    const Def *main;        /* NULL in a library */
    VfList items;           /* of Def, outer ones first */
    bool has_unknown_impls; /* of a trait that sprig can't name, or inside an unexpanded macro */
    GHashTable *entries;
} Crate;

/* NULL if sprig gave up. */
Crate *resolve_crate(Session *session, Node *root);
void crate_free(Crate *crate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crate, crate_free)

/* A field (in NS_VALUE), variant or associated item of `owner`, or NULL. */
Def *crate_member(const Crate *crate, const Def *owner, Symbol name, Namespace ns);
/* The items of that name in all traits and impls. */
VfList crate_associated(const Crate *crate, Symbol name);
