/* Which result last answered for a fixture's side, and what has changed since. */
#include "internal.h"

#include <string.h>

enum {
    MOST_CHANGES_NAMED = 5
};

/* How stale the mark of a result's last use may get. */
#define USE_MARK_US ((gint64)24 * 3600 * G_USEC_PER_SEC)

static VfHash side_id(const VfJob *job)
{
    VfHash id = {{job->side, 'L'}};
    vf_hash_add_string(&id, job->fixture->source);
    if (job->fixture->variant)
        vf_hash_add_string(&id, job->fixture->variant);
    return id;
}

static bool note_ran(VfEngine *engine, VfHash id, const VfEntry *entry, bool just_ran)
{
    VfHash pair[2] = {id, vf_hash(entry, offsetof(VfEntry, outcome))};
    VF_LOCK_TO_END_OF_BLOCK(&engine->lock);
    if (just_ran)
        g_hash_table_add(engine->ran, g_memdup2(pair, sizeof pair));
    const VfHash *known = g_hash_table_lookup(engine->ran, &id);
    if (known && vf_hash_equal(known[1], pair[1]))
        return true;
    if (known)
        g_hash_table_remove(engine->ran, &id);
    return false;
}

bool vf_note_current(VfEngine *engine, const VfJob *job, const VfEntry *entry, bool just_ran)
{
    VfHash id = side_id(job), last;
    gint64 marked = vf_cache_recall(engine->cache, id, &last);
    if (!marked || !vf_hash_equal(last, job->key) || g_get_real_time() - marked > USE_MARK_US)
        vf_cache_remember(engine->cache, id, job->key);
    return engine->live ? note_ran(engine, id, entry, just_ran) : just_ran;
}

typedef struct {
    const VfRunner *runner;
    GString *text;
    int count;
} Changes;

static void add_change(Changes *changes, const VfInput *input, const char *what)
{
    if (changes->count++ >= MOST_CHANGES_NAMED)
        return;
    g_autofree char *name = vf_input_name(vf_runner_folders(changes->runner), input);
    g_string_append_printf(changes->text, "%s%s %s", changes->text->len ? "; " : "", name, what);
}

static void compare_lists(Changes *changes, const GPtrArray *before, const GPtrArray *now)
{
    g_autoptr(GHashTable) left = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < before->len; i++)
        g_hash_table_insert(left, ((VfInput *)before->pdata[i])->path, before->pdata[i]);
    for (guint i = 0; i < now->len; i++) {
        const VfInput *input = now->pdata[i], *old = g_hash_table_lookup(left, input->path);
        if (!old || !vf_hash_equal(old->state, input->state))
            add_change(changes, input, old ? "changed" : "is new");
    }
    for (guint i = 0; i < now->len; i++)
        g_hash_table_remove(left, ((VfInput *)now->pdata[i])->path);
    for (guint i = 0; i < before->len; i++)
        if (g_hash_table_contains(left, ((VfInput *)before->pdata[i])->path))
            add_change(changes, before->pdata[i], "is gone");
}

/* That a name on the way to a file is no link says little, if the file itself has changed. */
static bool is_minor(const VfInput *input)
{
    return input->query == VF_QUERY_LINK && input->type != VF_LINK;
}

static void compare_observed(Changes *changes, VfEngine *engine, const VfJob *job,
                             const VfResult *before, bool minor)
{
    VfTracer *tracer = vf_runner_tracer(engine->runner);
    for (int group = VF_PROJECT_INPUTS; !changes->count && group < VF_INPUT_GROUP_COUNT; group++) {
        for (guint i = 0; i < before->inputs[group]->len; i++) {
            const VfInput *input = before->inputs[group]->pdata[i];
            if (is_minor(input) != minor)
                continue;

            bool was_absent = input->type == VF_ABSENT && input->query != VF_QUERY_WRITABLE;
            if (vf_input_has_changed(tracer, job->fixture->config->folder, input, NULL))
                add_change(changes, input, was_absent ? "appeared" : "changed");
        }
    }
}

static VfResult *latest_result(VfEngine *engine, VfHash key)
{
    g_autoptr(GArray) entries = vf_cache_entries(engine->cache, key);
    return entries && entries->len ? vf_cache_load(engine->cache, (VfEntry *)entries->data, true)
                                   : NULL;
}

static const char *reason_without_change(VfEngine *engine, const VfJob *job, VfHash last_key,
                                         const VfResult *before)
{
    if (!vf_hash_equal(last_key, job->key))
        return "its last result was discarded by 'check --rerun'";
    if (!before->observed)
        return "its last run was not observed";

    g_autoptr(GArray) entries = vf_cache_entries(engine->cache, last_key);
    if (entries && g_array_index(entries, VfEntry, 0).min_seconds > job->fixture->config->timeout)
        return "its last run took longer than the timeout now allows";
    return "its last result is not whole in the cache";
}

char *vf_find_cause(VfEngine *engine, const VfJob *job)
{
    VfHash last = job->key;
    bool has_history = vf_cache_recall(engine->cache, side_id(job), &last);
    g_autoptr(VfResult) before = latest_result(engine, last);
    if (!before)
        return g_strdup(has_history ? "its last result is not in the cache"
                                    : "it had no result yet");
    Changes changes = {engine->runner, g_string_new(NULL)};
    compare_lists(&changes, before->inputs[VF_OWN_FILES], job->source.files);
    if (before->inputs[VF_TOOL_PARTS]->len)
        compare_lists(&changes, before->inputs[VF_TOOL_PARTS], vf_job_tool_parts(job));
    compare_observed(&changes, engine, job, before, false);
    compare_observed(&changes, engine, job, before, true);
    if (changes.count > MOST_CHANGES_NAMED)
        g_string_append_printf(changes.text, "; and %d more", changes.count - MOST_CHANGES_NAMED);
    if (!changes.count)
        g_string_append(changes.text, reason_without_change(engine, job, last, before));
    return g_string_free(changes.text, FALSE);
}
