/* The record of a run, which is the JSON that the driver prints. It is merged from up to three
 * layers, each of which overrides those before it:
 *
 *   1. what can be seen from outside: the streams, the exit status and the files;
 *   2. for C, what the bundled runtime knows (c_report.h);
 *   3. the report that the engine itself wrote to $VERDICTFS_EXEC_REPORT. */
#pragma once

#include "run.h"

/* For a program that didn't end by exiting. */
#define VF_NO_EXIT_STATUS (-1)

/* `c_report` is the second layer, or NULL. */
GString *vf_record_make(const VfRun *run, const char *scratch, const GString *c_report,
                        GError **error);

/* Writes the member `end`. `resource` is what ran out, or NULL. */
void vf_record_put_end(VfJsonWriter *writer, const char *kind, int exit_status,
                       const char *resource);

void vf_record_put_null(VfJsonWriter *writer, const char *key);
