/* Our end of a reaper: runs commands through it, and answers their stopped calls. */
#pragma once

#include "reaper.h"

#include <linux/seccomp.h>

typedef struct Launcher Launcher;

/* Sees each stopped call before it goes on, on a thread of the launcher's. */
typedef void NotificationHandler(const struct seccomp_notif *notification, void *data);

/* What a launcher saw of a run. */
typedef struct {
    ReaperReply reply;
    guint64 lost_notifications; /* a signal took their callers out of a stopped call */
} LaunchReport;

/* NULL, with errno, if the reaper can't start. */
Launcher *vf_launcher_new(bool observe);
void vf_launcher_free(Launcher *launcher);

/* False if it was not asked to observe, or the system refused. */
bool vf_launcher_observes(const Launcher *launcher);

/* False if the reaper has died, or something of an earlier run is still alive. */
bool vf_launcher_is_reusable(const Launcher *launcher);

/* As vf_process_run. The handler is not called after this has returned. */
VfOutput *vf_launcher_run(Launcher *launcher, const VfCommand *command,
                          NotificationHandler *handler, void *data, LaunchReport *report,
                          GError **error);
