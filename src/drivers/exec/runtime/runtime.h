/* What the runtime's parts share. These are globals because the functions that need them have
 * libc's signatures, with no argument for a context. */
#pragma once

#include "shared_state.h"

#include <stdbool.h>
#include <stddef.h>

extern VfSharedState *vf_state;
extern _Thread_local bool vf_is_main_thread __attribute__((tls_model("initial-exec")));

/* Records a live object, unless `address` is NULL, and returns the address. */
void *vf_track(void *address, size_t size);

/* Marks the object as freed, and returns its size, or 0 for memory that we don't know. */
size_t vf_untrack(void *address);

/* The body of a variadic function: `call` passes `arguments` on. */
#define RETURN_WITH_ARGUMENTS(call)                                                                \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    int result = call;                                                                             \
    va_end(arguments);                                                                             \
    return result

/* For the child of a fork, which starts with an empty state of its own. */
void vf_reset_heap(void);
