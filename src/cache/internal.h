/* What the files behind an open cache share. */
#pragma once

#include "index.h"
#include "record.h"

/* `lock` guards all that is not atomic or fixed at the start. */
struct VfCache {
    GPtrArray *stores; /* the first is written to */
    gint64 limit;
    int claims_fd;

    GMutex lock;
    Index index;
    PackWriter *disk_writer, *memory_writer; /* each made on first use */
    bool has_warned;
    gint64 written_since_tidy;

    _Atomic gint64 unsaved_hits, unsaved_misses, counts_saved_at;
};

const char *vf_own_store(const VfCache *cache);

IndexEntry vf_index_entry_of(const VfEntry *entry);
VfEntry vf_entry_from_index(const IndexEntry *stored);

void vf_cache_write_fact(VfCache *cache, VfHash key, VfHash value, gint64 time);
