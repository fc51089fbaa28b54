/* What sprig follows of the command that cargo has for a target. */
#pragma once

#include "session.h"
#include "verdictfs/rustref/cargo.h"

/* Gives the session the crate's name and cfgs. Returns what sprig can't follow, or NULL. */
const char *package_configure(Session *session, const RrCrate *crate);

/* `value` is NULL for a cfg that is only a name. */
bool package_has_cfg(const Session *session, const char *name, const char *value);
