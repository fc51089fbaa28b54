/* Finds out whether a signal ended any process of a run. Only a parent is told that, so we note who
 * calls exit: a process that is gone without having done so was killed. */
#include "internal.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* None is zero, which a hash table returns for an unknown key. */
typedef enum {
    PROCESS_RUNNING = 1,
    PROCESS_ENDED,
    EXTRA_THREAD,
} ThreadState;

static ThreadState state_of(const VfTrace *trace, pid_t thread)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(trace->threads, GINT_TO_POINTER(thread)));
}

static void set_state(VfTrace *trace, pid_t thread, ThreadState state)
{
    g_hash_table_insert(trace->threads, GINT_TO_POINTER(thread), GINT_TO_POINTER(state));
}

static bool is_main_thread(pid_t thread)
{
    return tgkill(thread, thread, 0) == 0 || errno == EPERM;
}

static pid_t process_of(pid_t thread)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", thread);
    pid_t process = (pid_t)vf_read_labelled_number(path, "\nTgid:", /*base=*/10);
    return process != 0 ? process : thread;
}

void vf_record_caller(VfTrace *trace)
{
    if (state_of(trace, trace->caller))
        return;
    set_state(trace, trace->caller, is_main_thread(trace->caller) ? PROCESS_RUNNING : EXTRA_THREAD);
}

void vf_record_exit(VfTrace *trace, pid_t thread, bool is_whole_process)
{
    if (state_of(trace, thread) != EXTRA_THREAD)
        set_state(trace, thread, PROCESS_ENDED);
    else if (is_whole_process)
        set_state(trace, process_of(thread), PROCESS_ENDED);
    else
        g_hash_table_remove(trace->threads, GINT_TO_POINTER(thread));
}

/* That a run kills a process of its own is part of what it does. */
void vf_record_kill(VfTrace *trace, pid_t victim)
{
    vf_record_exit(trace, victim, /*is_whole_process=*/true);
    trace->own_kills++;
}

guint vf_count_vanished_processes(VfTrace *trace, const ReaperReply *reply)
{
    for (int i = 0; i < reply->leftover_count; i++)
        set_state(trace, reply->leftovers[i], PROCESS_ENDED);

    guint count = 0;
    GHashTableIter each;
    void *state;
    g_hash_table_iter_init(&each, trace->threads);
    while (g_hash_table_iter_next(&each, NULL, &state))
        if (GPOINTER_TO_INT(state) == PROCESS_RUNNING)
            count++;
    return count;
}
