/* What a command reads and writes. A tracer may be used from many threads, a trace from one. */
#pragma once

#include "verdictfs/disk.h"

/* What an input's path starts from, so that it holds in another checkout or home folder. Stored in
 * the cache: only add at the end. */
typedef enum {
    VF_BASE_WORK, /* the config's folder */
    VF_BASE_ROOT, /* nothing: the path is absolute */
    VF_BASE_BIN,  /* the folder of the bundled drivers */
    VF_BASE_HOME,
    VF_BASE_ABOVE,          /* each folder above the config's: the path is in none of them */
    VF_BASE_PRINTED_FOLDER, /* no file: the output spells out where "work" or "home" is */
    VF_BASE_LABEL,          /* no file: the command, a variable */
    VF_BASE_LOADER,         /* no file: where the dynamic loader's index has this library */
    VF_BASE_COUNT,
} VfPathBase;

/* One thing that a result depends on, and its state at the time. */
typedef struct {
    VfHash state;
    guint8 base, query, type; /* VfPathBase, VfQuery, VfFileType */
    char path[];
} VfInput;

/* A list of VfInput, which owns them. */
GPtrArray *vf_inputs_new(void);
void vf_inputs_add(GPtrArray *inputs, VfPathBase base, VfQuery query, const char *path,
                   VfFileInfo info);

/* Zero for an empty list. */
VfHash vf_inputs_id(const GPtrArray *inputs);

/* The folders that differ from one machine to the next. All are absolute. */
typedef struct {
    char *bin;           /* holds the bundled drivers */
    bool bin_joins_path; /* false if PATH has it anyway */
    char *home;          /* may be NULL */
    char *memo;          /* may be NULL; what drivers keep there is no input */
} VfFolders;

typedef struct VfTracer VfTracer;

/* The disk and the folders must outlive the tracer. */
VfTracer *vf_tracer_new(VfDisk *disk, const VfFolders *folders);
void vf_tracer_free(VfTracer *tracer);

/* Whether this system lets us observe a command. */
bool vf_tracer_works(VfTracer *tracer);

/* Commands are started by a helper process, which is this program under another name. So a program
 * that uses a tracer calls this first of all. It doesn't return in the helper. */
void vf_reaper_main_if_asked(char **argv);

/* Whether an input is no longer as it was, seen from the config's folder `work`. */
bool vf_input_has_changed(VfTracer *tracer, const char *work, const VfInput *input,
                          VfGeneration *generation);

/* For people. */
char *vf_input_name(const VfFolders *folders, const VfInput *input);

/* A moment in the order of all traced runs. */
typedef guint64 VfWriteTime;
VfWriteTime vf_tracer_now(VfTracer *tracer);

/* Whether a traced command has written to an input's path since that moment. */
bool vf_input_was_written(VfTracer *tracer, const char *work, const VfInput *input,
                          VfWriteTime since);

/* The record of one run. */
typedef struct VfTrace VfTrace;

/* What a trace found, besides inputs. Each string is NULL if there is nothing to say. */
typedef struct {
    char *unobserved;        /* why some of its inputs may be missing */
    char *changed_input;     /* an input that something else changed during the run */
    char *busy_folder;       /* a listed folder in which something else changed names */
    char *overwritten_input; /* an input that the run itself left changed */
    char *raced_path;        /* it read this while another traced run wrote it */
    char *server;            /* it connected to this, and had not started it */
    bool has_written;        /* outside its scratch folder */
    bool writes_raced_path;  /* it wrote to a path over which runs have raced */
    bool process_was_killed; /* some process died of a signal */
    bool was_interrupted;    /* a signal may have made a stopped call fail with EINTR */
    bool disk_was_full;
} VfTraceReport;

/* Relative paths start at `work`. What is in `scratch` is no input. Both must outlive the trace. */
VfTrace *vf_trace_new(VfTracer *tracer, const char *work, const char *scratch);
void vf_trace_free(VfTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfTrace, vf_trace_free)

/* Runs a command as vf_process_run does, and kills every process that it leaves behind. Without
 * `observe`, nothing is recorded. At most once for a trace. */
VfOutput *vf_trace_run(VfTrace *trace, const VfCommand *command, bool observe, GError **error);

/* Records a read that we know of by other means. */
void vf_trace_read(VfTrace *trace, VfQuery query, const char *path);

/* Records that we open a file for the command to read, or a folder for it to start in. */
void vf_trace_open(VfTrace *trace, const char *path);

/* Checks what was read against the disk and against other runs. The trace owns the report. */
const VfTraceReport *vf_trace_finish(VfTrace *trace);

/* Whether each process of the run was seen to exit, so that no signal ended one. */
bool vf_trace_saw_all_exit(const VfTrace *trace);

/* Whether the run opened this file, by any name. */
bool vf_trace_has_opened(VfTrace *trace, const char *path);

/* What a finished trace needs to know to make its paths portable. */
typedef struct {
    const char *command; /* as the config has it */
    char *const *environment;
    const GPtrArray *own_files; /* VfInput; in the key already, and so left out */
    const GString *output;
} VfRunContext;

/* Adds the run's inputs, sorted: those in the config's folder, and all others. */
void vf_trace_collect_inputs(VfTrace *trace, const VfRunContext *context, GPtrArray *project_inputs,
                             GPtrArray *system_inputs);
