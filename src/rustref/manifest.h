/* For a manifest that cargo can't be asked about: it is not installed, the manifest is a stub, or
 * the package lies in a workspace that doesn't list it. Corpora have such fixtures, and they must
 * keep working. */
#pragma once

#include "verdictfs/rustref.h"

/* Leaves `edition` alone unless the entry is the root of a package. Adds to `options->inputs`. */
bool rr_manifest_edition(VfArena *arena, RrOptions *options, int *edition, GError **error);

/* Whether the entry's manifest may hold something besides the edition that bears on its crate. */
bool rr_manifest_asks_for_more(VfArena *arena, const RrOptions *options);
