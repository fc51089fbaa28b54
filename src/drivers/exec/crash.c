#include "crash.h"

#include <sys/wait.h>

enum {
    /* A shell exits with this plus N when its command dies of signal N. */
    SHELL_SIGNAL_BASE = 128,
    EXIT_STATUS_MASK = 0xff,
};

static const char *reported_kind(VfArena *arena, const VfJson *report)
{
    return vf_json_string(arena, vf_json_get(vf_json_get(report, "end"), "kind"));
}

static bool hides_signal(VfArena *arena, const VfJson *report, int number, int record_version)
{
    /* Without this key, the record's `trap` names the signal. */
    const VfJson *trap = vf_json_get(report, "trap");
    if (!trap)
        return false;

    g_autofree char *name = vf_signal_name(number);
    if (g_strcmp0(vf_json_string(arena, vf_json_get(trap, "code")), name) == 0)
        return false;

    const char *kind = reported_kind(arena, report);
    if (!kind)
        return trap->type != VF_JSON_OBJECT || record_version >= 2;
    if (vf_is_one_of(kind, "success exit"))
        return true;

    /* abort() is a usual way to stop after reporting a failure. Record 1 also takes any signal for
     * the cause of a reported trap. */
    if (number == SIGABRT)
        return false;
    return record_version >= 2 || g_str_equal(kind, "error");
}

static bool hides_status(VfArena *arena, const VfJson *report, int status, int record_version)
{
    const VfJson *reported = vf_json_get(vf_json_get(report, "end"), "status");
    if (!reported || status == 0 || (vf_json_int(reported, 0) & EXIT_STATUS_MASK) == status)
        return false;

    const char *kind = reported_kind(arena, report);
    if (g_str_equal(kind, "success"))
        return true;

    int number = status - SHELL_SIGNAL_BASE;
    if (number <= 0 || number > SIGSYS)
        return false;
    return g_str_equal(kind, "exit") || (record_version >= 2 && number != SIGABRT);
}

GString *vf_crash_layer(VfArena *arena, const VfJson *report, int wait_status, int record_version)
{
    if (WIFSIGNALED(wait_status)) {
        if (!hides_signal(arena, report, WTERMSIG(wait_status), record_version))
            return NULL;

        g_autofree char *name = vf_signal_name(WTERMSIG(wait_status));
        return g_string_new(
            vf_arena_printf(arena, "{\"end\": {\"crash\": {\"signal\": \"%s\"}}}", name));
    }

    int status = WEXITSTATUS(wait_status);
    if (!hides_status(arena, report, status, record_version))
        return NULL;
    return g_string_new(vf_arena_printf(arena, "{\"end\": {\"crash\": {\"status\": %d}}}", status));
}
