/* Cuts a record down to the fields that the user wants compared. */
#pragma once

#include "verdictfs/base.h"

/* `list` has paths such as `world.files`, with commas between them. A path that is neither a
 * standard field nor in this record is an error. */
GString *vf_select_fields(const VfJson *record, const char *list, GError **error);
