/* inotify, reduced to one question: may anything that we care about have changed? The caller locks.
 */
#pragma once

#include "verdictfs/disk.h"

typedef struct Watcher Watcher;

/* NULL where inotify can't be had. */
Watcher *vf_watcher_new(void);
void vf_watcher_free(Watcher *watcher);

/* Guards the answer to `query`, and each folder and link on the way. False if some change could go
 * unnoticed. After a change, everything must be added again. */
bool vf_watcher_add(Watcher *watcher, VfQuery query, const char *path);

/* Empties the queue. The kernel queues an event before the write that caused it returns. */
bool vf_watcher_saw_change(Watcher *watcher);
