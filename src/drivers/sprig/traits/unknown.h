#pragma once

#include "types/infer.h"

/* Whether an impl that an unexpanded macro writes, or one of an unknown trait, may apply. */
bool may_have_unknown_impl(Infer *in, Type *goal);
