/* The parts of `bless`. */
#pragma once

#include "cli.h"

/* What all the fixtures of one `bless` share. */
typedef struct {
    const Options *options;
    Session *session;
    const VfSnapshotIndex *snapshot_index;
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
