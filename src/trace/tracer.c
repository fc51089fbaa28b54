/* What all traces share. */
#include "internal.h"

#include <stdlib.h>
#include <unistd.h>

/* Neither is zero, which g_once takes for "not known yet". */
typedef enum {
    CAN_OBSERVE = 1,
    CANNOT_OBSERVE,
} Ability;

VfTracer *vf_tracer_new(VfDisk *disk, const VfFolders *folders)
{
    VfTracer *tracer = g_new0(VfTracer, 1);
    tracer->disk = disk;
    tracer->folders = folders;
    tracer->syscalls = vf_syscall_table_new();
    tracer->write_log = vf_write_log_new();
    tracer->idle_observers = g_ptr_array_new_with_free_func((GDestroyNotify)vf_launcher_free);
    tracer->idle_plain_launchers = g_ptr_array_new_with_free_func((GDestroyNotify)vf_launcher_free);
    tracer->mentions = g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, g_free, NULL);
    tracer->interpreters = g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, g_free, g_free);
    tracer->libraries = g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, g_free, g_free);
    return tracer;
}

void vf_tracer_free(VfTracer *tracer)
{
    g_ptr_array_unref(tracer->idle_observers);
    g_ptr_array_unref(tracer->idle_plain_launchers);
    g_hash_table_unref(tracer->mentions);
    g_hash_table_unref(tracer->interpreters);
    g_hash_table_unref(tracer->libraries);
    vf_write_log_free(tracer->write_log);
    vf_syscall_table_free(tracer->syscalls);
    g_free(tracer);
}

VfWriteTime vf_tracer_now(VfTracer *tracer)
{
    return vf_write_log_now(tracer->write_log);
}

static GPtrArray *idle_launchers(const VfTracer *tracer, bool observe)
{
    return observe ? tracer->idle_observers : tracer->idle_plain_launchers;
}

Launcher *vf_tracer_take_launcher(VfTracer *tracer, bool observe)
{
    Launcher *launcher = NULL;
    g_mutex_lock(&tracer->lock);
    GPtrArray *idle = idle_launchers(tracer, observe);
    if (idle->len > 0)
        launcher = g_ptr_array_steal_index(idle, idle->len - 1);
    g_mutex_unlock(&tracer->lock);

    return launcher ? launcher : vf_launcher_new(observe);
}

void vf_tracer_return_launcher(VfTracer *tracer, Launcher *launcher)
{
    if (!vf_launcher_is_reusable(launcher)) {
        vf_launcher_free(launcher);
        return;
    }

    VF_LOCK_TO_END_OF_BLOCK(&tracer->lock);
    g_ptr_array_add(idle_launchers(tracer, vf_launcher_observes(launcher)), launcher);
}

/* With the /proc of another PID namespace, a caller's pid names some other process there. */
static bool is_proc_ours(void)
{
    g_autofree char *self = g_file_read_link("/proc/self", NULL);
    return self && strtol(self, NULL, 10) == getpid();
}

static bool try_observing(VfTracer *tracer)
{
    if (g_strcmp0(g_getenv("VERDICTFS_OBSERVE"), "0") == 0 || !is_proc_ours())
        return false;

    g_autoptr(VfTrace) trace = vf_trace_new(tracer, "/", "/dev/null");
    VfCommand command = {.argv = (const char *[]){"sh", "-c", ":", NULL}, .program = "/bin/sh"};
    g_autoptr(VfOutput) output = vf_trace_run(trace, &command, /*observe=*/true, NULL);
    return output && !trace->report.unobserved;
}

bool vf_tracer_works(VfTracer *tracer)
{
    if (g_once_init_enter(&tracer->ability)) {
        Ability ability = try_observing(tracer) ? CAN_OBSERVE : CANNOT_OBSERVE;
        g_once_init_leave(&tracer->ability, ability);
    }
    return tracer->ability == CAN_OBSERVE;
}
