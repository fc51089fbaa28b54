/* What the files of this module share. */
#pragma once

#include "verdictfs/run.h"

/* Lets runs go side by side, or one of them alone. `lock` guards all. */
typedef struct {
    GMutex lock;
    GCond changed;
    int running, waiting_to_be_alone;
    bool is_held_alone;
} Gate;

void vf_gate_enter(Gate *gate, bool alone);
void vf_gate_leave(Gate *gate);

/* `lock` guards the tables and the scratch folders. */
struct VfRunner {
    VfDisk *disk;
    VfFolders folders;
    VfTracer *tracer;
    Gate gate;
    int cancel_fd;
    GMutex lock;
    GHashTable *tools;      /* VfSideConfig → VfTool */
    GHashTable *lone_sides; /* the VfSideConfig of each side whose runs must take turns */
    bool has_warned_of_race;
    char *scratch_parent;
    int scratch_lock; /* the parent, open and locked */
    GPtrArray *spare_scratch;
    guint scratch_count;
};

/* The part of a job's key that doesn't come from the fixture. Counted and immutable. */
struct VfTool {
    char *program; /* absolute; NULL if there is none */
    GStrv environment;
    GPtrArray *parts; /* VfInput */
    VfHash key;
    VfGeneration generation;
};

VfTool *vf_tool_get(VfRunner *runner, const VfFixture *fixture, const VfSideConfig *config);
void vf_tool_unref(VfTool *tool);

/* The variables that a side sees, but for those that name its scratch files. */
GStrv vf_side_environment(const VfRunner *runner, const VfSideConfig *side);

/* A variable's value with the home and driver folders taken out. */
VfHash vf_portable_value(const VfRunner *runner, const char *value);

/* The resource limits and the umask, which a side inherits. */
VfHash vf_inherited_limits(const VfRunner *runner);

/* Adds the files that a word of `inputs` stands for. */
void vf_add_declared_inputs(VfRunner *runner, const char *work, const char *word, GPtrArray *inputs,
                            VfGeneration *generation);

GStrv vf_command_words(const VfJob *job, const char *scratch);

/* Absolute; NULL if the side has no `workdir`. */
char *vf_job_workdir(const VfJob *job, const char *scratch);

/* From the config's folder; NULL if the side has no `stdin`. The file need not exist. */
char *vf_job_stdin_path(const VfJob *job, const char *scratch);

/* case_files.c. The first three are only for a case; the others do nothing for any other fixture.
 */

/* Makes the parts that the job is given its source. */
void vf_add_case_files(VfJob *job);
/* The paths of those parts, but the entry. */
GPtrArray *vf_other_case_files(const VfJob *job, const char *scratch);
bool vf_has_opened_case(const VfJob *job, VfTrace *trace, const char *scratch);

bool vf_write_case_files(const VfJob *job, const char *scratch, GError **error);
void vf_remove_case_files(const VfJob *job, const char *scratch);

/* Spells the case's folder as VF_CASE_FOLDER. `text` may be NULL. */
void vf_mask_case_folder(const VfJob *job, const char *scratch, GString *text);

/* Appends shell commands that write the case's files beside "$tmp", each followed by &&. */
void vf_append_case_commands(GString *out, const VfJob *job);

/* Sets `path` to the file for the run's standard input, unless it has none. */
bool vf_prepare_stdin(const VfJob *job, const char *scratch, VfTrace *trace, char **path,
                      GError **error);

/* For a side that has a `workdir`. */
bool vf_check_workdir(const VfJob *job, const char *scratch, VfTrace *trace, GError **error);

/* A new, empty, private folder. */
char *vf_scratch_new(VfRunner *runner, GError **error);
void vf_scratch_give_back(VfRunner *runner, const char *folder);
void vf_scratch_remove_all(VfRunner *runner);

/* What a job's value holds if it is text. A filter's is always its exit status and stdout. */
unsigned vf_capture_of(const VfFixture *fixture, const VfSideConfig *config);

/* What a text side gave. */
typedef struct {
    int status; /* for a signal, as a shell reports it */
    int signal; /* 0 if it exited */
    const GString *out, *err;
    VfScratch scratch; /* where it left its files; the path is NULL if it left none */
} TextRun;

/* Takes the parts that `capture` names as the value, and `notes` (may be NULL) as its notes. */
void vf_result_take_text(VfResult *result, unsigned capture, const TextRun *run,
                         const GString *notes);

/* Takes `reason` over. With NULL, the reason is the failure's description. */
void vf_result_fail(VfResult *result, VfFailure failure, char *reason);

/* A command that has ended. */
typedef struct {
    VfOutput *output;
    const GString *notes; /* may be NULL */
    const char *scratch;
    bool all_exited; /* we saw that no signal ended any of its processes */
} EndedRun;

/* Turns how a command ended into a result. */
void vf_read_outcome(VfResult *result, const VfJob *job, const EndedRun *run);

/* Makes a result transient, and says why. */
void vf_result_mark_transient(VfResult *result, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* One start of a side's command, and what may be wrong with its result. */
typedef struct {
    VfResult *result;
    char *raced_path; /* NULL, or what it read while another run wrote it */
    bool writes_raced_path;
    bool was_suspended, was_interrupted, process_was_killed;
} Attempt;

Attempt vf_attempt_run(VfRunner *runner, const VfJob *job, bool observe);
void vf_attempt_clear(Attempt *attempt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, vf_attempt_clear)
