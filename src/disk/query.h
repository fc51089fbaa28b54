/* Asking the file system, with no memory of earlier answers. */
#pragma once

#include "verdictfs/disk.h"

#include <sys/stat.h>

/* A query in two steps, so that the second can be skipped when the stamp is known. */
typedef struct {
    VfQuery query;
    const char *path;
    struct stat status;
    int failure; /* the errno of stat, or 0 */
    VfFileInfo info;
    bool is_stable; /* any later change will show in the stamp */
} Probe;

/* Fills in the type and the stamp. */
Probe vf_probe_stat(VfQuery query, const char *path);

/* Whether the state is a hash of a file's bytes. */
bool vf_probe_hashes_bytes(const Probe *probe);

/* Fills in the state. With `flush`, a later write through mmap will change the file's stamp. */
void vf_probe_read(Probe *probe, bool flush);

/* Answers VF_QUERY_WRITABLE. */
VfFileInfo vf_query_writable(const char *path, mode_t umask);
