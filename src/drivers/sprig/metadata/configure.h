/* What sprig follows of the way that a crate is compiled. */
#pragma once

#include "metadata/toolchain.h"
#include "verdictfs/rustref/crates.h"

/* Gives the session the crate's name, cfgs, variables and lint levels. Returns NULL, or the setting
 * that sprig can't follow. */
const char *configure_session(Session *session, const Toolchain *toolchain, const RrCrate *crate);
