/* What a snapshot of a crate holds, and the state of its reader.
 *
 * Each Def has a record, of its fields and then its node. Each key has a list of numbers:
 *
 *     n SCOPE NAME    for each namespace, a Def's number times two, plus one if it is public
 *     l NAME          the lang item              d NAME         the diagnostic item
 *     i TRAIT HEAD    impls; HEAD is _ for the blanket ones and * for all
 *     m HEAD NAME     inherent items             t NAME         traits with such an item
 *     end             one more than the last Def's number
 *
 * The crates are the names in the scope ID_EVERYWHERE. A dependency's snapshot goes on from the
 * numbers of those before it, and may refer to them. */
#pragma once

#include "library/library.h"
#include "library/store.h"

enum {
    SNAPSHOT_FORMAT = 6 /* raise it with any change to what is written */
};

#define LEFT_OUT "part of the library that the snapshot leaves out"

enum {
    ID_NONE,
    ID_EVERYWHERE, /* where a public item is visible: the program's root */
    ID_UNKNOWN,    /* something in a crate or a module that the snapshot leaves out */
    FIRST_ID
};

/* Which parts of a node follow its kind. The low bits are for its children. */
enum {
    HAS_FLAGS = 1 << NODE_CHILDREN,
    HAS_NAME = HAS_FLAGS << 1,
    HAS_LIST = HAS_FLAGS << 2,
    HAS_DEF = HAS_FLAGS << 3,
    HAS_ITEM = HAS_FLAGS << 4, /* one that differs from that of the node around it */
    HAS_ATTRIBUTES = HAS_FLAGS << 5,
    HAS_TOKEN = HAS_FLAGS << 6,
    HAS_TOKENS = HAS_FLAGS << 7,
    /* In place of a kind: the node is that of a Def, whose number follows. */
    NODE_OF_DEF = NODE_KIND_COUNT
};

typedef struct {
    Store *store;
    guint32 first_id;
} Layer;

struct Library {
    Session *session;
    VfList layers; /* the standard library's first */
    guint32 next_id;
    GHashTable *defs;    /* by number */
    GHashTable *answers; /* key to VfList */
    Def *preludes[2];    /* with `std` and without */
    VfList unread;       /* Defs that have been referred to, and whose records are still to read */
};
/* The Def, with all that it refers to. */
Def *read_def(Library *library, guint32 id);

/* The text of a `name = "text"` attribute, or NULL. */
const char *attribute_text(const Node *node, const char *name);
