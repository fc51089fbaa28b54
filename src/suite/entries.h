/* Reading a folder that may hold anything. */
#pragma once

#include "verdictfs/suite.h"

typedef struct {
    unsigned char type; /* as d_type */
    char name[];
} Entry;

/* The entries that are not hidden, sorted by name. NULL, with errno, if the folder can't be read.
 */
GPtrArray *vf_read_entries(const char *folder);

/* VF_FILE or VF_FOLDER, following links. For anything else, sets `why`. */
VfFileType vf_entry_type(const char *path, unsigned char type, const char **why);
