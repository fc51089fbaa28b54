/* Verdicts as text: the files of the mount, and what the commands print. */
#pragma once

#include "verdictfs/engine.h"

/* These need a verdict of both sides that is loaded VF_WITH_TEXT, unless it is `agree`. */
void vf_report_diff(GString *out, const VfVerdict *verdict);
/* One line on why it is `error`, `skip` or `partial`; else NULL. */
char *vf_report_reason(const VfVerdict *verdict);

/* Needs a verdict loaded VF_WITH_INPUTS. */
void vf_report_why(GString *out, const VfEngine *engine, const VfVerdict *verdict);

/* The path in the corpus that names a fixture, without its variant. */
char *vf_fixture_name(const VfFixture *fixture);

/* How a fixture fails. */
typedef struct {
    GString *packed;    /* holds all the strings */
    const char *reason; /* as vf_report_reason, or "" */
    const char
        *fingerprint; /* changes when it fails in another way; stored in known-failures files */
    guint count;      /* of differences */
    guint kinds;
    VfDifference differences[]; /* the first of each kind */
} VfFailureSummary;

/* For a failing verdict, which may change as in vf_engine_load. NULL if it no longer fails, or if
 * the wait was given up. */
VfFailureSummary *vf_failure_summary_of(VfEngine *engine, VfVerdict *verdict, const VfWait *wait);
void vf_failure_summary_free(VfFailureSummary *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfFailureSummary, vf_failure_summary_free)

/* Every VfDifference of a loaded verdict; an error or a placeholder is one too. */
VfList vf_differences_of(VfArena *arena, const VfVerdict *verdict);
char *vf_difference_text(const VfDifference *difference);

typedef struct {
    VfVerdict verdict;          /* not loaded */
    char *reason;               /* if asked for */
    VfFailureSummary *findings; /* likewise, and if it fails */
    gint64 size;                /* of its entry, if it has findings */
} VfRow;

/* Takes the verdict over. False if the wait was given up. */
bool vf_row_explain(VfRow *row, VfEngine *engine, VfVerdict *verdict, const VfWait *wait);
void vf_row_clear(VfRow *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VfRow, vf_row_clear)

/* How an `agree` tested nothing. */
typedef enum {
    VF_NOT_HOLLOW,
    VF_HOLLOW_UNREAD,
    VF_HOLLOW_BOTH_FAILED,
    VF_HOLLOW_KINDS,
} VfHollow;

VfHollow vf_hollow_kind(const VfVerdict *verdict);
/* One word for scripts, and a few for people; NULL for VF_NOT_HOLLOW. */
const char *vf_hollow_name(VfHollow kind);
const char *vf_hollow_text(VfHollow kind);

/* The verdicts of many fixtures. */
typedef struct {
    const VfListing *listing;
    VfRow *rows; /* one for each of its places */
    guint counts[VF_STATUS_COUNT];
    guint hollow_counts[VF_HOLLOW_KINDS];
    char *hollow_examples[VF_HOLLOW_KINDS]; /* lines on the first of each kind, or NULL */
} VfVerdictTable;

typedef struct {
    VfWait wait;
    bool explain;
    /* Each may be NULL, and one is called at a time. Rows come in order; false stops the tally. */
    bool (*on_row)(VfRow *row, void *data);
    void (*on_progress)(guint done, void *data);
    void *data;
} VfVerdictTableOptions;

/* NULL if the wait was given up. The listing must outlive the tally. */
VfVerdictTable *vf_verdict_table_new(VfEngine *engine, const VfListing *listing,
                                     const VfVerdictTableOptions *options);
void vf_verdict_table_free(VfVerdictTable *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfVerdictTable, vf_verdict_table_free)

/* The part of the summary that names hollow agreements. */
void vf_report_hollow(GString *out, const VfVerdictTable *tally);

/* The counts are the summary's last line. */
void vf_report_counts(GString *out, const VfVerdictTable *tally);
void vf_report_summary(GString *out, const VfEngine *engine, const VfVerdictTable *tally);

/* These need a tally that explains. */
void vf_report_causes(GString *out, const VfVerdictTable *tally, guint most);
void vf_report_quickfix(GString *out, const VfEngine *engine, const VfVerdictTable *tally);

/* The known failures of each config of a listing, in the format of docs/workflow.md. */
typedef struct VfKnownFailures VfKnownFailures;

typedef enum {
    VF_FINE,     /* doesn't fail, and isn't listed; or is skipped */
    VF_KNOWN,    /* fails as listed */
    VF_UNLISTED, /* fails, and there is no list */
    VF_NEW,
    VF_CHANGED,
    VF_WORSE,
    VF_FIXED,
} VfBaselineStatus;

/* `for_writing` keeps other writers waiting until the ratchet is freed. */
VfKnownFailures *vf_known_failures_open(const VfListing *listing, bool for_writing, GError **error);
void vf_known_failures_free(VfKnownFailures *ratchet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfKnownFailures, vf_known_failures_free)

VfBaselineStatus vf_known_failures_status(const VfKnownFailures *ratchet, const VfRow *row);
/* One word for scripts, and a few for people; NULL for a standing that needs no remark. */
const char *vf_baseline_status_name(VfBaselineStatus standing);
const char *vf_baseline_status_text(VfBaselineStatus standing);

/* Lists the fixture as it fails now, or strikes it off. */
void vf_known_failures_record(VfKnownFailures *ratchet, const VfRow *row);
bool vf_known_failures_save(VfKnownFailures *ratchet, GError **error);

/* The files in which the fixtures of a whole corpus keep their snapshots and notes. Immutable. */
typedef struct VfClaims VfClaims;

VfClaims *vf_claims_take(VfSuite *suite);
void vf_claims_free(VfClaims *claims);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfClaims, vf_claims_free)

/* Fails if the side's snapshot or notes would share a file with another's. */
bool vf_claims_check(const VfClaims *claims, const VfFixture *fixture, VfSide side, GError **error);

bool vf_snapshot_is_up_to_date(const VfResult *snapshot, const VfResult *result);

/* Fails, and changes nothing, if a file is in the way that we can't tell is ours. */
bool vf_write_snapshot(const VfFixture *fixture, VfSide side, const VfResult *result,
                       GError **error);

/* An entry or a snapshot whose fixture or variant is gone. */
typedef struct {
    const VfConfig *config;
    char *fixture;           /* its path in the corpus */
    char *name;              /* in the list, or NULL */
    char *snapshot;          /* absolute, or NULL */
    char *notes;             /* likewise */
    const char *doubt;       /* NULL, or why the snapshot may be the user's own file */
    const char *notes_doubt; /* likewise */
} VfStaleEntry;

GPtrArray *vf_find_leftovers(VfEngine *engine, const VfKnownFailures *ratchet,
                             const VfListing *listing);

/* For one that is not in doubt. Notes that are in doubt stay. */
bool vf_remove_leftover(VfKnownFailures *ratchet, const VfStaleEntry *leftover, GError **error);

/* All that a check found. */
typedef struct {
    VfEngine *engine;
    const VfVerdictTable *tally;
    const VfKnownFailures *ratchet;
    const GPtrArray *leftovers;
    const bool *is_flaky; /* for each row */
    bool skips_fail;
    bool hollow_fails;
} VfCheckReport;

/* Whether a row makes the check fail. */
bool vf_check_report_fails(const VfCheckReport *checkup, guint row);

/* Each loads the verdicts that it shows. */
void vf_report_junit(GString *out, const VfCheckReport *checkup);
void vf_report_html(GString *out, const VfCheckReport *checkup);

/* Writers of the mount's files; src/fs/files.c says what each needs loaded. */
void vf_write_side_json(GString *out, const VfEngine *engine, const VfVerdict *verdict);
void vf_write_diff_json(GString *out, const VfEngine *engine, const VfVerdict *verdict);
void vf_write_quickfix(GString *out, const VfEngine *engine, const VfVerdict *verdict);
void vf_write_summary_json(GString *out, const VfEngine *engine, const VfVerdictTable *tally);
void vf_write_failing(GString *out, const VfEngine *engine, const VfVerdictTable *tally);
