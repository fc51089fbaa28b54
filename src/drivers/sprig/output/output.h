/* From the checked syntax tree to the model of docs/model.md. */
#pragma once

#include "signatures/signature.h"
#include "verdictfs/rustref.h"

/* The whole value. `program` has no crate if sprig gave up. */
RrNode *output_program(Program *program, const char *entry);
