/* Finds a crash's place in whatever a runtime prints about it. The version 1 fingerprint hashes
 * `file` and `message`, so what they are for a given stderr must not change. */
#pragma once

#include "verdictfs/compare.h"

/* Each is "" if stderr doesn't tell it. */
typedef struct {
    const char *file, *line;
    const char *message; /* with "_" for each name, path and number */
} Crash;

/* For a failed result. A time-out has no crash: its stderr just stops somewhere. */
Crash vf_find_crash(VfArena *arena, const VfResult *result, const VfFixture *fixture);
