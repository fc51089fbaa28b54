/* A scratch world, and one run of a command in it. */
#pragma once

#include "verdictfs/base.h"

#define VF_REPORT_NAME "report.json"

enum {
    VF_MAX_WRITTEN = 64 << 20, /* to a stream, or to all files */
};

typedef struct {
    const char *scratch; /* absolute; the world is its folder `world` */
    const char *fixture; /* FIXTURE.stdin and FIXTURE.world/ are what the world starts with */
    const char *program;
    const char *const *argv;
} VfLaunch;

typedef struct {
    GString *out, *err;
    int status; /* as waitpid gives it */
    bool flooded;
    gint64 input_consumed;
} VfRun;

void vf_run_free(VfRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfRun, vf_run_free)

/* Makes the world afresh and runs the command to its end. NULL: it couldn't start. */
VfRun *vf_world_run(const VfLaunch *launch, GError **error);

/* Writes an object with a member for each file, link and folder that is in the world now. */
bool vf_world_put_files(VfJsonWriter *writer, const char *scratch, GError **error);

/* Spells the scratch folder's path, which differs in each run, as $SCRATCH. */
void vf_world_hide_path(GString *bytes, const char *scratch);
