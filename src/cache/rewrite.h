/* Copies what is worth keeping from some packs into a new one. */
#pragma once

#include "pack.h"

typedef struct {
    char *index_path, *pack_path;
    gint64 size; /* of both files */
    int lock_fd; /* -1 until a rewrite has taken the pack over */
} PackFiles;

void vf_remove_pack(const PackFiles *pack);

/* Keeps the most recently used entries that fit in `room` bytes, and no damaged one. The old packs
 * are removed only when the new one is safely written. One that is busy is left alone, and dropped
 * from `packs`. False, with errno, on failure. */
bool vf_rewrite_packs(const char *store, GArray *packs, gint64 room);
