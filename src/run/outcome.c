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

/* A shell exits with 128 + N when signal N ends its command. This makes that the run's ending,
 * unless we saw that a process merely exited with such a status. */
static void read_signal_from_status(const EndedRun *run)
{
    VfOutput *output = run->output;
    int signal = output->code - SHELL_SIGNAL_BASE;
    if (output->ending != VF_EXITED || run->all_exited || signal <= 0 || signal >= NSIG)
        return;

    output->ending = VF_SIGNALLED;
    output->code = signal;
}

static void fail_for_long_stderr(VfResult *result)
{
    char *reason = g_strdup_printf("printed more than the limit of %d MiB on its captured stderr",
                                   VF_CAPTURED_STDERR_LIMIT >> 20);
    vf_result_fail(result, (VfFailure){.kind = VF_FAILURE_NOT_CAPTURED}, reason);
}

static void read_text(VfResult *result, unsigned capture, const EndedRun *run)
{
    /* Its middle has been left out, and may differ. */
    VfOutput *output = run->output;
    bool captures_stderr = capture & VF_CAPTURE_STDERR;
    if (captures_stderr && output->err->len > VF_CAPTURED_STDERR_LIMIT) {
        fail_for_long_stderr(result);
        return;
    }

    TextRun text = {
        .status = output->code,
        .out = output->out,
        .err = output->err,
        .scratch = {.path = run->scratch, .spelling = "$TMP"},
    };
    if (output->ending == VF_SIGNALLED) {
        text.signal = output->code;
        text.status = SHELL_SIGNAL_BASE + output->code;
    }
    vf_hide_scratch_path(output->out, text.scratch);
    vf_hide_scratch_path(output->err, text.scratch);
    vf_result_take_text(result, capture, &text, run->notes);

    bool is_silent = output->out->len == 0 && (!captures_stderr || output->err->len == 0);
    bool has_failed = output->ending == VF_EXITED && output->code != 0;
    result->failed_silently = result->outcome == VF_PRINTED && has_failed && is_silent;
}

static void read_exit(VfResult *result, const VfJob *job, const EndedRun *run)
{
    const VfOutput *output = run->output;
    char *skip_reason =
        vf_skip_reason(&job->config->skip, output->code, output->out, result->errors);
    if (skip_reason) {
        result->outcome = VF_SKIPPED;
        result->reason = skip_reason;
    } else if (job->config->is_text && !never_started(output)) {
        read_text(result, vf_capture_of(job->fixture, job->config), run);
    } else if (output->code == 0) {
        vf_result_take_json(result, output->out, run->notes);
    } else {
        vf_result_fail(result, failure_of(output), NULL);
    }
}

void vf_read_outcome(VfResult *result, const VfJob *job, const EndedRun *run)
{
    const VfOutput *output = run->output;
    g_string_append_len(result->errors, output->err->str, (gssize)output->err->len);
    vf_hide_scratch_path(result->errors, (VfScratch){.path = run->scratch, .spelling = VF_VAR_TMP});

    unsigned capture = vf_capture_of(job->fixture, job->config);
    bool captures_signal = capture & VF_CAPTURE_SIGNAL;
    if (captures_signal || job->config->is_shell)
        read_signal_from_status(run);
    bool has_own_signal = output->ending == VF_SIGNALLED && !was_killed_from_outside(output);

    if (output->ending == VF_EXITED) {
        read_exit(result, job, run);
    } else if (captures_signal && has_own_signal) {
        read_text(result, capture, run);
    } else if (output->ending == VF_TIMED_OUT) {
        char *reason = g_strdup_printf("ran out of time (timeout = %g)", vf_job_timeout(job));
        vf_result_fail(result, failure_of(output), reason);
        result->cache_policy = VF_CACHEABLE_IN_MEMORY;
    } else {
        vf_result_fail(result, failure_of(output), NULL);
    }

    result->seconds = output->seconds;
    check_circumstances(result, output, job->config->is_text);
}
