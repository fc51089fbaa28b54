/* From the debugger's answers to the driver's value and notes. */
#include "debugger.h"

#include <string.h>

/* The members of an answer that make up the value. */
static const char *const SECTIONS[] = {"variables", "output"};

static void put_sections(VfJsonWriter *json, const VfJson *answer)
{
    vf_json_open(json, '{');
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
        const VfJson *section = vf_json_get(answer, SECTIONS[i]);
        if (section) {
            vf_json_key(json, SECTIONS[i]);
            vf_json_put_value(json, section);
        }
    }
    vf_json_close(json, '}');
}

static GString *value_for(VfList results)
{
    VfJsonWriter json = {.out = g_string_new(NULL)};
    const Result *first = results.at[0];
    if (!first->revision) {
        put_sections(&json, first->answer);
        return json.out;
    }

    vf_json_open(&json, '{');
    vf_json_key(&json, "revisions");
    vf_json_open(&json, '{');
    for (guint i = 0; i < results.len; i++) {
        const Result *result = results.at[i];
        vf_json_key(&json, result->revision);
        put_sections(&json, result->answer);
    }
    vf_json_close(&json, '}');
    vf_json_close(&json, '}');
    return json.out;
}

static void put_versions(VfJsonWriter *json, const Job *job, const VfJson *answer)
{
    vf_json_open(json, '{');
    vf_json_member(json, "debugger", vf_json_string(job->arena, vf_json_get(answer, "debugger")));
    vf_json_member(json, "python", vf_json_string(job->arena, vf_json_get(answer, "python")));
    vf_json_member(json, "compiler", job->compiler_version);
    vf_json_close(json, '}');
}

static void add_key(GString *path, const char *key)
{
    vf_json_path_key(path, key, strlen(key));
}

/* Each variable's position is that of the directive that names it. */
static void put_spans(VfJsonWriter *json, const Job *job, const Result *result)
{
    const VfJson *spans = vf_json_get(result->answer, "spans");
    VF_JSON_EACH (span, spans) {
        g_autoptr(GString) path = g_string_new(NULL);
        if (result->revision) {
            add_key(path, "revisions");
            add_key(path, result->revision);
        }
        add_key(path, vf_json_string(job->arena, vf_json_get(span, "section")));
        add_key(path, vf_json_string(job->arena, vf_json_get(span, "key")));
        vf_json_member(json, path->str, vf_json_string(job->arena, vf_json_get(span, "position")));
    }
}

/* What the debugger couldn't read was not tested, so it keeps the result from being blessed. */
static void put_partial(VfJsonWriter *json, const Job *job, VfList results)
{
    VfList unread = {0};
    for (guint i = 0; i < results.len; i++) {
        const Result *result = results.at[i];
        const VfJson *messages = vf_json_get(result->answer, "unread");
        VF_JSON_EACH (message, messages)
            vf_list_push(job->arena, &unread, message);
    }
    if (unread.len == 0)
        return;

    vf_json_key(json, "partial");
    vf_json_open(json, '[');
    for (guint i = 0; i < unread.len; i++)
        vf_json_put_value(json, unread.at[i]);
    vf_json_close(json, ']');
}

static GString *notes_for(const Job *job, VfList results)
{
    const Result *first = results.at[0];
    VfJsonWriter json = {.out = g_string_new(NULL)};
    vf_json_open(&json, '{');
    vf_json_key(&json, "meta");
    put_versions(&json, job, first->answer);

    vf_json_key(&json, "spans");
    vf_json_open(&json, '{');
    for (guint i = 0; i < results.len; i++)
        put_spans(&json, job, results.at[i]);
    vf_json_close(&json, '}');

    if (!job->allows_unreadable)
        put_partial(&json, job, results);
    vf_json_close(&json, '}');
    return json.out;
}

int print_results(const Job *job, VfList results)
{
    g_autoptr(GString) value = value_for(results);
    g_autoptr(GString) notes = notes_for(job, results);
    return vf_driver_finish(value, notes);
}
