/* The entries of all packs, in memory. The caller locks. */
#pragma once

#include "pack.h"

/* A record's entry, in a list of those that have the same key. */
typedef struct RecordLink {
    const IndexEntry *entry;
    const char *pack_path;
    struct RecordLink *older;
} RecordLink;

typedef struct {
    VfArena *arena;
    GHashTable *records; /* key → newest RecordLink */
    GHashTable *facts;   /* a set of pointers to the `key` field of each fact's latest entry */
    GHashTable *packs;   /* index path → how much of it has been read */
} Index;

Index vf_index_new(void);
void vf_index_clear(Index *index);

/* Reads what is new in one index file. With no `pack_path`, the pack is the file beside it. */
void vf_index_read_new_entries(Index *index, const char *index_path, const char *pack_path);

/* Adds the entry that a writer has just appended. */
void vf_index_add_written(Index *index, const PackWriter *writer, const IndexEntry *entry);

/* Whether an index file that was read is no longer among `paths`. */
bool vf_index_has_lost_packs(const Index *index, const GPtrArray *paths);

const IndexEntry *vf_index_fact(const Index *index, VfHash key);
const RecordLink *vf_index_records(const Index *index, VfHash key);
void vf_index_forget(Index *index, const IndexEntry *entry);
