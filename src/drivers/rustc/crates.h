/* Gives rustc a fixture's graph of crates. */
#pragma once

#include "compiler.h"
#include "verdictfs/rustref/crates.h"

/* Sets the compiler up for `root`, and compiles into the scratch folder those of its dependencies
 * that cargo has not built. Returns NULL, or why the revision is a skip. */
const char *prepare_crate(Compiler *compiler, const RrCrate *root);
