/* What a corpus expects: its known failures and its snapshots, and whether a check passes. */
#pragma once

#include "verdictfs/engine/causes.h"

/* The known failures of each config of a listing, in the format of docs/workflow.md. */
typedef struct VfKnownFailures VfKnownFailures;

/* `for_writing` keeps other writers waiting until the known failures are freed. */
VfKnownFailures *vf_known_failures_open(const VfListing *listing, bool for_writing, GError **error);
void vf_known_failures_free(VfKnownFailures *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfKnownFailures, vf_known_failures_free)

/* How a fixture's verdict compares with its entry in the known failures. */
typedef enum {
    VF_BASELINE_OK,      /* it doesn't fail and has no entry, or it is skipped */
    VF_BASELINE_KNOWN,   /* it fails as its entry says */
    VF_BASELINE_NO_LIST, /* it fails, and its config has no file of known failures */
    VF_BASELINE_NEW,     /* it fails, and has no entry */
    VF_BASELINE_CHANGED, /* it fails in another way */
    VF_BASELINE_WORSE,   /* likewise, with a worse status or more differences */
    VF_BASELINE_FIXED,   /* it agrees, but still has an entry */
} VfBaselineStatus;

/* The row must be explained. */
VfBaselineStatus vf_known_failures_status(const VfKnownFailures *known, const VfRow *row);

/* As vf_find_causes, with the causes that are new or have grown marked, and first. */
GPtrArray *vf_known_failures_causes(const VfKnownFailures *known, const VfVerdictTable *table);
/* The same, with the known failures as they are on disk. If they can't be read, none is marked. */
GPtrArray *vf_find_marked_causes(const VfVerdictTable *table);

/* Whether a check accepts it. */
bool vf_baseline_status_passes(VfBaselineStatus status);
/* Whether there is a file of known failures, and it no longer tells the truth. */
bool vf_baseline_status_is_outdated(VfBaselineStatus status);
bool vf_baseline_status_is_regression(VfBaselineStatus status);

/* Gives the fixture an entry for how it fails now, with the start of `comment` for people. If it
 * doesn't fail, removes its entry. */
void vf_known_failures_record(VfKnownFailures *known, const VfRow *row, const char *comment);
bool vf_known_failures_save(VfKnownFailures *known, GError **error);

/* Which fixture of a whole corpus keeps its snapshot or its notes in which file. Immutable. */
typedef struct VfSnapshotIndex VfSnapshotIndex;

VfSnapshotIndex *vf_snapshot_index_new(VfSuite *suite);
void vf_snapshot_index_free(VfSnapshotIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfSnapshotIndex, vf_snapshot_index_free)

/* Fails if the side's snapshot or notes would share a file with another's. */
bool vf_snapshot_index_check(const VfSnapshotIndex *index, const VfFixture *fixture, VfSide side,
                             GError **error);

bool vf_snapshot_is_up_to_date(const VfResult *snapshot, const VfResult *result);

/* Fails, and changes nothing, if a file is in the way that we can't tell is ours. */
bool vf_write_snapshot(const VfFixture *fixture, VfSide side, const VfResult *result,
                       GError **error);

/* Each other VfFixture that has the same expected file, as a fixture's variants often do. */
GPtrArray *vf_snapshot_index_sharers(const VfSnapshotIndex *index, const VfFixture *fixture,
                                     VfSide side);

/* Whether an expected file can stand for this unfiltered result of the side `source`. If not, the
 * error says what the side did: "exited with status 1". */
bool vf_check_expected_output(const VfConfig *config, VfSide source, const VfResult *result,
                              GError **error);

/* Writes such a result. A file that is there keeps its BOM and its line endings. */
bool vf_write_expected_file(const VfFixture *fixture, VfSide side, const VfResult *result,
                            GError **error);

typedef enum {
    VF_STALE_KNOWN_FAILURE,
    VF_STALE_SNAPSHOT, /* an orphan */
} VfStaleKind;

/* A known failure or a snapshot whose fixture or variant is gone. */
typedef struct {
    VfStaleKind kind;
    const VfConfig *config;
    char *fixture; /* its path in the corpus */

    char *name; /* of a known failure, in its file */

    char *snapshot;          /* absolute */
    char *notes;             /* absolute, or NULL if the snapshot has none */
    const char *doubt;       /* NULL, or why the snapshot may be the user's own file */
    const char *notes_doubt; /* likewise for the notes */
} VfStaleEntry;

/* Each VfStaleEntry of the listing's configs, sorted by fixture. */
GPtrArray *vf_find_stale_entries(VfEngine *engine, const VfKnownFailures *known,
                                 const VfListing *listing);

/* For one that is not in doubt. Notes that are in doubt stay. */
bool vf_remove_stale_entry(VfKnownFailures *known, const VfStaleEntry *stale, GError **error);

/* All that a check found. */
typedef struct {
    VfEngine *engine;
    const VfVerdictTable *table; /* explained */
    const VfKnownFailures *known;
    const GPtrArray *stale_entries;
    const bool *is_flaky;     /* for each row */
    const GPtrArray *not_run; /* the paths of the fixtures that an early stop left without a row */
    bool skips_fail;
    bool hollow_fails;
} VfCheckReport;

/* Whether the row at this index makes the check fail. */
bool vf_check_report_fails(const VfCheckReport *report, guint index);

/* How many rows and stale entries make the check fail. */
guint vf_check_report_count_failures(const VfCheckReport *report);

/* New expected outputs for cases, until they are saved. May be used from many threads. */
typedef struct VfCaseEdits VfCaseEdits;

VfCaseEdits *vf_case_edits_new(void);
void vf_case_edits_free(VfCaseEdits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfCaseEdits, vf_case_edits_free)

/* As vf_write_expected_file, for a side with a vf_expected_part. Fails if the file would split into
 * other cases with that output. */
bool vf_case_edits_add(VfCaseEdits *edits, const VfFixture *fixture, VfSide side,
                       const VfResult *result, GError **error);

/* The fixture as it will be once the edits are saved. */
VfFixture *vf_case_edits_preview(VfCaseEdits *edits, const VfFixture *fixture);

/* Replaces each file in one step. One that has changed since it was split is left as it is. */
bool vf_case_edits_save(VfCaseEdits *edits, GError **error);
