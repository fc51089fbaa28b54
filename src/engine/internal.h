/* What the files of this module share. */
#pragma once

#include "verdictfs/engine.h"

#include <stdatomic.h>

typedef struct Tower Tower;
typedef struct Walker Walker;

/* `lock` guards the two tables. */
struct VfEngine {
    VfDisk *disk;
    VfSuite *suite;
    VfCache *cache;
    VfRunner *runner;
    Tower *tower;
    Walker *walker;
    int jobs;
    int max_extra_jobs; /* for a mount's readers, when slow runs hold all the others */
    bool live;
    _Atomic gint64 cache_read_at;
    _Atomic bool cancelled;
    _Atomic gint64 runs;
    GMutex lock;
    GHashTable *input_sets; /* hash of a folder and an id → InputSet */
    GHashTable *ran;        /* hash of a fixture's side → hash of the entry that a run gave it */
};

/* As vf_job_plan, with a key that passes over the results that were discarded. */
VfJob vf_plan_job(VfEngine *engine, const VfFixture *fixture, VfSide side, const VfSource *source);

/* Finds the cached entry whose inputs are all as they were. */
bool vf_find_entry(VfEngine *engine, const VfJob *job, VfEntry *entry);
void vf_input_set_free(void *set);

/* The key under which a result of this job is kept. */
VfHash vf_storage_key(const VfJob *job, VfCachePolicy policy);

/* Notes which entry answers for a fixture's side now. Returns whether a run of ours gave it. */
bool vf_note_current(VfEngine *engine, const VfJob *job, const VfEntry *entry, bool just_ran);

/* What has changed since the side's last stored result. */
char *vf_find_cause(VfEngine *engine, const VfJob *job);

/* A side's snapshot, as a result. Its key covers the notes. */
VfResult *vf_read_snapshot(const VfFixture *fixture, VfSide side, VfEntry *entry);

static inline bool vf_reads_snapshot(const VfVerdict *verdict, VfSide side)
{
    return verdict->fixture->config->sides[side].snapshot &&
           !(verdict->sides & VF_IGNORE_SNAPSHOTS);
}

/* One run, for all who wait for it. */
typedef struct {
    VfResult *result; /* NULL if it turned out to be cached */
    VfEntry entry;
} Landing;

Tower *vf_tower_new(VfEngine *engine);
void vf_tower_free(Tower *tower);

/* Gets the jobs run, or joins runs of them. False if the wait was given up. */
bool vf_tower_run(Tower *tower, const VfJob *const *jobs, int count, const VfWait *wait,
                  Landing *landings);

/* When a run last ended, by the monotonic clock. */
gint64 vf_tower_last_landing(Tower *tower);

Walker *vf_walker_new(void);
void vf_walker_free(Walker *walker);
