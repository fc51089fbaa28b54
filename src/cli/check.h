/* The parts of `check`. */
#pragma once

#include "cli.h"

/* Writes the files that --junit, --html and --quickfix name. */
bool vf_write_report_files(const Options *options, const VfCheckReport *report, GError **error);
