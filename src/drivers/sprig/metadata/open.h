/* Finding the toolchain's snapshot, or making it. */
#pragma once

#include "session/session.h"

typedef struct Snapshot Snapshot;

/* Finds the toolchain and its library's source, and adds the paths that decide them to `inputs`.
 * NULL, with what to install in `error`, if either is missing. */
Snapshot *snapshot_find(VfArena *arena, VfList *inputs, GError **error);
/* Gives the session its library. With `renew`, the kept snapshot is not trusted. */
bool library_open(Session *session, const Snapshot *snapshot, bool renew, GError **error);
