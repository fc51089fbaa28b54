/* The crates that a fixture names with `aux-build` and `aux-crate`. */
#pragma once

#include "compiler.h"
#include "verdictfs/rustref.h"

/* Sets the compiler up for one revision, and checks its auxiliary crates into the scratch folder.
 * Returns NULL, or why the revision is a skip. Adds to `options->inputs`. */
const char *prepare_build(Compiler *compiler, RrOptions *options, const RrBuild *build);
