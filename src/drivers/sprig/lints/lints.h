/* The lints that need the whole crate, or only its syntax. Those about a body's control flow are
 * found with its other errors. */
#pragma once

#include "types/program.h"

/* Looks for each lint that is denied somewhere. The bodies must have been checked. */
void check_lints(Program *program);
