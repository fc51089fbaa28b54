/* The crates that a fixture depends on. Each goes through the same step as the standard library.
 * The snapshot of one that cargo has built is kept in the memo; that of an auxiliary crate lasts
 * only for the run. */
#pragma once

#include "metadata/toolchain.h"
#include "verdictfs/rustref/crates.h"

/* Adds them to the session's library and its extern names. With `renew`, no kept snapshot is
 * trusted. Returns NULL, or what keeps sprig from following one. */
const char *load_dependencies(Session *session, const Toolchain *toolchain, const char *entry,
                              const RrCrate *root, bool renew);
