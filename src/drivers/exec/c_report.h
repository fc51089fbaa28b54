/* Turns the C runtime's shared state into a report: the JSON that a runtime adds to a record. */
#pragma once

#include "runtime/shared_state.h"
#include "sites.h"

/* `wait_status` is as waitpid gives it. Running out of stack or memory is not a trap. */
bool vf_c_has_trapped(const VfSharedState *state, int wait_status);

/* A trap's frames come from `with_frames`. That is `state` itself, the state of a second run, or
 * NULL if there are no frames. */
GString *vf_c_report(const VfSharedState *state, int wait_status, const VfSharedState *with_frames,
                     const VfSites *sites);
