/* The lines of all packs, in memory. The caller locks. */
#pragma once

#include "pack.h"

typedef struct Item {
    const Line *line;
    const char *pack_path;
    struct Item *older; /* with the same key */
} Item;

typedef struct {
    VfArena *arena;
    GHashTable *records; /* key → newest Item */
    GHashTable *facts;   /* the `key` of each fact's latest Line */
    GHashTable *packs;   /* index path → Pack */
} Index;

Index vf_index_new(void);
void vf_index_clear(Index *index);

/* Reads what is new in one pack's index. */
void vf_index_catch_up(Index *index, const char *index_path, const char *pack_path);

/* Adds the line that a writer has just appended. */
void vf_index_add_written(Index *index, const Writer *writer, const Line *line);

/* Whether a pack that was read is no longer among `paths`. */
bool vf_index_has_lost_packs(const Index *index, const GPtrArray *paths);

const Line *vf_index_fact(const Index *index, VfHash key);
const Item *vf_index_records(const Index *index, VfHash key);
void vf_index_forget(Index *index, const Line *line);
