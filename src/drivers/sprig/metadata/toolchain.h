/* The compiler in PATH and its standard library's source. */
#pragma once

#include "session/session.h"
#include "verdictfs/base.h"

typedef struct {
    const char *rustc;
    const char *source_folder;
    bool source_is_html; /* the documentation's pages stand in for the files */
    VfHash identity;     /* changes when the compiler or the source does */
} Toolchain;

/* Adds the paths that decide the answer to `inputs`. False, with what to install in `error`, if the
 * compiler or the source is missing. */
bool toolchain_find(VfArena *arena, Toolchain *toolchain, VfList *inputs, GError **error);

/* Adds the file's path, size and time to the hash. False if there is no such file. */
bool hash_file_status(VfHash *hash, const char *path);
