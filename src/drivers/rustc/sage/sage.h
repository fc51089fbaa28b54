/* --sage: the narrower format that Sage prints. */
#pragma once

#include "../library.h"
#include "verdictfs/rustref.h"

/* Prints the fixture, and returns the driver's exit status. */
int sage_run(Compiler *compiler, Library *library, const RrOptions *options);
