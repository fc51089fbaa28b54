/* What the files of this module share. */
#pragma once

#include "verdictfs/baseline.h"

/* `bless` replaces or deletes only a file that it could have written. */
typedef enum {
    FILE_ABSENT,
    FILE_EMPTY,
    FILE_LAID_OUT, /* as `bless` lays out JSON, but for line endings and a BOM */
    FILE_FOREIGN,  /* may be the user's own */
} FileKind;

typedef struct {
    FileKind kind;
    const VfJson *value; /* if it is laid out */
    const char *why;     /* if it is foreign */
} Inspection;

/* What the inspection points to lives in the arena. */
Inspection vf_inspect_snapshot(VfArena *arena, const VfConfig *config, VfSide side,
                               const char *file);

/* Notes are foreign unless they have a documented key, or one that `new_notes` (may be NULL) has.
 */
Inspection vf_inspect_notes(VfArena *arena, const char *file, const VfJson *new_notes);

/* Whether a value is what a text side gives. */
bool vf_is_text_value(const VfJson *value);

/* Whether a fixture keeps its snapshot or its notes at this absolute, clean path. */
bool vf_snapshot_index_has(const VfSnapshotIndex *index, const char *file);

/* Every VfFixture of the corpus. */
const GPtrArray *vf_snapshot_index_fixtures(const VfSnapshotIndex *index);

/* Adds a VfStaleEntry for each file that is, or may be, a snapshot that no fixture has any more. */
void vf_find_orphans(VfSuite *suite, const VfConfig *config, GPtrArray *stale_entries);

/* Adds a stale entry for a name in the config's folder. NULL if that fixture is there, or is
 * outside the corpus. */
VfStaleEntry *vf_add_stale_entry_if_gone(VfSuite *suite, const VfConfig *config, const char *name,
                                         GPtrArray *stale_entries);

/* The names of a config's known failures, sorted. */
GPtrArray *vf_known_failures_names(const VfKnownFailures *known, const VfConfig *config);
void vf_known_failures_remove(VfKnownFailures *known, const VfConfig *config, const char *name);

/* expected_files.c */

/* What a side's expected file is to hold for a result of the other side. */
GString *vf_expected_text(const VfConfig *config, VfSide side, const VfResult *result);
