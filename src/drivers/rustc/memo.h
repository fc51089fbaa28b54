/* Facts about one toolchain that cost a run of it to find out, kept between our own runs. A memo
 * only saves time: one that is missing, damaged or read-only is as good as an empty one. */
#pragma once

#include "verdictfs/base.h"

typedef struct Memo Memo;

/* With a NULL identity nothing is read or written. */
Memo *memo_open(const char *identity);
/* Writes the file, if anything was learnt. */
void memo_close(Memo *memo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memo, memo_close)

/* NULL if unknown. The answer lasts as long as the memo. */
const char *memo_get(const Memo *memo, const char *question);
/* Neither text may hold a tab or a line break. The first answer to a question stays. */
void memo_put(Memo *memo, const char *question, const char *answer);
