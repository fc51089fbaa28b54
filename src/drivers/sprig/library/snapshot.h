/* What the library's files share: how a snapshot is made, and what it holds.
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
#include "library/open.h"
#include "library/store.h"
#include "resolve/resolver.h"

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

/* source.c: where the toolchain keeps the library's source. */
typedef struct {
    const char *rustc;
    const char *folder;
    bool is_html;
    VfHash identity; /* changes when the compiler or the source does */
} Source;
/* False, with what to install in `error`, if there is none. */
bool source_find(VfArena *arena, Source *source, VfList *inputs, GError **error);

/* open.c */
struct Snapshot {
    Source source;
    const char *file_name; /* in the memo folder */
};
/* Adds the snapshots (GBytes) of dependencies, before any question is asked. */
void library_add(Library *library, GPtrArray *snapshots);

/* pages.c: turns the documentation's source pages back into a tree of source files. */
bool pages_to_source(const char *pages, const char *folder, GError **error);

/* trim.c: a crate's tokens without documentation and bodies. */
const Token *trim_tokens(Session *session, const Token *tokens, const char *crate);

/* make.c */
typedef struct {
    const char *name, *path;
    VfList arguments; /* more for rustc */
} CrateSource;
/* The words that every run of rustc on the crate starts with. */
VfList rustc_command(const Session *session, const Source *source, const CrateSource *crate);
/* The session gives the crates' edition, and the library that they use if they are not it. */
GBytes *snapshot_of_crates(Session *session, const Source *source, const char *scratch,
                           const CrateSource *crates, guint count, GError **error);
/* That of the standard library. */
GBytes *snapshot_make(const Source *source, GError **error);

/* write.c and keys.c */
typedef struct {
    Resolver *resolver;
    StoreWriter *store;
    guint32 first_id;
    GPtrArray *defs;        /* by number, less `first_id` */
    GHashTable *primitives; /* name to the one Def that is written for it */
    Def *sized;
} Writer;
guint32 number_of(Writer *w, const Def *def);
GBytes *snapshot_write(Resolver *resolver);
void write_keys(Writer *w);

/* read.c */
typedef struct {
    Store *store;
    guint32 first_id;
} Shelf;

struct Library {
    Session *session;
    VfList shelves; /* the standard library's first */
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
