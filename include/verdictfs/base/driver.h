/* A driver's side of the protocol in docs/drivers.md. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    VF_EXIT_TROUBLE = 2,
    VF_EXIT_SKIP = 77
};

/* Prints `value`, and stores `notes` (may be NULL) if verdictfs asked for notes. Returns the exit
 * status: a driver whose notes were lost must fail, or a partial result would pass as whole. */
int vf_driver_finish(const GString *value, const GString *notes);

/* Whether anyone will read the notes, for a driver that would rather not make them. */
bool vf_driver_wants_notes(void);

/* Each prints one line on stderr and returns the exit status that goes with it. */
int vf_driver_skip(const char *format, ...) G_GNUC_PRINTF(1, 2);
int vf_driver_trouble(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Returns run(argv), called with a stack of this size, for a driver that recurses deeply. */
int vf_driver_run_deep(int (*run)(char **argv), char **argv, size_t stack_size);
