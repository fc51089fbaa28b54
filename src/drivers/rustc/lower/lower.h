/* Turns what rustc says about a program into the model. */
#pragma once

#include "../library.h"
#include "../program.h"
#include "verdictfs/rustref.h"

/* Returns an RR_ROOT that is not yet mapped. What the library can't answer yet is a placeholder. */
RrNode *lower_program(Program *program, Library *library);
