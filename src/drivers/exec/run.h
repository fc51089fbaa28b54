/* One run of a program in a fresh work directory. */
#pragma once

#include "job.h"
#include "work_dir.h"

/* The file in the scratch folder to which a runtime may write its report. */
#define VF_REPORT_NAME "report.json"

typedef struct {
    GString *out;
    GString *err;
    int status;            /* as waitpid gives it */
    bool printed_too_much; /* a stream passed VF_MAX_WRITTEN */
    bool timed_out;        /* so we killed the program */
    bool is_cut;           /* it timed out while printing, and only a stream's start is kept */
    gint64 input_consumed; /* in bytes */
} VfRun;

void vf_run_free(VfRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfRun, vf_run_free)

/* Runs `command`, whose first word is an absolute path, with the job's arguments after it. No
 * process of the run outlives the call. NULL and `error` mean that it couldn't start. */
VfRun *vf_run_in_work_dir(const VfExecJob *job, const char *const *command, GError **error);

/* Whether the run left a report in $VERDICTFS_EXEC_REPORT. */
bool vf_has_report(const VfExecJob *job);
