/* Running a command and keeping what it prints. Safe to use from many threads. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct VfCommand VfCommand;

/* Starts a command somewhere else than as our own child. */
typedef struct {
    /* Returns a descriptor that turns readable when the command has ended, or -1 with errno. */
    int (*start)(void *self, const VfCommand *command, const int stdio[3]);
    /* Kills the command unless it has ended. Returns its wait status, or -1 with errno if it never
     * started. */
    int (*finish)(void *self, bool has_ended);
    void *self;
} VfSpawner;

/* A field that bears on how the process starts must also be passed on by each VfSpawner. */
struct VfCommand {
    const char *const *argv;  /* never given to a shell */
    const char *program;      /* the file to run; NULL looks argv[0] up in our own PATH */
    const char *const *envp;  /* NULL: our own */
    const char *cwd;          /* NULL: our own */
    const char *stdin_path;   /* NULL: no input */
    double timeout;           /* in seconds, less any time that we are suspended; 0: none */
    gint64 memory_limit;      /* in bytes, as RLIMIT_DATA; 0: our own */
    size_t stdout_limit;      /* past it the command is ended; 0: none */
    size_t stderr_limit;      /* past it only the start and the end are kept; 0: none */
    bool checks_memory;       /* end the command if there is no room for its stdout */
    bool merge_stderr;        /* into stdout */
    bool own_group;           /* lead a process group, all of which ends when the command does */
    int cancel_fd;            /* when it turns readable the command is ended; 0: none */
    const VfSpawner *spawner; /* NULL: the command is our own child */
};

typedef enum {
    VF_EXITED,    /* `code` is the exit status */
    VF_SIGNALLED, /* `code` is the signal */
    VF_TIMED_OUT,
    VF_FLOODED,
    VF_CANCELLED,
    VF_OUT_OF_MEMORY, /* ours; `out` is empty */
} VfEnding;

typedef struct {
    VfEnding ending;
    int code;
    GString *out, *err;
    double seconds;     /* how long it ran */
    bool was_suspended; /* we were stopped meanwhile, as by Ctrl-Z; known only with a timeout */
} VfOutput;

void vf_output_free(VfOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfOutput, vf_output_free)

/* Runs the command to its end, and doesn't wait for children that it leaves behind. NULL and
 * `error` mean that it couldn't start. */
VfOutput *vf_process_run(const VfCommand *command, GError **error);

/* The same in two steps, for a caller that needs the pid of a command with no spawner. Finishing
 * frees the process. */
typedef struct VfProcess VfProcess;
VfProcess *vf_process_start(const VfCommand *command, GError **error);
pid_t vf_process_id(const VfProcess *process);
VfOutput *vf_process_finish(VfProcess *process);

/* Starts `command->program` with these standard files and no others, and captures nothing. Returns
 * the pid, or -1 with errno. The child is killed if the calling thread ends. */
pid_t vf_spawn(const VfCommand *command, const int stdio[3]);

bool vf_output_succeeded(const VfOutput *output);

/* "exited with status 3", "was killed by signal 11 (Segmentation fault)"... */
char *vf_output_describe(const VfOutput *output);
