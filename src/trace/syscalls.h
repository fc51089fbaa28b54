/* The system calls that the observer stops, and the seccomp filter that stops them. */
#pragma once

#include "verdictfs/base.h"

#include <linux/seccomp.h>

typedef enum {
    SYSCALL_OPEN,     /* `flags` are those of open(2) */
    SYSCALL_OPEN_HOW, /* `flags` points at a struct open_how */
    SYSCALL_CREAT,
    SYSCALL_STAT,
    SYSCALL_PROBE, /* learns no more than that a file is there, and its mode */
    SYSCALL_READLINK,
    SYSCALL_EXEC,
    SYSCALL_CHDIR,
    SYSCALL_LIST,
    SYSCALL_TRUNCATE,
    SYSCALL_SET_METADATA,
    SYSCALL_MAKE, /* a folder, a link or a node, where nothing may be yet */
    SYSCALL_REMOVE,
    SYSCALL_RENAME,
    SYSCALL_HARD_LINK,
    SYSCALL_BIND,
    SYSCALL_CONNECT,
    SYSCALL_SIGACTION,
    SYSCALL_THREAD_START, /* the C library's first call in a new thread or process */
    SYSCALL_EXIT_THREAD,
    SYSCALL_EXIT_PROCESS,
    SYSCALL_KILL,        /* the first argument is a pid, and `flags` is the signal */
    SYSCALL_SEND_SIGNAL, /* the rarer ways; `flags` is the signal */
    SYSCALL_SET_TIMER,
    SYSCALL_UNFOLLOWABLE, /* after it, the command's paths may not mean what ours do */
    SYSCALL_HARMLESS,
    SYSCALL_KIND_COUNT,
} SyscallKind;

/* Arguments are counted from 1; 0 means that the call has none of that kind. */
typedef struct {
    const char *name;
    SyscallKind kind;
    int dirfd, path;
    int new_dirfd, new_path;
    int flags;
    bool no_follow; /* a link at the path's end is not followed, whatever the flags */
    int number;     /* for a call that libseccomp may be too old to know */
} Syscall;

/* Puts the calling thread under the filter. Returns the descriptor on which its stopped calls are
 * reported, or -1 if the system refuses. */
int vf_filter_install(void);

typedef struct SyscallTable SyscallTable;
SyscallTable *vf_syscall_table_new(void);
void vf_syscall_table_free(SyscallTable *table);

/* NULL for a call that we can't read, such as one of a foreign architecture. */
const Syscall *vf_syscall_find(const SyscallTable *table, const struct seccomp_data *data);
bool vf_syscall_is_native(const SyscallTable *table, const struct seccomp_data *data);
