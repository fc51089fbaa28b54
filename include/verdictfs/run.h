/* Starting a side, and finding out what its result depends on. Safe to use from many threads. */
#pragma once

#include "verdictfs/suite.h"
#include "verdictfs/trace.h"

enum {
    VF_OUTPUT_LIMIT = 256 << 20,
    VF_TEXT_LIMIT = 1 << 30,
    VF_STDERR_LIMIT = 1 << 20,
    VF_CAPTURED_STDERR_LIMIT = 16 << 20,
};

/* The first two groups make up the key, and the others are observed. */
typedef enum {
    VF_OWN_FILES,
    VF_TOOL_PARTS,
    VF_PROJECT_INPUTS,
    VF_SYSTEM_INPUTS, /* apart, because most fixtures share them */
    VF_INPUT_GROUP_COUNT,
} VfInputGroup;

/* Stored in the cache: only add at the end. */
typedef enum {
    VF_PRINTED,
    VF_SKIPPED,
    VF_FAILED,
    VF_OUTCOME_COUNT,
} VfOutcome;

/* How a side failed. Stored in the cache: only add at the end. */
typedef enum {
    VF_NO_FAILURE,
    VF_FAILURE_EXITED,    /* `code` is the status */
    VF_FAILURE_SIGNALLED, /* `code` is the signal */
    VF_FAILURE_TIMED_OUT,
    VF_FAILURE_CANCELLED,
    VF_FAILURE_NOT_STARTED,
    VF_FAILURE_NO_JSON,
    VF_FAILURE_OUTPUT_TOO_LONG,
    VF_FAILURE_TEXT_TOO_LONG,
    VF_FAILURE_OUT_OF_MEMORY,
    VF_FAILURE_UNREADABLE_NOTES,
    VF_FAILURE_MALFORMED_NOTES,
    VF_FAILURE_CHANGING_INPUT,
    VF_FAILURE_NO_SNAPSHOT,
    VF_FAILURE_UNREADABLE_SNAPSHOT,
    VF_FAILURE_DAMAGED_SNAPSHOT,
    VF_FAILURE_NOT_CAPTURED,
    VF_FAILURE_FILTER,
    VF_FAILURE_KIND_COUNT,
} VfFailureKind;

typedef struct {
    VfFailureKind kind;
    int code;
} VfFailure;

/* For people, with no details: "exited with status 3", "printed no JSON"... */
char *vf_failure_describe(VfFailure failure);

typedef enum {
    VF_CACHEABLE,           /* follows from its inputs */
    VF_CACHEABLE_IN_MEMORY, /* a time-out: a process remembers it, but only a known one is stored */
    VF_TRANSIENT,           /* says something about this moment only */
} VfCachePolicy;

/* Counted, and immutable once shared. */
typedef struct {
    VfOutcome outcome;
    VfFailure failure;
    VfCachePolicy cache_policy;
    bool observed;
    bool fixture_unread;  /* it was seen to open none of the fixture's files */
    bool failed_silently; /* a text side that exited non-zero, and printed nothing */
    char *reason;         /* why it failed or skipped, for people */
    char *left_out;       /* NULL, or what its notes say that it left out */
    char *run_reason;     /* NULL, or what made it run */
    char *remarks;        /* NULL, or lines for people: why it ran again, or is not stored */
    GString *text, *errors, *notes; /* never NULL */
    GPtrArray *inputs[VF_INPUT_GROUP_COUNT];

    /* Known only for a run of this process. */
    double seconds;
    VfWriteTime started;
    bool has_written;      /* outside its temporary folder */
    bool overwrote_inputs; /* so they are no longer as it found them */
    char *changed_input;   /* NULL, or a file that changed during the run, which voids the result */
} VfResult;

VfResult *vf_result_new(void);

/* Each makes a transient result with this reason. */
VfResult *vf_result_failure(VfFailureKind kind, const char *format, ...) G_GNUC_PRINTF(2, 3);
VfResult *vf_result_skip(const char *reason);

VfResult *vf_result_ref(const VfResult *result);
void vf_result_unref(VfResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfResult, vf_result_unref)

/* Adds a line to the remarks, unless it is there. */
void vf_result_remark(VfResult *result, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Takes `printed` as a side's JSON and `notes` (may be NULL) as its notes. Fails the result if
 * either is malformed. */
void vf_result_take_json(VfResult *result, const GString *printed, const GString *notes);

/* Takes the value of a text side that exited 0, printed just `printed` and left no files. `capture`
 * is the config's. Fails the result if the text is too long, or memory is short. */
void vf_result_take_stdout(VfResult *result, unsigned capture, const GString *printed);

/* The path of every run's temporary folder holds this. */
#define VF_SCRATCH_PREFIX "verdictfs-scratch-"

typedef struct VfRunner VfRunner;

/* `memo` is the folder where drivers may keep what they work out about their tools, or NULL. */
VfRunner *vf_runner_new(VfDisk *disk, const char *memo);
void vf_runner_free(VfRunner *runner);

/* Ends every run, now and from now on. May be called from a signal handler. */
void vf_runner_cancel(VfRunner *runner);

/* Whether this system lets us observe a side. */
bool vf_runner_observes(VfRunner *runner);

VfTracer *vf_runner_tracer(const VfRunner *runner);
const VfFolders *vf_runner_folders(const VfRunner *runner);

/* A fixture's own files at one moment. */
typedef struct {
    GPtrArray *files; /* VfInput */
    VfHash state, stamp;
    VfWriteTime read_at;
} VfSource;

VfSource vf_source_read(VfRunner *runner, const VfFixture *fixture);
void vf_source_clear(VfSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VfSource, vf_source_clear)

/* A side's command as it would be started now. */
typedef struct VfTool VfTool;

typedef enum {
    VF_JOB_SIDE,   /* one side of one fixture, in one state */
    VF_JOB_FILTER, /* another command of the fixture's config, on given bytes */
} VfJobKind;

typedef struct {
    VfJobKind kind;
    VfFixture *fixture;
    VfSide side; /* for VF_JOB_SIDE */
    const VfSideConfig *config;
    VfSource source; /* a filter's has no files */
    GBytes *input;   /* NULL, or its stdin */
    VfTool *tool;
    VfHash key; /* of all that is known before the run; the same in any checkout */
} VfJob;

VfJob vf_job_plan(VfRunner *runner, const VfFixture *fixture, VfSide side, const VfSource *source);

/* `input` is the hash of its stdin. The bytes are needed only for a run: set the job's `input`
 * before one. Fixtures share the key, unless the command has their names in it. */
VfJob vf_job_plan_filter(VfRunner *runner, const VfFixture *fixture, const VfSideConfig *config,
                         VfHash input);

VfJob vf_job_copy(const VfJob *job);
void vf_job_clear(VfJob *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VfJob, vf_job_clear)

/* A line for a shell that runs the side's command, in its folder and with its variables. It has no
 * control characters. The side must have a command. */
char *vf_side_shell_line(VfRunner *runner, const VfFixture *fixture, VfSide side);

/* The seconds that it may run. */
double vf_job_timeout(const VfJob *job);

/* The job's VF_TOOL_PARTS. */
GPtrArray *vf_job_tool_parts(const VfJob *job);

/* Runs the side, and again if the result is in doubt. One that fails, or can't start, is a result
 * too. */
VfResult *vf_job_run(VfRunner *runner, const VfJob *job);
