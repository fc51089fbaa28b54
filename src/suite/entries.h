/* Reads folders, which may hold dead links, pipes and mounts. */
#pragma once

#include "verdictfs/suite.h"

typedef struct {
    unsigned char type; /* as d_type */
    char name[];
} Entry;

/* The entries that are not hidden, sorted by name. NULL, with errno, on failure. */
GPtrArray *vf_read_entries(const char *folder);

/* VF_FILE or VF_FOLDER, following links. For anything else, sets `why`. `type` is the d_type,
 * which often saves a stat. */
VfFileType vf_entry_type(const char *path, unsigned char type, const char **why);
