/* Expansion and name resolution: reads a crate's files, replaces its macro calls, gives each item
 * and binding a Def, and each path the Def that it names. */
#pragma once

#include "def/resolutions.h"

typedef struct {
    Session *session;
    Def *root;
    const Def *main;        /* NULL in a library */
    VfList items;           /* of Def, outer ones first */
    bool has_unknown_impls; /* of a trait that sprig can't name, or inside an unexpanded macro */
    bool has_procedural_derives;
    /* A procedural macro was taken to hide no outer name, or a derive to write impls only about its
     * type. If that is wrong, an error that sprig finds may be none. */
    bool has_assumptions;
    GHashTable *entries;
    NodeMap imports;     /* the ImportUse of each N_USE_NAME and N_USE_GLOB */
    NodeMap used_macros; /* has each N_MACRO_RULES that is called or imported */
} Crate;

typedef struct {
    VfList targets; /* a Def for each namespace; for a glob, where its names come from */
    bool is_used;   /* by a path; to bring a trait's methods into scope doesn't count */
} ImportUse;

/* The root's tree is at most MAX_NESTING deep. A call that can't be expanded is N_UNSUPPORTED in
 * it, and macro definitions stay, for hygiene. NULL and `error` if the entry can't be read. NULL
 * alone if sprig gave up. */
Crate *resolve_crate(Session *session, const char *entry, GError **error);
void crate_free(Crate *crate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crate, crate_free)

static inline bool crate_may_lack_impls(const Crate *crate)
{
    return crate->has_unknown_impls || crate->has_procedural_derives;
}

/* A field (in NS_VALUE), variant or associated item of `owner`, or NULL. */
Def *crate_member(const Crate *crate, const Def *owner, Symbol name, Namespace ns);
/* The items of that name in all traits and impls. */
VfList crate_associated(const Crate *crate, Symbol name);
