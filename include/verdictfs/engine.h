/* What to run, and when. The mount and the commands are views of this. Safe for many threads. */
#pragma once

#include "verdictfs/cache.h"
#include "verdictfs/compare.h"

typedef struct {
    const char *corpus;
    VfOverrides overrides;
    const char *cache;              /* NULL: the config's, or the user's */
    const char *const *read_caches; /* may be NULL */
    int jobs;  /* a hard limit; 0: one for each core, and up to twice that on a mount */
    bool live; /* for a process that outlives edits */
} VfEngineOptions;

typedef struct VfEngine VfEngine;

/* Fails if the corpus can't be read, or its own config is wrong. */
VfEngine *vf_engine_open(const VfEngineOptions *options, GError **error);
void vf_engine_close(VfEngine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfEngine, vf_engine_close)

/* The cache folder for a config (may be NULL), where no option names one. */
char *vf_default_cache(const VfConfig *config);

VfSuite *vf_engine_suite(const VfEngine *engine);
VfDisk *vf_engine_disk(const VfEngine *engine);
VfCache *vf_engine_cache(const VfEngine *engine);
VfRunner *vf_engine_runner(const VfEngine *engine);

/* After this, a live engine's answers reflect each write that had returned before it. */
void vf_engine_refresh(VfEngine *engine);

/* Ends every run and every wait, now and from now on. May be called from a signal handler. */
void vf_engine_cancel(VfEngine *engine);

typedef enum {
    VF_CACHED_ONLY, /* run nothing, and wait for nothing */
    VF_READAHEAD,   /* nobody has asked yet */
    VF_BATCH,       /* one of many that someone waits for */
    VF_URGENT,      /* someone waits for just this */
    VF_PRIORITY_COUNT,
} VfPriority;

/* How a caller waits for runs. */
typedef struct {
    VfPriority priority;
    bool (*gave_up)(void *data); /* may be NULL; asked now and then, from any thread */
    void *data;
} VfWait;

/* How much of a result is loaded. */
typedef enum {
    VF_STATUS_ONLY, /* nothing but its entry */
    VF_WITH_TEXT,
    VF_WITH_INPUTS, /* and its text */
} VfDetail;

/* Which sides are asked for: a bit for each. */
enum {
    VF_ONLY_ORACLE = 1 << VF_ORACLE,
    VF_ONLY_SUBJECT = 1 << VF_SUBJECT,
    VF_BOTH_SIDES = VF_ONLY_ORACLE | VF_ONLY_SUBJECT,
    VF_IGNORE_SNAPSHOTS = 1 << VF_SIDE_COUNT, /* run a side's command though it has a file */
    VF_UNFILTERED = VF_IGNORE_SNAPSHOTS << 1, /* leave out a side's `filter` */
};

/* One side's part of a verdict. */
typedef struct {
    VfEntry entry;
    VfResult *result; /* may be NULL for VF_STATUS_ONLY */
    VfDetail detail;
    VfOrigin origin;
    bool ran;         /* this process ran it to get to this state */
    bool partial;     /* it has a placeholder, by its notes or by the side's `placeholder_text` */
    bool is_filtered; /* the entry and the result are what the side's `filter` has made */
} VfAnswer;

typedef struct {
    VfFixture *fixture;
    unsigned sides;
    VfStatus status; /* if both sides were asked for */
    VfAnswer answers[VF_SIDE_COUNT];
    VfReservation room; /* for comparing the loaded texts */
} VfVerdict;

/* Fills in a zeroed verdict for the fixture as it is now, running the sides that no record fits. A
 * side that fails is an answer too: false means only that the wait was given up. */
bool vf_engine_evaluate(VfEngine *engine, const VfFixture *fixture, unsigned sides,
                        const VfWait *wait, VfVerdict *verdict);

/* Loads more detail. If a record turns out to be damaged, evaluates again, and the verdict may
 * change. So it does, to an error, if VF_WITH_TEXT loads texts that there is no room to compare. */
bool vf_engine_load(VfEngine *engine, VfVerdict *verdict, VfDetail detail, const VfWait *wait);

/* Makes both sides of the fixture run again when next asked for, here and in any other process. */
void vf_engine_discard_results(VfEngine *engine, const VfFixture *fixture);

/* Stores the verdict's time-outs, which otherwise only this process remembers. For a failure that
 * is known: any other time-out may say more about the machine than about the fixture. */
void vf_engine_store_time_outs(VfEngine *engine, const VfVerdict *verdict);

/* Runs a side and its filter on this thread, whatever is cached, and keeps nothing. */
VfResult *vf_engine_run_uncached(VfEngine *engine, const VfFixture *fixture, VfSide side);

/* Fills in a zeroed verdict from two such results. */
void vf_verdict_of_results(const VfFixture *fixture, VfResult *const results[VF_SIDE_COUNT],
                           VfVerdict *verdict);

/* Whether a second run gives something else than the verdict's answer did. */
bool vf_engine_is_flaky(VfEngine *engine, const VfVerdict *verdict, VfSide side);

/* Lets go of what can be loaded again. */
void vf_verdict_unload(VfVerdict *verdict);

void vf_verdict_clear(VfVerdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VfVerdict, vf_verdict_clear)

/* Within one process, verdicts with the same version read the same. */
VfHash vf_verdict_version(const VfVerdict *verdict);

/* Evaluates the fixtures on all cores, and visits each, from any thread and in any order. Stops,
 * and returns false, when the wait is given up or a visit returns false. */
typedef bool VfVisit(guint index, VfVerdict *verdict, void *data);
bool vf_engine_for_each_verdict(VfEngine *engine, const GPtrArray *fixtures, const VfWait *wait,
                                VfVisit *visit, void *data);

/* Tell read-ahead that a reader of the mount has listed a folder, or must wait for a fixture. */
void vf_engine_note_listing(VfEngine *engine, const VfCorpusNode *folder);
void vf_engine_note_miss(VfEngine *engine, const VfFixture *fixture, unsigned sides);

/* Whether some run has written files and could not be stored. Each evaluation of its fixture then
 * changes the disk again. */
bool vf_engine_has_unstored_writer(const VfEngine *engine);

/* How many times this engine has run a side. */
gint64 vf_engine_runs(const VfEngine *engine);
