/* Asking for room before a large allocation, since GLib aborts when one fails. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Room that other threads must leave alone. All zeroes holds none. */
typedef struct {
    size_t bytes;
} VfReservation;

/* Replaces the reservation with one for `bytes` more than is in use now. False, with none held, if
 * there is no room. A small request always succeeds, and makes no system call. */
bool vf_memory_reserve(VfReservation *reservation, size_t bytes);
void vf_memory_release(VfReservation *reservation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VfReservation, vf_memory_release)

/* What a GString of this length allocates: the next power of two. */
size_t vf_string_capacity(size_t length);

/* Makes the allocator thrifty if address space is limited. Call it before any thread starts. */
void vf_memory_init(void);
