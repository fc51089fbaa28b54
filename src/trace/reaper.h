/* The messages between a launcher and its reaper, on a stream socket that is the reaper's stdin.
 *
 * The reaper greets with one byte, which carries the seccomp listener if it has one. Then each
 * REAPER_START is answered by one ReaperReply. */
#pragma once

#include "verdictfs/base.h"

/* Not "verdictfs…", so that killing us by name leaves it to clean up. */
#define REAPER_NAME "vf-reaper"
#define REAPER_OBSERVE_FLAG "--observe"

enum {
    MAX_REPORTED_LEFTOVERS = 64,
    MAX_PASSED_FDS = 3,
};

typedef enum {
    REAPER_START, /* carries the three standard files */
    REAPER_STOP,  /* ignored if the command has ended meanwhile */
} ReaperVerb;

/* After it come `size` bytes of C strings: the program, the folder, the arguments, the variables.
 */
typedef struct {
    ReaperVerb verb;
    guint32 argument_count, size;
    gint64 memory_limit;
} ReaperRequest;

typedef struct {
    int start_failure; /* an errno, or 0 */
    int wait_status;
    bool has_survivors; /* some process could not be killed */
    int leftover_count;
    pid_t leftovers[MAX_REPORTED_LEFTOVERS]; /* those that were alive when the command ended */
} ReaperReply;

/* Both move exactly `size` bytes. A descriptor that is not received is set to -1. */
bool vf_send_message(int socket, const void *data, size_t size, const int *fds, int fd_count);
bool vf_receive_message(int socket, void *data, size_t size, int *fds, int fd_count);
