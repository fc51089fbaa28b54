/* What all runs of this process write, and when, so that one can tell that it has raced with
 * another. Safe to use from many threads.
 *
 * A key is a link-free absolute path; a folder's path and a slash, for the names in it; or the
 * address of a socket that has no path. */
#pragma once

#include "verdictfs/trace.h"

typedef enum {
    WRITE_CERTAIN,  /* such as truncating a file, or making a name */
    WRITE_POSSIBLE, /* such as opening a database for reading and writing, or touching a file */
    WRITE_KIND_COUNT,
} WriteKind;

typedef struct WriteLog WriteLog;
WriteLog *vf_write_log_new(void);
void vf_write_log_free(WriteLog *log);

VfWriteTime vf_write_log_now(WriteLog *log);
bool vf_write_log_written_since(WriteLog *log, const char *key, VfWriteTime since);

/* One run's part in the log. Its writes count as going on until it ends. */
typedef struct LoggedRun LoggedRun;
LoggedRun *vf_logged_run_begin(WriteLog *log);
void vf_logged_run_end(LoggedRun *run);

void vf_logged_run_add(LoggedRun *run, const char *key, WriteKind kind);
bool vf_logged_run_wrote(const LoggedRun *run, const char *key);

/* Whether another run that overlaps this one in time has written to the key. */
bool vf_logged_run_overlaps(const LoggedRun *run, const char *key, WriteKind kind);

void vf_logged_run_mark_raced(LoggedRun *run, const char *key);
bool vf_logged_run_wrote_raced_key(const LoggedRun *run);
