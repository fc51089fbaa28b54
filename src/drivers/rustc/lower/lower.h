/* Lowers what rustc says about a program to the model of docs/model.md. */
#pragma once

#include "../library.h"
#include "../program.h"
#include "verdictfs/rustref.h"

/* Returns an RR_ROOT that has not been through rr_map. Whatever depends on a question that
 * `library` can't answer yet is a placeholder; the caller lowers again once it has the answers. */
RrNode *lower_program(Program *program, Library *library);
