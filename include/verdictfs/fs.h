/* The mount: a read-only view of an engine. */
#pragma once

#include "verdictfs/report.h"

typedef struct VfMount VfMount;

/* Unmounts a mount whose process has died. Call this before opening the engine. */
void vf_clear_dead_mount(const char *mountpoint);

/* Mounts a live engine, making the mount point if need be. `options` (may be NULL) are FUSE's. */
VfMount *vf_mount(VfEngine *engine, const char *mountpoint, const char *const *options,
                  GError **error);

/* Answers requests until the mount ends or a signal comes, then unmounts and frees the mount. */
bool vf_mount_serve(VfMount *mount);

/* Returns once the process behind the mount has ended. */
bool vf_unmount(const char *mountpoint, GError **error);
