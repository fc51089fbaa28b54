/* What the runtime's parts share. These are globals because the functions that need them have
 * libc's signatures, with no argument for a context. */
#pragma once

#include "shared_state.h"

#include <stdbool.h>

extern VfSharedState *vf_state;
extern _Thread_local bool vf_is_main_thread __attribute__((tls_model("initial-exec")));

/* For the child of a fork, which starts with an empty state of its own. */
void vf_reset_heap(void);
