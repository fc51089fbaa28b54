#pragma once

#include "verdictfs/base.h"

/* Starts `program` for the command, with `stdio` as its three standard files and no others.
 * Returns its pid, or -1 with errno. The child is killed if the calling thread ends. */
pid_t vf_spawn(const VfCommand *command, const char *program, const int stdio[3]);
