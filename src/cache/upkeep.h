/* Work on a store as a whole. */
#pragma once

#include "pack.h"

/* Trims a store that is over its limit, and merges small packs when there are many. */
void vf_store_tidy(const char *store, gint64 limit);

void vf_store_add_counts(const char *store, gint64 hits, gint64 misses);
