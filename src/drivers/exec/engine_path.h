/* An engine's messages often hold its own path, which is no part of what the program did. */
#pragma once

#include "run.h"

/* Replaces such paths in the run's streams by "$ENGINE". `command` is as the user wrote it, and
 * `program` is the absolute path of its first word. */
void vf_hide_engine_paths(VfRun *run, char **command, const char *program, int record_version);
