/* One fault often shows as several differences in one expression. */
#pragma once

#include "verdictfs/engine/causes.h"

/* Moves each cause that only comes with another one into the `followers` of that one. */
void vf_gather_followers(GPtrArray *causes);
