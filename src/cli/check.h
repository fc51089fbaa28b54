/* The parts of `check`. */
#pragma once

#include "cli.h"

/* For --flaky, fills in `is_flaky` for each fixture. If --fail-fast stops the check, moves the
 * fixtures without a verdict out of the session's listing, and adds their paths to `not_run`.
 * False if the check was interrupted. */
bool vf_screen_fixtures(Session *session, const VfKnownFailures *known, Progress *progress,
                        bool *is_flaky, GPtrArray *not_run);

/* Writes the files that --junit, --html and --quickfix name. */
bool vf_write_report_files(const Options *options, const VfCheckReport *report, GError **error);
