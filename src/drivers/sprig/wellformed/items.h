/* Checks a crate, item by item. */
#pragma once

#include "types/program.h"

/* Gives each node of a body that it handles a Typed with no variable. */
void check_crate(Program *program);
