/* The edition that Cargo would give a crate. */
#pragma once

#include "verdictfs/rustref.h"

/* Leaves `edition` alone unless the entry is the root of a package. Adds to `options->inputs`. */
bool rr_manifest_edition(VfArena *arena, RrOptions *options, int *edition, GError **error);
