/* The parts of `check`. */
#pragma once

#include "cli.h"

/* For --flaky, fills in `is_flaky` for each fixture. If --fail-fast stops the check, moves the
 * fixtures without a verdict out of the session's listing, and adds their paths to `not_run`.
 * False if the check was interrupted. */
bool vf_screen_fixtures(Session *session, const VfKnownFailures *known, Progress *progress,
                        bool *is_flaky, GPtrArray *not_run);

/* Prints rows and explanations for a person. Each function that returns false does so if the check
 * was interrupted, or stdout has failed. */
typedef struct {
    Progress *progress;
    guint line_count; /* of all that was printed or is held */
    GString *held;    /* the rows that follow the explanations */
    GString *first_explanation;
} Printer;

void vf_printer_init(Printer *printer, Progress *progress);
void vf_printer_clear(Printer *printer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Printer, vf_printer_clear)

bool vf_print_or_hold_row(Printer *printer, const GString *row);
bool vf_print_explanations(Printer *printer, const Session *session, const GPtrArray *causes);
void vf_print_held_rows(Printer *printer);

/* A terminal shows the end of the output. Appends to what is printed next, if that would leave the
 * first explanation off the screen. */
void vf_repeat_first_explanation(const Printer *printer, GString *out);

/* Writes the files that --junit, --html and --quickfix name. */
bool vf_write_report_files(const Options *options, const VfCheckReport *report, GError **error);
