/* The cfgs that rustc itself sets, such as `unix` and `target_feature="sse2"`. */
#pragma once

#include "metadata/toolchain.h"

/* Adds them to `cfgs`, as they are under these flags. rustc is asked once, and its answer is kept
 * in the memo. False if it refuses the flags. */
bool add_target_cfgs(VfArena *arena, const Toolchain *toolchain, VfList flags, VfList *cfgs);
