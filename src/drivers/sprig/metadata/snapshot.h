/* Making a snapshot: rustc expands each crate, and sprig parses and resolves them as the modules of
 * one root. */
#pragma once

#include "library/format.h"
#include "metadata/rustc.h"

typedef struct {
    const Toolchain *toolchain;
    VfList crates; /* RrCrate, as metadata/rustc.h takes them */
    SnapshotHeader header;
    const char *link_name; /* what library_root() finds a dependency by; else NULL */
} SnapshotRequest;

/* The session must be unused. It has the crates' edition, and the library that they use if they are
 * not the standard ones. Of a procedural macro's crate, only the macros' names are kept. */
GBytes *snapshot_make(Session *session, const SnapshotRequest *request, GError **error);

/* The name of the memo file for the snapshot that `identity` tells from all others. */
const char *snapshot_file_name(VfArena *arena, VfHash identity);

typedef GBytes *SnapshotMaker(void *data, GError **error);

/* Opens the memo file of that name if it has that stamp. Otherwise, and with `renew`, makes the
 * snapshot and keeps it there. */
Store *snapshot_open(const char *file_name, guint64 stamp, bool renew, SnapshotMaker *make,
                     void *data, GError **error);
