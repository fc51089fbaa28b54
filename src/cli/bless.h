/* The parts of `bless`. */
#pragma once

#include "cli.h"

/* What all the fixtures of one `bless` share. */
typedef struct {
    const Options *options;
    Session *session;
    const VfSnapshotIndex *snapshot_index;
    VfCaseEdits *case_edits;
    VfWait wait;
    GMutex known_lock; /* guards `known` */
    VfKnownFailures *known;
    bool has_review_ended; /* a review has only one thread */
} Blessing;

typedef struct {
    bool has_changed;  /* its snapshots or its known failure */
    bool is_refused;   /* something could not be blessed */
    bool is_evaluated; /* it was not skipped, unless the config excludes it */
    GString *report;   /* lines for people; the caller frees it */
} BlessResult;

/* Writes the fixture's snapshots, and records how it fails. Safe for many threads. Takes the
 * verdict over, and fills in a zeroed result. False if the wait was given up. */
bool vf_bless_fixture(Blessing *blessing, VfVerdict *verdict, BlessResult *result);

/* Prints the text of a change, empties it, and asks. Once the user has quit or the input has ended,
 * it prints nothing and returns false. */
bool vf_review_accepts(Blessing *blessing, GString *change);

/* bless_files.c, bless_expected.c */

typedef enum {
    STEP_UNCHANGED,
    STEP_BLESSED,
    STEP_REFUSED
} StepResult;

/* Whether `bless` keeps a snapshot or an expected file for this side. */
bool vf_bless_writes_file(const VfFixture *fixture, VfSide side);

/* Refused if either side's is, and else blessed if either is. */
StepResult vf_bless_files(Blessing *blessing, VfVerdict *verdict, GString *report);
StepResult vf_bless_expected_file(Blessing *blessing, const VfVerdict *verdict, VfSide side,
                                  GString *report);

/* What a side's file is to hold. */
typedef struct {
    VfSide side;
    VfResult *old;
    const VfVerdict *fresh;     /* of the side whose output it gets */
    const VfResult *unfiltered; /* that output, as it is stored */
} FileChange;

/* Writes the file, unless the output is flaky or a review says no. */
StepResult vf_bless_change(Blessing *blessing, const FileChange *change, GString *report);

/* With its text. `flags` are VF_IGNORE_SNAPSHOTS and VF_UNFILTERED, or none. */
bool vf_bless_evaluate_side(const Blessing *blessing, const VfFixture *fixture, VfSide side,
                            unsigned flags, VfVerdict *verdict);

StepResult vf_bless_refuse(GString *report, const VfFixture *fixture, const char *word,
                           const char *why);
void vf_bless_append_diff(GString *report, const Blessing *blessing, VfVerdict *verdict);
