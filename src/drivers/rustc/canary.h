/* rustc's dumps are no stable interface, and a field that a release drops would read as empty. So
 * before we trust a release that we don't know, we have it describe a program whose text we know.
 */
#pragma once

#include "memo.h"

/* NULL if the compiler gives the right text; else why its results can't be trusted. The answer is
 * kept in the memo. */
const char *canary_doubt(VfArena *arena, Memo *memo, const char *rustc, const char *version);
