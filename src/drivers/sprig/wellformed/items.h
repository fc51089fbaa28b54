/* Checks a crate, item by item. */
#pragma once

#include "types/program.h"

/* Runs last, while types can still be worked out. */
typedef void LintPass(Program *program);

/* Gives each node of a body that it handles a Typed with no variable. */
void check_crate(Program *program, LintPass *check_lints);
