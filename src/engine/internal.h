/* What the files of this module share. */
#pragma once

#include "verdictfs/engine.h"

#include <stdatomic.h>

enum {
    MAX_RUNS_PER_JOB = 8 /* while its inputs keep changing under it */
};

typedef struct Scheduler Scheduler;
typedef struct Readahead Readahead;

/* `lock` guards the tables. */
struct VfEngine {
    VfDisk *disk;
    VfSuite *suite;
    VfCache *cache;
    VfRunner *runner;
    Scheduler *scheduler;
    Readahead *readahead;

    int jobs;
    int max_extra_jobs; /* for a mount's readers, when slow runs hold all the others */
    bool is_live;
    _Atomic bool is_cancelled, has_unstored_writer;
    _Atomic gint64 run_count, cache_refreshed_at;

    GMutex lock;
    GHashTable *checked_inputs;     /* see find.c */
    GHashTable *unstored_time_outs; /* a set of vf_entry_id */
    GHashTable *own_results;        /* see history.c */
};

/* find.c */

GHashTable *vf_checked_inputs_new(void);

/* As vf_job_plan, with a key that passes over the results that were discarded. */
VfJob vf_plan_job(VfEngine *engine, const VfFixture *fixture, VfSide side, const VfSource *source);

/* The key under which a result of this job is kept. */
VfHash vf_storage_key(const VfJob *job, VfCachePolicy policy);

/* Finds the cached entry whose inputs are all as they were. */
bool vf_find_entry(VfEngine *engine, const VfJob *job, VfEntry *entry);

/* Whether each of a result's observed inputs is as it was, or was changed by a run of ours. */
bool vf_changed_only_by_runs(VfEngine *engine, const VfJob *job, const VfResult *result,
                             VfWriteTime since);

/* history.c */

GHashTable *vf_own_results_new(void);

/* Each notes which entry answers for a fixture's side now. The second returns whether a run of this
 * process gave it. */
void vf_note_run(VfEngine *engine, const VfJob *job, const VfEntry *entry);
bool vf_note_cache_hit(VfEngine *engine, const VfJob *job, const VfEntry *entry);

/* What has changed since the side's last stored result, for people. */
char *vf_find_run_reason(VfEngine *engine, const VfJob *job);

/* snapshot.c, expected.c */

/* A side's file, as a result. */
VfResult *vf_read_snapshot(const VfFixture *fixture, VfSide side);
VfResult *vf_read_expected_file(const VfFixture *fixture, VfSide side);

/* answer.c */

/* Each takes the result over. The first also takes NULL, to unload the answer. */
void vf_answer_set_result(VfAnswer *answer, VfResult *result, VfDetail detail);
void vf_answer_without_run(VfAnswer *answer, VfResult *result);

/* Such a result is not in the cache, so it can't be loaded again. */
bool vf_answer_is_transient(const VfAnswer *answer);

/* False if the record is lost. */
bool vf_answer_load(VfEngine *engine, VfAnswer *answer, VfDetail detail);

/* Finds out whether its text holds `pattern`. False if the record is needed, and is lost. */
bool vf_answer_find_text(VfEngine *engine, VfAnswer *answer, const char *pattern, bool *matches);

/* False if the file has changed since the answer was given. */
bool vf_answer_load_snapshot(VfAnswer *answer, const VfFixture *fixture, VfSide side);

/* Within one process, answers that add the same to a version read the same. */
void vf_answer_add_to_version(VfHash *version, const VfAnswer *answer);

/* Each sets `partial`; `pattern` is the side's `partial` key, or NULL. The first needs the answer's
 * text. The second loads it if it must, and returns false if it is lost. */
void vf_answer_check_text_for_placeholder(VfAnswer *answer, const char *pattern);
bool vf_answer_check_for_placeholder(VfEngine *engine, VfAnswer *answer, const char *pattern);

/* verdict.c */

bool vf_verdict_has_side(const VfVerdict *verdict, VfSide side);
bool vf_verdict_reads_snapshot(const VfVerdict *verdict, VfSide side);
void vf_verdict_update_status(VfVerdict *verdict);

/* filter.c */

/* A command of the config, and what it prints for the text of each side. */
typedef struct {
    const VfSideConfig *commands[VF_SIDE_COUNT];
    const char *streams[VF_SIDE_COUNT]; /* NULL, or the member of a text value that it is given */
    VfHash salt;                        /* of its keys; may be zero */
    unsigned sides;  /* those whose text it is given; each must have printed one */
    VfDetail detail; /* of the outputs */
    VfAnswer outputs[VF_SIDE_COUNT];
} Filter;

typedef enum {
    FILTER_ANSWERED,
    FILTER_NEEDS_TEXT, /* it must run: load the verdict, and ask again */
    FILTER_GAVE_UP,
} FilterOutcome;

/* Fills in the outputs, from the cache or by running the command. */
FilterOutcome vf_filter_answer(VfEngine *engine, Filter *filter, const VfVerdict *verdict,
                               const VfWait *wait);
void vf_filter_clear(Filter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, vf_filter_clear)

/* scheduler.c */

typedef struct {
    VfResult *result; /* NULL if there was no run: it turned out to be cached */
    VfEntry entry;
} TaskResult;

Scheduler *vf_scheduler_new(VfEngine *engine);
void vf_scheduler_free(Scheduler *scheduler);

/* Gets up to VF_SIDE_COUNT jobs run, or joins runs of them. False if the wait was given up. */
bool vf_scheduler_run(Scheduler *scheduler, const VfJob *const *jobs, int count, const VfWait *wait,
                      TaskResult *results);

/* When a task last finished, by the monotonic clock. */
gint64 vf_scheduler_last_finish(Scheduler *scheduler);

/* readahead.c */

Readahead *vf_readahead_new(void);
void vf_readahead_free(Readahead *readahead);

/* uncached.c */

/* Notes a time-out that only this process remembers, for vf_engine_store_time_outs. */
void vf_note_time_out(VfEngine *engine, const VfEntry *entry);
