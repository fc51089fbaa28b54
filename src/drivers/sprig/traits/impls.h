/* The rules for an impl: it matches its trait, and overlaps no other. */
#pragma once

#include "traits/solve.h"

/* Abandons the check if the impl breaks one. `args` are its own parameters. */
void check_impl(Infer *in, const Def *impl, VfList args);
