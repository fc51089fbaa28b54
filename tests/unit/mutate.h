/* Seeded damage, for fuzzing readers. VERDICTFS_FUZZ_ROUNDS makes a run longer. */
#pragma once

#include "verdictfs/base.h"

#define ADD_TEST(function) g_test_add_func("/" #function, function)

int fuzz_rounds(int usual);

/* A copy with a few bytes flipped, dropped, repeated or replaced by some of `spice`. */
GString *mutate(GRand *random, const GString *sound, const char *spice);

/* A value with few different leaves, so that two of them have lines in common. */
void append_random_json(GString *out, GRand *random, int depth);
