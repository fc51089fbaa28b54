/* What the files of this module share.
 *
 * A "spelling" is a path as it is stored: absolute, or relative to the config's folder. A "real
 * path" is absolute and has no link in it, so that two names for one place compare equal. */
#pragma once

#include "launcher.h"
#include "syscalls.h"
#include "write_log.h"

#include <sys/stat.h>

#define LOADER_INDEX "/etc/ld.so.cache"

/* `lock` guards the tables and the idle launchers. */
struct VfTracer {
    VfDisk *disk;
    const VfFolders *folders;
    SyscallTable *syscalls;
    WriteLog *write_log;
    gsize ability; /* an Ability, once known */
    GMutex lock;
    GPtrArray *idle_observers, *idle_plain_launchers;
    GHashTable *mentions;     /* hash of a file's state and a path → whether the file spells it */
    GHashTable *interpreters; /* a program's state → its interpreter */
    GHashTable *libraries;    /* hash of the loader's index and a name → VfHash */
};

/* One thing that a run found out about a path that it had not made itself. */
typedef struct {
    VfQuery query;
    VfFileInfo info; /* from just before the run first asked */
    bool has_links_recorded;
    bool is_program;
    const char *real_path;
    char spelling[];
} Access;

/* What a run has done to one real path. */
typedef struct {
    /* We see a call before it is made, so whether it worked is found out later. */
    bool may_be_replaced;
    VfHash identity_before;
    bool is_replaced; /* nothing is left of what was there before the run */

    /* What was there before an edit in place. It becomes an input if the run reads the path. */
    bool is_edited;
    VfFileInfo before_edit;

    bool moves_folder; /* if it is replaced, a folder that the run didn't make was renamed */
    bool is_socket;
} Write;

/* A bit for each signal. */
typedef guint64 SignalSet;

/* The launcher's thread has a trace while its command runs, and the caller before and after. */
struct VfTrace {
    VfTracer *tracer;
    const char *work, *scratch;
    char *real_work;
    VfTraceReport report;

    GHashTable *accesses[VF_QUERY_COUNT]; /* spelling → Access */
    GHashTable *read_keys;                /* what it read, its own files too, as write log keys */
    GHashTable *opened;                   /* the real paths whose contents it read */
    GHashTable *writes;                   /* real path → Write */
    GHashTable *folder_links;             /* real path → its target, or NULL for a plain folder */
    LoggedRun *logged;                    /* NULL once the trace is finished */

    pid_t caller;               /* the thread whose call is being handled, or 0 */
    GHashTable *threads;        /* id → ThreadState */
    GHashTable *doubtful_execs; /* id → the program that it was running before its exec */
    GHashTable *bound_sockets;  /* write log keys */

    SignalSet interrupting_signals; /* some process handles these without SA_RESTART */
    SignalSet raised_signals;       /* the run has sent these, or set a timer that may */
    guint own_kills;                /* how often the run has sent SIGKILL */

    bool has_started;        /* calls before the first exec are the reaper's */
    bool has_changed_folder; /* some process has left the config's folder */
    bool writes_scratch;
    bool writes_aliases; /* a write of its own may show under a path that we can't name */
};

/* tracer.c */

/* NULL, with errno, if none can be started. It may fail to observe though asked to. */
Launcher *vf_tracer_take_launcher(VfTracer *tracer, bool observe);
void vf_tracer_return_launcher(VfTracer *tracer, Launcher *launcher);

/* trace.c */

/* The first reason is kept. */
void vf_trace_set_unobserved(VfTrace *trace, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool vf_trace_has_written(const VfTrace *trace);
bool vf_trace_is_in_scratch(const VfTrace *trace, const char *real_path);

/* Whether a path is no input and no shared output, as are those in /proc and in the scratch. */
bool vf_trace_ignores(const VfTrace *trace, const char *real_path);

/* resolve.c */

typedef enum {
    RESOLVE_FOLLOW = 1 << 0,       /* a link at the end */
    RESOLVE_RECORD_LINKS = 1 << 1, /* each link on the way is an input of its own */
    RESOLVE_FOR_WRITE = 1 << 2,
} ResolveFlags;

typedef struct {
    char *spelling; /* leads to the same place when the run is over */
    char *real_path;
} ResolvedPath;

ResolvedPath vf_resolve_path(VfTrace *trace, const char *path, ResolveFlags flags);
void vf_resolved_path_clear(ResolvedPath *resolved);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ResolvedPath, vf_resolved_path_clear)

/* reads.c. Each returns NULL if the read is no input. */

Access *vf_record_access(VfTrace *trace, VfQuery query, const ResolvedPath *path);
Access *vf_record_read(VfTrace *trace, VfQuery query, const char *path);

/* For a call that doesn't follow a link at the end of the path. */
void vf_record_read_no_follow(VfTrace *trace, VfQuery query, const char *path);

/* For what the run will go on to know by its real path: a folder's descriptor, a program. */
void vf_record_links(VfTrace *trace, Access *access, const char *path);

/* The accesses of a finished trace, less those that follow from others. */
GPtrArray *vf_essential_accesses(VfTrace *trace);

/* writes.c. A path is as the run spelled it. */

/* NULL if the run has not tried to write there. */
Write *vf_find_write(VfTrace *trace, const char *real_path);
void vf_record_open(VfTrace *trace, const char *path, guint64 flags);
void vf_record_edit(VfTrace *trace, const char *path, bool follow);
void vf_record_edit_of_open_file(VfTrace *trace, const char *real_path);
Write *vf_record_make(VfTrace *trace, const char *path);
void vf_record_remove(VfTrace *trace, const char *path);
void vf_record_rename(VfTrace *trace, const char *from, const char *to, guint64 flags);
void vf_record_hard_link(VfTrace *trace, const char *from, const char *to, bool follow);

/* Sets the report's `disk_was_full` if the file system that holds the path is. */
void vf_check_free_space(VfTrace *trace, const char *real_path);

/* exec.c */

/* A program, and the interpreters that the kernel opens for it. */
void vf_record_exec(VfTrace *trace, const char *path);

/* Call at each of the caller's calls. */
void vf_check_doubtful_exec(VfTrace *trace);

/* sockets.c */

void vf_record_bind(VfTrace *trace, guint64 pointer, guint64 length);
void vf_record_connect(VfTrace *trace, guint64 pointer, guint64 length);

/* Removes the socket files of servers that we have killed, as they would have on their way out. */
void vf_remove_dead_sockets(VfTrace *trace);

/* processes.c */

void vf_record_caller(VfTrace *trace);
void vf_record_exit(VfTrace *trace, pid_t thread, bool is_whole_process);
void vf_record_kill(VfTrace *trace, pid_t victim);

/* How many are gone without having exited, and not at our hands or the run's own. */
guint vf_count_vanished_processes(VfTrace *trace, const ReaperReply *reply);

/* signals.c */

/* With no address, the action can't be read, and we assume the worst. */
void vf_record_sigaction(VfTrace *trace, int signal, guint64 action_address);
void vf_record_signal_sent(VfTrace *trace, int signal);
void vf_record_timer(VfTrace *trace);

/* Whether a signal could have made one of the run's stopped calls fail with EINTR. */
bool vf_can_be_interrupted(const VfTrace *trace);

/* tracee.c: the caller's memory and descriptors. All fail if the call itself is going to. */

bool vf_tracee_read(VfTrace *trace, guint64 address, void *buffer, size_t size);
bool vf_tracee_write(VfTrace *trace, guint64 address, const void *buffer, size_t size);
char *vf_tracee_string(VfTrace *trace, guint64 address);

/* The target of /proc/PID/NAME, if it is a path. */
char *vf_tracee_link(VfTrace *trace, const char *name);

/* Joins a path with the descriptor, or AT_FDCWD, that it starts from. */
char *vf_tracee_path(VfTrace *trace, int dirfd, const char *name);

/* notification.c. Its data is a VfTrace. */

NotificationHandler vf_handle_notification;

/* inputs.c */

/* What the path that an input stands for is like now. */
VfFileInfo vf_query_input(VfTracer *tracer, const char *work, VfPathBase base, VfQuery query,
                          const char *path, VfGeneration *generation);

/* The write log's key for what a query reads. */
char *vf_write_log_key(VfQuery query, const char *real_path);
