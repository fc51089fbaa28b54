/* What the files that make a snapshot share. library/format.h tells what it holds. */
#pragma once

#include "library/format.h"
#include "metadata/open.h"
#include "resolve/resolver.h"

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
