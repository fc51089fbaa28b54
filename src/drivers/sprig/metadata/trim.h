/* Cuts an expanded crate down to what other crates can depend on. Doing so before parsing saves
 * time, and spares the parser the unstable syntax in the standard library's bodies. */
#pragma once

#include "syntax/token.h"

/* The tokens without documentation and bodies. `$crate` becomes `$` joined to `link_name`. */
const Token *trim_tokens(Session *session, const Token *tokens, const char *link_name);
