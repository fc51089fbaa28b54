/* The record of a run: what can be seen from outside, with runtimes' reports laid over it. */
#pragma once

#include "world.h"

/* `c_report` is the C runtime's JSON, or NULL. The report that the engine wrote comes last. */
GString *vf_record_make(const VfRun *run, const char *scratch, const GString *c_report,
                        GError **error);

/* Writes the member `end`. `resource` is for an exhaustion; a negative `status` is null. */
void vf_record_put_end(VfJsonWriter *writer, const char *kind, int status, const char *resource);

void vf_record_put_null(VfJsonWriter *writer, const char *key);
