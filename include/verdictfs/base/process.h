/* Running a command and keeping what it prints. Safe to use from many threads. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* Starts commands, one at a time, under a seccomp filter: a struct sock_fprog that stops faccessat,
 * and lets setsid, chdir, rt_sigaction and execve through if their sixth argument is `pass`. NULL
 * if the system refuses. Once it is freed, the stopped calls of any process that is left fail. */
typedef struct VfLauncher VfLauncher;
VfLauncher *vf_launcher_new(const void *filter, guint32 pass);
void vf_launcher_free(VfLauncher *launcher);

/* Is shown, on another thread, each stopped call of all that the launcher has ever started, before
 * the call goes on. Setting another, or NULL, waits until the last one is out of use. */
struct seccomp_notif;
typedef void VfWitness(const struct seccomp_notif *call, void *data);
void vf_launcher_set_witness(VfLauncher *launcher, VfWitness *witness, void *data);

typedef struct {
    const char *const *argv; /* never given to a shell */
    const char *program;     /* the file to run; NULL looks argv[0] up in our own PATH */
    const char *const *envp; /* NULL: our own */
    const char *cwd;         /* NULL: our own */
    const char *stdin_path;  /* NULL: no input */
    double timeout;          /* in seconds; 0: none */
    size_t stdout_limit;     /* past it the command is ended; 0: none */
    size_t stderr_limit;     /* past it only the start and the end are kept; 0: none */
    bool merge_stderr;       /* into stdout */
    bool own_group;          /* lead a process group, all of which ends when the command does */
    int cancel_fd;           /* when it turns readable the command is ended; 0: none */
    VfLauncher *launcher;    /* NULL: no filter */
} VfCommand;

typedef enum {
    VF_EXITED,    /* `code` is the exit status */
    VF_SIGNALLED, /* `code` is the signal */
    VF_TIMED_OUT,
    VF_FLOODED,
    VF_CANCELLED,
} VfEnding;

typedef struct {
    VfEnding ending;
    int code;
    GString *out, *err;
    bool group_lingers; /* some of its own group were killed, and may not be gone yet */
} VfOutput;

void vf_output_free(VfOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfOutput, vf_output_free)

/* Runs the command to its end, and doesn't wait for children that it leaves behind. NULL and
 * `error` mean that it couldn't start. */
VfOutput *vf_process_run(const VfCommand *command, GError **error);

/* The same in two steps, for a caller that needs the pid. Finishing frees the process. */
typedef struct VfProcess VfProcess;
VfProcess *vf_process_start(const VfCommand *command, GError **error);
pid_t vf_process_id(const VfProcess *process);
VfOutput *vf_process_finish(VfProcess *process);

bool vf_output_succeeded(const VfOutput *output);

/* "exited with status 3", "was killed by signal 11 (Segmentation fault)"... */
char *vf_output_describe(const VfOutput *output);
