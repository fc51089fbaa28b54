/* One file of known failures, in the format of docs/workflow.md. */
#pragma once

#include "verdictfs/baseline.h"

typedef struct {
    VfStatus status;
    const char *fingerprint;
    guint difference_count;
    const char *comment; /* the rest of its line, with the "#"; may be "" */
} KnownEntry;

typedef struct {
    const char *path;
    GHashTable *entries; /* a fixture's name → KnownEntry */
    bool exists;
} KnownFile;

/* Fills in `exists` and the entries, which live in the arena. An absent file is no error. */
bool vf_known_file_read(KnownFile *file, VfArena *arena, GError **error);
bool vf_known_file_write(const KnownFile *file, GError **error);

/* The names of its entries, sorted. */
GPtrArray *vf_known_file_names(const KnownFile *file);
