/* Compiles a target of a Cargo package with the command that cargo has for it. */
#pragma once

#include "compiler.h"
#include "verdictfs/rustref/cargo.h"

/* Adds to what prepare_build has set. */
void package_configure(Compiler *compiler, const RrCrate *crate);
