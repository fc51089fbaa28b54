/* The driver protocol, from our side: what an exit status, an output and notes mean. */
#include "runner.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

enum {
    SHELL_SIGNAL_BASE = 128,
    MAX_TEXT_FRAME_LENGTH = 64, /* what stands around a text side's lines */
};

/* A side that prints the message of one of these has most likely met it. */
static const int SHORTAGES[] = {ENOSPC, EDQUOT, ENOMEM, EMFILE, ENFILE, EAGAIN, ETXTBSY};

static void fail(VfResult *result, char *reason)
{
    result->outcome = VF_FAILED;
    result->reason = reason;
    g_string_truncate(result->text, 0);
}

/* Fails the result if there is no room. With more memory it would be another, so it isn't kept. */
static bool reserve_or_fail(VfResult *result, VfReservation *room, size_t bytes)
{
    if (vf_memory_reserve(room, bytes))
        return true;

    fail(result, g_strdup("printed too much to lay out while memory was short"));
    result->cache_policy = VF_TRANSIENT;
    return false;
}

/* Any `partial` that isn't plainly empty counts: a driver's odd spelling must not give `agree`. */
static char *read_partial(VfArena *arena, const VfJson *partial)
{
    if (!partial || partial->type == VF_JSON_NULL ||
        (partial->type == VF_JSON_BOOL && !vf_json_is_true(partial)))
        return NULL;
    const char *text = vf_json_string(arena, partial);
    if (text)
        return partial->length > 2 ? g_strdup(text) : NULL;
    if (partial->type != VF_JSON_ARRAY && partial->type != VF_JSON_OBJECT)
        return g_strdup("something");
    GString *names = g_string_new(NULL);
    VF_JSON_EACH (item, partial) {
        g_string_append(names, item->index ? ", " : "");
        if (item->type == VF_JSON_STRING)
            vf_json_unquote(names, item->text, item->length);
        else
            g_string_append_len(names, item->text, item->length);
    }
    return g_string_free(names, !partial->count);
}

static void take_notes(VfResult *result, const GString *notes)
{
    if (!notes || !notes->len)
        return;

    g_auto(VfReservation) room = {0};
    size_t tree_size = vf_json_max_values(notes->str, notes->len) * sizeof(VfJson);
    if (!reserve_or_fail(result, &room, tree_size + vf_string_capacity(notes->len)))
        return;

    g_autoptr(GError) error = NULL;
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *object = vf_json_parse(arena, notes->str, notes->len, &error);
    if (!object || object->type != VF_JSON_OBJECT) {
        fail(result, g_strdup_printf("wrote notes that are not a JSON object%s%s",
                                     error ? ": " : "", error ? error->message : ""));
        return;
    }
    result->partial = read_partial(arena, vf_json_get(object, "partial"));
    g_string_append_len(result->notes, notes->str, notes->len);
}

void vf_result_take_json(VfResult *result, const GString *printed, const GString *notes)
{
    g_auto(VfReservation) room = {0};
    size_t length = vf_json_max_indented_length(printed->str, printed->len);
    length = CLAMP(length, printed->len + 1, VF_TEXT_LIMIT);
    if (!reserve_or_fail(result, &room, vf_string_capacity(length)))
        return;

    g_autoptr(GError) error = NULL;
    GString *text = vf_json_reindent(printed->str, printed->len, VF_TEXT_LIMIT, &error);
    if (!text) {
        fail(result, g_strconcat("printed no JSON: ",
                                 printed->len ? error->message : "its output is empty", NULL));
        return;
    }
    vf_string_free(result->text);
    result->text = text;
    vf_memory_release(&room);
    take_notes(result, notes);
}

static void take_text(VfResult *result, const VfOutput *output, const GString *notes)
{
    g_auto(VfReservation) room = {0};
    size_t length = vf_json_max_lines_length(output->out->str, output->out->len);
    if (!reserve_or_fail(result, &room, vf_string_capacity(length + MAX_TEXT_FRAME_LENGTH)))
        return;

    VfJsonWriter writer = {.out = result->text};
    vf_json_open(&writer, '{');
    vf_json_member_int(&writer, "exit", output->code);
    vf_json_key(&writer, "stdout");
    vf_json_put_lines(&writer, output->out->str, output->out->len);
    vf_json_close(&writer, '}');
    vf_memory_release(&room);

    if (result->text->len > VF_TEXT_LIMIT)
        fail(result,
             g_strdup_printf("printed more than the limit of %d MiB as JSON", VF_TEXT_LIMIT >> 20));
    else
        take_notes(result, notes);
}

/* A shell reports its child's signal as an exit status. */
static bool was_killed_from_outside(const VfOutput *output)
{
    int signal = output->code - (output->ending == VF_EXITED ? SHELL_SIGNAL_BASE : 0);
    return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP ||
           signal == SIGQUIT || signal == SIGXCPU || signal == SIGXFSZ;
}

/* How a shell, env or the loader says that the real command never started. */
static bool never_started(const VfOutput *output)
{
    return output->ending == VF_EXITED && (output->code == 126 || output->code == 127) &&
           !output->out->len && output->err->len;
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
    if (result->outcome == VF_SKIPPED || output->ending == VF_CANCELLED || never_started(output))
        result->cache_policy = VF_TRANSIENT;
    if (output->ending == VF_OUT_OF_MEMORY)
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
    char *reason = g_strstrip(g_strdup(errors->str));
    if (*reason)
        return reason;
    g_free(reason);
    return g_strdup("it gave no reason");
}

static void hide_scratch(GString *errors, const GString *printed, const char *scratch)
{
    const char *at = printed->str, *end = at + printed->len;
    for (const char *found; (found = memmem(at, end - at, scratch, strlen(scratch)));
         at = found + strlen(scratch))
        g_string_append(g_string_append_len(errors, at, found - at), "{tmp}");
    g_string_append_len(errors, at, end - at);
}

void vf_read_outcome(VfResult *result, const VfJob *job, VfOutput *output, const GString *notes,
                     const char *scratch)
{
    const VfConfig *config = job->fixture->config;
    hide_scratch(result->errors, output->err, scratch);
    bool exited = output->ending == VF_EXITED;
    if (output->ending == VF_TIMED_OUT) {
        fail(result, g_strdup_printf("ran out of time (timeout = %g)", config->timeout));
        result->cache_policy = VF_CACHEABLE_IN_MEMORY;
    } else if (output->ending == VF_FLOODED) {
        fail(result,
             g_strdup_printf("printed more than the limit of %d MiB", VF_OUTPUT_LIMIT >> 20));
    } else if (exited && output->code == VF_EXIT_SKIP) {
        result->outcome = VF_SKIPPED;
        result->reason = skip_reason(result->errors);
    } else if (exited && config->sides[job->side].is_text && !never_started(output)) {
        take_text(result, output, notes);
    } else if (vf_output_succeeded(output)) {
        vf_result_take_json(result, output->out, notes);
    } else {
        fail(result, vf_output_describe(output));
    }

    result->seconds = output->seconds;
    result->failed_silently =
        result->outcome == VF_PRINTED && output->code != 0 && output->out->len == 0;
    check_circumstances(result, output, config->sides[job->side].is_text);
}
