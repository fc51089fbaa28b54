/* Places in a program. The runtime's stack holds their numbers: ones that we put into the IR or,
 * where there is no IR, the addresses of functions. */
#pragma once

#include "verdictfs/base.h"

typedef struct {
    const char *function;
    const char *position; /* FILE:LINE, or NULL */
} VfSite;

typedef struct {
    VfArena *arena;
    GHashTable *by_number;
} VfSites;

/* Returns the textual IR with calls that keep the runtime's stack, and adds their sites. */
GString *vf_sites_instrument(VfSites *sites, const char *ir);

/* Adds the functions that `nm -P` lists. */
void vf_sites_add_symbols(VfSites *sites, const char *listing);

/* Never NULL: an unknown site has no function and no position. */
const VfSite *vf_sites_find(const VfSites *sites, guint64 number);
