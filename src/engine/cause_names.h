#pragma once

#include "verdictfs/engine/causes.h"

/* Sets the name of each VfCause of one table. */
void vf_name_causes(GPtrArray *causes);
