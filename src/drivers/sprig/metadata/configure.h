/* What sprig follows of the way that a crate is compiled. */
#pragma once

#include "session/session.h"
#include "verdictfs/rustref/crates.h"

/* What sprig can't follow of the crate's own settings, or NULL. */
const char *configure_obstacle(VfArena *arena, const RrCrate *crate);

/* Gives the session the crate's name and cfgs. */
void configure_session(Session *session, const RrCrate *crate);
