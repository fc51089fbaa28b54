/* What the C runtime knows about a run. It lives in a file that the program maps, so the driver can
 * read it however the program ended. */
#pragma once

#include <stdint.h>

#define VF_LEDGER_VARIABLE "VERDICTFS_EXEC_LEDGER"

enum {
    VF_LEDGER_DEPTH = 1 << 20,
    VF_LEDGER_OBJECTS = 1 << 23,
    VF_LEDGER_TEXT = 4096,
};

typedef enum {
    VF_STOP_NONE,
    VF_STOP_FAILURE,
    VF_STOP_TRAP,
    VF_STOP_STACK,
} VfStop;

typedef struct {
    uint64_t size;
    uint32_t site;
    uint32_t is_alive;
} VfObject;

typedef struct {
    uint32_t stop; /* a VfStop, which the next four describe */
    uint32_t line;
    char file[VF_LEDGER_TEXT], code[VF_LEDGER_TEXT], message[VF_LEDGER_TEXT];
    uint32_t has_entered, was_refused_memory;
    uint32_t depth, object_count;
    uint64_t clock_reads;
    uint64_t stack[VF_LEDGER_DEPTH]; /* sites, outermost first; see sites.h */
    VfObject objects[VF_LEDGER_OBJECTS];
} VfLedger;
