/* The work directory: the folder that a program runs in. It is inside the driver's scratch folder,
 * which also holds what the program must not see among its own files. Users know it as `world`. */
#pragma once

#include "verdictfs/base.h"

enum {
    VF_MAX_WRITTEN = 64 << 20, /* bytes, to one stream or to all files together */
};

char *vf_work_dir_path(const char *scratch);

/* Makes the directory afresh: a copy of FIXTURE.world/, or empty if there is no such folder. */
bool vf_work_dir_create(const char *path, const char *fixture, GError **error);

/* Writes an object with a member for each file, link and folder that is in the directory now. */
bool vf_work_dir_put_files(VfJsonWriter *writer, const char *scratch, GError **error);

/* Copies a file, or a folder with all that it holds. Links are followed. */
bool vf_copy_tree(const char *from, const char *to, GError **error);

/* Replaces the scratch folder's path, which differs in each run, by "$SCRATCH". */
void vf_hide_scratch_path(GString *bytes, const char *scratch);
