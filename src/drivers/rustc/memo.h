/* The memo is a cache on disk for facts about one toolchain, each of which costs a run of rustc to
 * find out. It only saves time: one that is missing, damaged or read-only acts as an empty one. */
#pragma once

#include "verdictfs/base.h"

typedef struct Memo Memo;

/* `identity` names the toolchain's build. If it is NULL, the memo is in memory only. */
Memo *memo_open(const char *identity);
/* Writes the file, if any answer was put. */
void memo_close(Memo *memo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memo, memo_close)

/* NULL if unknown. The answer lasts as long as the memo. */
const char *memo_get(const Memo *memo, const char *question);
/* Neither text may hold a tab or a line break. The first answer to a question stays. */
void memo_put(Memo *memo, const char *question, const char *answer);
