/* The system calls that name a path, and the seccomp program that stops them. */
#pragma once

#include "runner.h"

#include <linux/filter.h>
#include <linux/seccomp.h>

typedef enum {
    CALL_OPEN,     /* `flags` are those of open(2) */
    CALL_OPEN_HOW, /* `flags` points at them */
    CALL_STAT,     /* `flags` may hold AT_SYMLINK_NOFOLLOW */
    CALL_LSTAT,
    CALL_READLINK,
    CALL_EXEC,
    CALL_CHDIR,
    CALL_LIST,
    CALL_WRITE,
    CALL_MKDIR,
    CALL_SYMLINK,
    CALL_MOVE, /* the second path, or folder and path, follows the first */
    CALL_LINK, /* likewise */
    CALL_SIGACTION,
    CALL_REGROUP,
    CALL_OTHER,
} CallKind;

/* Arguments are counted from 1; 0 means that the call has none of that kind. */
typedef struct {
    const char *name;
    CallKind kind;
    int folder, path, flags;
} Call;

struct Filter {
    struct sock_fprog program;
    guint32 pass, native;
    GHashTable *calls; /* number → Call, for the native architecture */
};

/* NULL if the kernel is too old. */
Filter *vf_filter_new(void);
void vf_filter_free(Filter *filter);

/* NULL for a call of an architecture that we can't read. */
const Call *vf_filter_call(const Filter *filter, const struct seccomp_data *data);
