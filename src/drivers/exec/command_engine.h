/* Any command as an engine. */
#pragma once

#include "job.h"

/* `command` is as the user wrote it, and `words` is its expansion, with the program resolved.
 * Returns the record. If the engine never ran the program, that is an error, and its messages go
 * to stderr. */
GString *vf_command_engine_run(const VfExecJob *job, char **command, char **words, GError **error);
