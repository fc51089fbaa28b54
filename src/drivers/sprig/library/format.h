/* What a snapshot holds, and the state of its reader. The standard library is one snapshot, and
 * each dependency another.
 *
 * Each Def has a record, of its fields and then its node. Each key has a list of numbers:
 *
 *     n SCOPE NAME    for each namespace, a DefId times two, plus one if the name is public
 *     g SCOPE         the modules of other crates that it re-exports by a glob
 *     l NAME          the lang item              d NAME         the diagnostic item
 *     i TRAIT HEAD    impls; HEAD is _ for the blanket ones and * for all
 *     m HEAD NAME     inherent items             t NAME         traits with such an item
 *     crate, edition, stamp                      as in SnapshotHeader
 *
 * The crates are the names in the scope ID_EVERYWHERE. */
#pragma once

#include "library/library.h"
#include "library/store.h"

enum {
    SNAPSHOT_FORMAT = 10 /* raise it with any change to what is written */
};

#define LEFT_OUT "part of the library that the snapshot leaves out"

/* A snapshot's CrateId, and then the number of a record there. So it is the same whichever other
 * snapshots are loaded. */
typedef guint64 DefId;

/* 0 for the standard library; for a dependency, a hash of what tells it from all others. */
typedef guint64 CrateId;

enum {
    CRATE_ID_BITS = 37,
    RECORD_BITS = 26,
};

enum {
    ID_NONE,
    ID_EVERYWHERE, /* where a public item is visible: the program's root */
    ID_UNKNOWN,    /* something in a crate or a module that the snapshot leaves out */
    ID_PROCEDURAL_MACRO,
    FIRST_RECORD
};

static inline DefId def_id(CrateId crate, guint32 record)
{
    return crate << RECORD_BITS | record;
}

#define DEF_ID_FORMAT "%" G_GUINT64_FORMAT

/* Which parts of a node follow its kind. The low bits are for its children. */
enum {
    HAS_FLAGS = 1 << NODE_CHILDREN,
    HAS_NAME = HAS_FLAGS << 1,
    HAS_LIST = HAS_FLAGS << 2,
    HAS_DEF = HAS_FLAGS << 3,
    HAS_OWNER = HAS_FLAGS << 4, /* one that differs from that of the node around it */
    HAS_ATTRIBUTES = HAS_FLAGS << 5,
    HAS_TOKEN = HAS_FLAGS << 6,
    HAS_TOKENS = HAS_FLAGS << 7,
};

enum {
    /* In place of a kind: the node is that of a Def, whose id follows. */
    NODE_OF_DEF = NODE_KIND_COUNT
};

/* A token's first number is its kind, above these bits. */
enum {
    TOKEN_IS_RESERVED = 1 << 0,
    TOKEN_IS_RAW = 1 << 1,
    TOKEN_FLAG_BITS = 2,
};

typedef struct {
    CrateId crate;
    int edition;
    guint64 stamp; /* a hash of the build that it was made from */
} SnapshotHeader;

typedef struct {
    Store *store;
    SnapshotHeader header;
} LoadedSnapshot;

struct Library {
    Session *session;
    VfList snapshots;    /* LoadedSnapshot; the standard library's first */
    GHashTable *defs;    /* by DefId */
    GHashTable *answers; /* key to VfList */
    Def *std_prelude, *core_prelude;
    VfList unread; /* Defs that have been referred to, and whose records are still to read */
};

/* load.c */

/* Gives the session a library with no snapshots. */
void library_create(Session *session);

/* The library takes over the store. All must be added before any question is asked. */
void library_add(Library *library, Store *store);

SnapshotHeader snapshot_header(Store *store);

/* The one that has the Def's record, or NULL. */
const LoadedSnapshot *snapshot_of(const Library *library, DefId id);

/* read.c */

/* The Def, with all that it refers to. */
Def *read_def(Library *library, DefId id);
