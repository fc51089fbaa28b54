/* The library crates that a fixture names with `aux-build` and `aux-crate`. Each goes through the
 * same step as the standard library, but its snapshot lasts only for the run. */
#pragma once

#include "metadata/open.h"
#include "verdictfs/rustref.h"

/* Adds them to the session's library. Returns NULL, or what keeps sprig from following one. */
const char *library_add_dependencies(Session *session, const Snapshot *standard, const char *entry,
                                     const RrCrate *root);
