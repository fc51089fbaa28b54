/* Records what a program printed and the files that it left, as JSON that is the same in each run.
 */
#pragma once

#include "verdictfs/base/json.h"

enum {
    VF_MAX_CAPTURED_FILE_BYTES = 64 << 20 /* of all files together */
};

/* A run's temporary folder, whose path differs in each run. */
typedef struct {
    const char *path;
    const char *spelling; /* what stands for the path in a record, such as "$TMP" */
    bool records_modes;   /* a listing has each mode but those that the umask 022 gives */
} VfScratch;

/* Replaces each occurrence of the folder's path by its spelling. */
void vf_hide_scratch_path(GString *bytes, VfScratch scratch);

/* Writes a member that holds the stream's lines. */
void vf_put_stream(VfJsonWriter *writer, const char *name, const GString *bytes);

/* Writes an object with a member for each file, link and folder below `folder`, by its path from
 * there, and in the order of the names. It follows no link, and hides the scratch folder's path.
 * What the program made unreadable is made readable. */
bool vf_put_files(VfJsonWriter *writer, const char *folder, VfScratch scratch, GError **error);

/* "SIGSEGV", or "SIG34" for a signal that has no name. */
char *vf_signal_name(int number);
