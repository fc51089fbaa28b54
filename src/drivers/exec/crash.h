/* Finds a crash that the engine's report would hide, such as one while the runtime shuts down. */
#pragma once

#include "verdictfs/base.h"

/* A layer for the record that holds `end.crash`, or NULL if the report accounts for how the
 * process ended. `wait_status` is as waitpid gives it. */
GString *vf_crash_layer(VfArena *arena, const VfJson *report, int wait_status, int record_version);
