/* Starting a side, and finding out what its result depends on. Safe to use from many threads. */
#pragma once

#include "verdictfs/suite.h"

enum {
    VF_OUTPUT_LIMIT = 256 << 20,
    VF_TEXT_LIMIT = 1 << 30,
    VF_STDERR_LIMIT = 1 << 20
};

/* What an input's path starts from, so that it holds in another checkout or home folder. Stored in
 * the cache, as is VfOutcome: only add at the end. */
typedef enum {
    VF_AT_WORK, /* the config's folder */
    VF_AT_ROOT, /* nothing: the path is absolute */
    VF_AT_BIN,  /* the folder of the bundled drivers */
    VF_AT_HOME,
    VF_AT_ABOVE,  /* each folder above the config's: the path is in none of them */
    VF_AT_PLACE,  /* no file: the output spells out where "work" or "home" is */
    VF_AT_LABEL,  /* no file: the command, a variable */
    VF_AT_LOADER, /* no file: where the dynamic loader's index says that this library is */
    VF_ANCHOR_COUNT,
} VfAnchor;

typedef struct {
    VfHash state;
    guint8 anchor, ask, type; /* VfAnchor, VfAsk, VfFileType */
    char path[];
} VfInput;

/* The first two groups make up the key, and the others are observed. */
typedef enum {
    VF_OWN_FILES,
    VF_TOOL_PARTS,
    VF_NEAR_INPUTS,
    VF_FAR_INPUTS, /* apart, because most fixtures share them */
    VF_INPUT_GROUPS,
} VfInputGroup;

/* A list of VfInput, which owns them. */
GPtrArray *vf_inputs_new(void);
void vf_inputs_add(GPtrArray *inputs, VfAnchor anchor, VfAsk ask, const char *path, VfLook look);

/* Zero for an empty list. */
VfHash vf_inputs_id(const GPtrArray *inputs);

typedef enum {
    VF_PRINTED,
    VF_SKIPPED,
    VF_FAILED
} VfOutcome;

typedef enum {
    VF_LASTING,  /* follows from its inputs */
    VF_TOO_SLOW, /* may be remembered, but not stored */
    VF_PASSING,  /* says something about this moment only */
} VfLife;

/* Counted, and immutable once shared. */
typedef struct {
    VfOutcome outcome;
    VfLife life;
    bool observed;
    bool is_unwritten; /* it fails because its snapshot is not there */
    char *reason;      /* why it failed or skipped */
    char *partial;     /* NULL, or what its notes say that it left out */
    char *cause;       /* NULL, or what made it run */
    char *unsteady;    /* NULL, or a file that changed during the run, which voids the result */
    GString *text, *errors, *notes; /* never NULL */
    GPtrArray *inputs[VF_INPUT_GROUPS];
} VfResult;

VfResult *vf_result_new(void);
VfResult *vf_result_passing(VfOutcome outcome, const char *format, ...) G_GNUC_PRINTF(2, 3);
VfResult *vf_result_ref(const VfResult *result);
void vf_result_unref(VfResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfResult, vf_result_unref)

/* Takes `printed` as a side's JSON and `notes` (may be NULL) as its notes. Fails the result if
 * either is malformed. */
void vf_result_take_json(VfResult *result, const GString *printed, const GString *notes);

typedef struct VfRunner VfRunner;

/* `memo` is the folder where drivers may keep what they work out about their tools, or NULL. */
VfRunner *vf_runner_new(VfDisk *disk, const char *memo);
void vf_runner_free(VfRunner *runner);

/* Ends every run, now and from now on. May be called from a signal handler. */
void vf_runner_cancel(VfRunner *runner);

/* Whether this system lets us observe a side. */
bool vf_runner_observes(VfRunner *runner);

/* The first of the inputs that is no longer as it was, seen from the config's folder, or NULL. */
const VfInput *vf_runner_changed_input(VfRunner *runner, const VfConfig *config,
                                       const GPtrArray *inputs, VfSeen *seen);

/* For people. */
char *vf_runner_input_name(const VfRunner *runner, const VfInput *input);

/* A fixture's own files at one moment. */
typedef struct {
    GPtrArray *files; /* VfInput */
    VfHash state, stamp;
} VfSource;

VfSource vf_source_read(VfRunner *runner, const VfPlace *fixture);
void vf_source_clear(VfSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VfSource, vf_source_clear)

/* A side's command as it would be started now. */
typedef struct VfTool VfTool;

/* One side of one fixture, in one state. */
typedef struct {
    VfPlace *fixture;
    VfSide side;
    VfSource source;
    VfTool *tool;
    VfHash key; /* of all that is known before the run; the same in any checkout */
} VfJob;

VfJob vf_job_plan(VfRunner *runner, const VfPlace *fixture, VfSide side, const VfSource *source);
VfJob vf_job_copy(const VfJob *job);
void vf_job_clear(VfJob *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VfJob, vf_job_clear)

/* The job's VF_TOOL_PARTS. */
GPtrArray *vf_job_tool_parts(const VfJob *job);

/* Runs the side. One that fails, or can't start, is a result too. */
VfResult *vf_job_run(VfRunner *runner, const VfJob *job);

/* Puts the fixture's paths and variant in for the placeholders of one word. */
char *vf_fill_word(const char *word, const VfPlace *fixture, const char *scratch);
