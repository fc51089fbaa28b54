/* Expansion: reads a crate's files, applies `cfg` and replaces macro calls by their output. */
#pragma once

#include "syntax/ast.h"

enum {
    MAX_MACRO_DEPTH = 128,
    MAX_MACRO_TOKENS = 4000000,
    MAX_MATCH_STEPS = 20000000
};

/* Returns the root module, which is at most MAX_NESTING deep. A call that can't be expanded becomes
 * N_UNSUPPORTED. Macro definitions stay, for hygiene. NULL and `error` if the entry can't be read;
 * NULL alone if sprig gave up. */
Node *expand_crate(Session *session, const char *entry, GError **error);
