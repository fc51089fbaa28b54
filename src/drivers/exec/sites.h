/* A site is a place in a program. The runtime records a frame or an allocation by its site's
 * number. We choose the numbers when we instrument the IR. With no IR, they are the addresses of
 * functions. */
#pragma once

#include "verdictfs/base.h"

typedef struct {
    const char *function;
    const char *position; /* FILE:LINE, or NULL */
} VfSite;

typedef struct {
    VfArena *arena;
    GHashTable *by_number; /* number → VfSite */
} VfSites;

/* Returns a copy of the textual IR with calls that track the stack, and adds their sites. */
GString *vf_sites_instrument(VfSites *sites, const char *ir);

/* Adds the functions that `nm -P` lists. */
void vf_sites_add_symbols(VfSites *sites, const char *listing);

/* Never NULL: an unknown site has no function and no position. */
const VfSite *vf_sites_find(const VfSites *sites, guint64 number);
