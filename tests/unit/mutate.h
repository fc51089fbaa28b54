/* Random input from a seed, for fuzzing readers. */
#pragma once

#include "verdictfs/base.h"

#define ADD_TEST(function) g_test_add_func("/" #function, function)

/* VERDICTFS_FUZZ_ROUNDS if that is set, or else the usual number. */
int fuzz_rounds(int usual);

/* A copy with a few random edits: a bit flipped, bytes erased or repeated, the end cut off, or one
 * of the `insertions` put in. */
GString *mutate(GRand *random, const GString *original, const char *insertions);

/* A value with few different leaves, so that two of them have lines in common. */
void append_random_json(GString *out, GRand *random, int depth);
