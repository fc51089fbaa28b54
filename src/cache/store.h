/* A store is the folder, inside a cache folder, that holds the files of this format's version. */
#pragma once

#include "verdictfs/cache.h"

char *vf_store_of(const char *cache_folder);

/* Makes a store, private to this user, unless it is there. */
bool vf_store_make(const char *store);

/* Opens or makes a file of the store. A new one gets the store's permissions. */
int vf_store_open(const char *store, const char *name, int flags);

/* The paths of the store's index files, oldest first. */
GPtrArray *vf_store_indexes(const char *store);

/* The path of the pack file that belongs to an index file. */
char *vf_pack_of(const char *index_path);

/* Zero for a file that is not there. */
gint64 vf_file_size(const char *path);

/* Trims a store that is over its limit, and merges small packs when there are many. */
void vf_store_tidy(const char *store, gint64 limit);

void vf_store_add_counts(const char *store, gint64 hits, gint64 misses);
