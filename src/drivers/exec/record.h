/* The record of a run, which is the JSON that the driver prints. It is merged from up to four
 * layers, each of which overrides those before it:
 *
 *   1. what can be seen from outside: the streams, the exit status and the files;
 *   2. for C, what the bundled runtime knows (c_report.h);
 *   3. the report that the engine itself wrote to $VERDICTFS_EXEC_REPORT;
 *   4. a crash that this report would hide (crash.h).
 *
 * A run that timed out has only the first. */
#pragma once

#include "run.h"

/* For a program that didn't end by exiting. */
#define VF_NO_EXIT_STATUS (-1)

/* `c_report` is the second layer, or NULL. */
GString *vf_record_make(const VfExecJob *job, const VfRun *run, const GString *c_report,
                        GError **error);

/* Writes the member `end`. `resource` is what ran out, or NULL. */
void vf_record_put_end(VfJsonWriter *writer, const char *kind, int exit_status,
                       const char *resource);

void vf_record_put_null(VfJsonWriter *writer, const char *key);

/* Replaces the fixture's folder by "$SOURCE/", so that no record tells where the corpus is. */
void vf_hide_source_folder(GString *record, const char *fixture);
