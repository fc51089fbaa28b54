/* What the C runtime knows about a run. It is in a file that both the program and the driver map,
 * so the driver can read it however the program ended. */
#pragma once

#include <stdint.h>

/* The variable holds the path of the file, which is in the scratch folder. */
#define VF_SHARED_STATE_VARIABLE "VERDICTFS_EXEC_LEDGER"
#define VF_SHARED_STATE_FILE "ledger"

enum {
    VF_MAX_STACK_DEPTH = 1 << 20,
    VF_MAX_OBJECTS = 1 << 23,
    VF_MAX_TEXT_SIZE = 4096,
};

/* Why the program ended, if the runtime knows. */
typedef enum {
    VF_STOP_NONE, /* it exited, or got a signal that the runtime does not explain */
    VF_STOP_FAILURE,
    VF_STOP_TRAP,
    VF_STOP_STACK_OVERFLOW,
} VfStop;

/* A heap allocation. */
typedef struct {
    uint64_t size;
    uint32_t site; /* where it was made, or 0 */
    uint32_t is_alive;
} VfObject;

typedef struct {
    uint32_t stop; /* a VfStop */

    /* Where and what a failure or a trap was. */
    uint32_t line;
    char file[VF_MAX_TEXT_SIZE];
    char code[VF_MAX_TEXT_SIZE];
    char message[VF_MAX_TEXT_SIZE];

    uint32_t is_loaded;   /* the runtime has started */
    uint32_t has_started; /* a function that tracks the stack has been entered */
    uint32_t was_refused_memory;
    uint32_t depth;        /* how much of `stack` is in use */
    uint32_t object_count; /* how much of `objects` has been used */
    uint64_t clock_reads;
    uint64_t stack[VF_MAX_STACK_DEPTH]; /* each frame's site, outermost first; see sites.h */
    VfObject objects[VF_MAX_OBJECTS];
} VfSharedState;
