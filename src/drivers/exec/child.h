/* Waits for a running program, and keeps what it prints. */
#pragma once

#include "run.h"

/* `out` and `err` are the pipes of its streams. Ends every child of ours before it returns; for
 * that to reach the program's own children, we must be a subreaper. */
VfRun *vf_finish_child(GPid pid, int out, int err, double timeout);
