/* What the library's files share: how a snapshot is made, and what it holds.
 *
 * Each Def has a record, of its fields and then its node. Each key has a list of numbers:
 *
 *     n SCOPE NAME    for each namespace, a Def's number times two, plus one if it is public
 *     l NAME          the lang item              d NAME         the diagnostic item
 *     i TRAIT HEAD    impls; HEAD is _ for the blanket ones and * for all
 *     m HEAD NAME     inherent items             t NAME         traits with such an item
 *
 * The crates are the names in the scope ID_EVERYWHERE. */
#pragma once

#include "library/library.h"
#include "library/store.h"
#include "resolve/resolver.h"

enum {
    SNAPSHOT_FORMAT = 2 /* raise it with any change to what is written */
};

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

/* source.c: where the toolchain keeps the library's source. */
typedef struct {
    const char *rustc;
    const char *folder;
    bool is_html;
    VfHash identity; /* changes when the compiler or the source does */
} Source;
/* False, with what to install in `error`, if there is none. */
bool source_find(VfArena *arena, Source *source, VfList *inputs, GError **error);

/* pages.c: turns the documentation's source pages back into a tree of source files. */
bool pages_to_source(const char *pages, const char *folder, GError **error);

/* trim.c: a crate's tokens without documentation and bodies. */
const Token *trim_tokens(Session *session, const Token *tokens, const char *crate);

/* make.c */
GBytes *snapshot_make(const Source *source, GError **error);

/* write.c and keys.c */
typedef struct {
    Resolver *resolver;
    StoreWriter *store;
    GPtrArray *defs;        /* by number */
    GHashTable *primitives; /* name to the one Def that is written for it */
    Def *sized;
} Writer;
guint32 number_of(Writer *w, const Def *def);
GBytes *snapshot_write(Resolver *resolver);
void write_keys(Writer *w);

/* read.c */
struct Library {
    Session *session;
    Store *store;
    GHashTable *defs;    /* by number */
    GHashTable *answers; /* key to VfList */
    Def *preludes[2];    /* with `std` and without */
    VfList unread;       /* Defs that have been referred to, and whose records are still to read */
};
/* The Def, with all that it refers to. */
Def *read_def(Library *library, guint32 id);

/* The text of a `name = "text"` attribute, or NULL. */
const char *attribute_text(const Node *node, const char *name);
