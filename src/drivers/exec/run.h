/* One run of a program in a fresh work directory. */
#pragma once

#include "work_dir.h"

/* The file in the scratch folder to which a runtime may write its report. */
#define VF_REPORT_NAME "report.json"

typedef struct {
    const char *scratch; /* absolute */
    const char *fixture; /* FIXTURE.stdin is the input, and FIXTURE.world/ has the initial files */
    const char *const *argv; /* the first word is the program's absolute path */
} VfRunSpec;

typedef struct {
    GString *out;
    GString *err;
    int status;            /* as waitpid gives it */
    bool printed_too_much; /* a stream passed VF_MAX_WRITTEN, so we killed the program */
    gint64 input_consumed; /* in bytes */
} VfRun;

void vf_run_free(VfRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfRun, vf_run_free)

/* Runs the program to its end. NULL and `error` mean that it couldn't start. */
VfRun *vf_run_in_work_dir(const VfRunSpec *spec, GError **error);
