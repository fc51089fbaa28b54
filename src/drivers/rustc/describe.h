/* Runs rustc as often as one build of a fixture needs, and makes the model's value. */
#pragma once

#include "library.h"
#include "verdictfs/rustref.h"

/* The typed program, or its error spans if it doesn't compile. rustc's messages go to stderr. The
 * result is of no use, and may be NULL, if this sets `compiler->error`. */
RrNode *describe_program(Compiler *compiler, Library *library, const RrOptions *options,
                         const RrBuild *build);
