/* The driver protocol, from our side: what the way that a command ended means. */
#include "runner.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

/* The exit statuses that shells use. */
enum {
    SHELL_CANNOT_EXECUTE = 126,
    SHELL_NOT_FOUND = 127,
    SHELL_SIGNAL_BASE = 128,
};

/* A program's own faults raise none of these. */
static const int OUTSIDE_SIGNALS[] = {SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ};

/* A side that prints the message of one of these has most likely met it. */
static const int SHORTAGES[] = {ENOSPC, EDQUOT, ENOMEM, EMFILE, ENFILE, EAGAIN, ETXTBSY};

static bool was_killed_from_outside(const VfOutput *output)
{
    /* A shell reports its child's signal as an exit status. */
    int signal = output->code;
    if (output->ending == VF_EXITED)
        signal -= SHELL_SIGNAL_BASE;

    for (size_t i = 0; i < G_N_ELEMENTS(OUTSIDE_SIGNALS); i++)
        if (signal == OUTSIDE_SIGNALS[i])
            return true;
    return false;
}

/* How a shell, env or the loader says that the real command never started. */
static bool never_started(const VfOutput *output)
{
    if (output->ending != VF_EXITED)
        return false;
    if (output->code != SHELL_CANNOT_EXECUTE && output->code != SHELL_NOT_FOUND)
        return false;
    return output->out->len == 0 && output->err->len > 0;
}

static const char *find_shortage(const GString *printed)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SHORTAGES); i++) {
        /* Some runtimes print the first letter in lower case. */
        const char *message = g_strerror(SHORTAGES[i]);
        if (memmem(printed->str, printed->len, message + 1, strlen(message + 1)))
            return message;
    }
    return NULL;
}

static void check_circumstances(VfResult *result, const VfOutput *output, bool is_text)
{
    if (result->outcome == VF_SKIPPED || never_started(output))
        result->cache_policy = VF_TRANSIENT;
    if (output->ending == VF_CANCELLED || output->ending == VF_OUT_OF_MEMORY)
        result->cache_policy = VF_TRANSIENT;
    if (was_killed_from_outside(output))
        vf_result_mark_transient(result, "It seems to have been killed from outside.");

    /* A JSON side's value may quote the fixture, and with it any message. */
    const char *shortage = find_shortage(output->err);
    if (!shortage && (is_text || result->outcome == VF_FAILED))
        shortage = find_shortage(output->out);
    if (shortage)
        vf_result_mark_transient(result, "It printed '%s', which may not last.", shortage);
}

static char *skip_reason(const GString *errors)
{
    g_autofree char *reason = g_strstrip(g_strdup(errors->str));
    return g_strdup(*reason ? reason : "it gave no reason");
}

/* The scratch folder's name differs in every run, so stderr has "{tmp}" in its place. */
static void append_without_scratch(GString *errors, const GString *printed, const char *scratch)
{
    const char *rest = printed->str;
    const char *end = printed->str + printed->len;
    for (;;) {
        const char *found = memmem(rest, end - rest, scratch, strlen(scratch));
        if (!found)
            break;
        g_string_append_len(errors, rest, found - rest);
        g_string_append(errors, VF_VAR_TMP);
        rest = found + strlen(scratch);
    }
    g_string_append_len(errors, rest, end - rest);
}

static VfFailure failure_of(const VfOutput *output)
{
    static const VfFailureKind KINDS[] = {
        [VF_EXITED] = VF_FAILURE_EXITED,
        [VF_SIGNALLED] = VF_FAILURE_SIGNALLED,
        [VF_TIMED_OUT] = VF_FAILURE_TIMED_OUT,
        [VF_FLOODED] = VF_FAILURE_OUTPUT_TOO_LONG,
        [VF_OUT_OF_MEMORY] = VF_FAILURE_OUT_OF_MEMORY,
        [VF_CANCELLED] = VF_FAILURE_CANCELLED,
    };
    return (VfFailure){.kind = KINDS[output->ending], .code = output->code};
}

static void read_exit(VfResult *result, const VfOutput *output, const GString *notes, bool is_text)
{
    if (output->code == VF_EXIT_SKIP) {
        result->outcome = VF_SKIPPED;
        result->reason = skip_reason(result->errors);
    } else if (is_text && !never_started(output)) {
        vf_result_take_text(result, output, notes);
    } else if (output->code == 0) {
        vf_result_take_json(result, output->out, notes);
    } else {
        vf_result_fail(result, failure_of(output), NULL);
    }
}

void vf_read_outcome(VfResult *result, const VfJob *job, VfOutput *output, const GString *notes,
                     const char *scratch)
{
    const VfConfig *config = job->fixture->config;
    bool is_text = job->config->is_text;
    append_without_scratch(result->errors, output->err, scratch);

    if (output->ending == VF_EXITED) {
        read_exit(result, output, notes, is_text);
    } else if (output->ending == VF_TIMED_OUT) {
        char *reason = g_strdup_printf("ran out of time (timeout = %g)", config->timeout);
        vf_result_fail(result, failure_of(output), reason);
        result->cache_policy = VF_CACHEABLE_IN_MEMORY;
    } else {
        vf_result_fail(result, failure_of(output), NULL);
    }

    result->seconds = output->seconds;
    result->failed_silently =
        result->outcome == VF_PRINTED && output->code != 0 && output->out->len == 0;
    check_circumstances(result, output, is_text);
}
