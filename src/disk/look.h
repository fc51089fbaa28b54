/* Asking the file system, with no memory of earlier answers. */
#pragma once

#include "verdictfs/disk.h"

typedef struct {
    VfLook look;
    bool settled; /* any later change will show in the stamp */
    bool exists;
    off_t size;
} Sight;

/* Fills in the type and the stamp. */
Sight vf_look_glance(VfAsk ask, const char *path);

/* Fills in the state. */
void vf_look_read(VfAsk ask, const char *path, Sight *sight);
