/* The work directory: the folder that a program runs in. It is inside the driver's scratch folder,
 * which also holds what the program must not see among its own files. Users know it as `world`. */
#pragma once

#include "verdictfs/base.h"

#define VF_WORLD_SUFFIX ".world"

enum {
    VF_MAX_WRITTEN = 64 << 20, /* bytes, of one stream, or of one file that is copied */
};

char *vf_work_dir_path(const char *scratch);

/* Makes the directory afresh: a copy of FIXTURE.world/, or empty if there is no such folder. */
bool vf_work_dir_create(const char *path, const char *fixture, GError **error);

/* Copies a file, or a folder with all that it holds. Links are followed. */
bool vf_copy_tree(const char *from, const char *to, GError **error);

/* The scratch folder, with its spelling in a record. */
VfScratch vf_driver_scratch(const char *path);
