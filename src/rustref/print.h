/* The printer, for the rest of this library. */
#pragma once

#include "verdictfs/rustref.h"

/* Like rr_print, with a program for each revision. `revisions` has their names, or is empty if the
 * fixture has no revisions, and so one program. */
int rr_print_revisions(VfList programs, VfList revisions, const RrNotes *notes);
