/* A copy of the program that is cheaper to dump. The AST dump is read only for format strings and
 * attributes, but most of a crate with tables of data is in bodies that have neither. */
#pragma once

#include "compiler.h"
#include "hir.h"

/* Makes a folder that stands for the compiler's, in which such bodies are blank. All else keeps its
 * position and its syntax context. `contexts` is as expansions_read gives it.
 *
 * Returns NULL if that would save little, or might change what a macro expands to. */
const char *abridge_program(const Compiler *compiler, const Hir *hir, VfList contexts);
