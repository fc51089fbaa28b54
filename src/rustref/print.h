/* The printer, for the rest of this library. */
#pragma once

#include "verdictfs/rustref.h"

/* rr_print for several programs. `revisions` names each, or is empty if there is just one. */
int rr_print_revisions(VfList programs, VfList revisions, const RrNotes *notes);
