/* Which result last answered for a fixture's side, and what has changed since. */
#include "internal.h"

enum {
    MAX_CHANGES_NAMED = 5
};

/* A live engine remembers which results it has computed itself, so that `why` can say "ran". */
typedef struct {
    VfHash fixture_side_id, entry_id;
} OwnResult;

typedef struct {
    VfEngine *engine;
    const VfJob *job;
    GString *text;
    int count;
} Changes;

GHashTable *vf_own_results_new(void)
{
    /* A set of OwnResult, found by their first field. */
    return g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, g_free, NULL);
}

/* Names one side of one fixture, whatever its contents. It is stored in the cache. */
static VfHash fixture_side_id_of(const VfJob *job)
{
    VfHash id = {.bytes = {job->side, 'L'}};
    vf_hash_add_string(&id, job->fixture->source);
    if (job->fixture->test_case)
        vf_hash_add_string(&id, job->fixture->test_case->name);
    if (job->fixture->variant)
        vf_hash_add_string(&id, job->fixture->variant);
    return id;
}

void vf_note_run(VfEngine *engine, const VfJob *job, const VfEntry *entry)
{
    OwnResult own = {.fixture_side_id = fixture_side_id_of(job), .entry_id = vf_entry_id(entry)};
    vf_cache_put_last_key(engine->cache, own.fixture_side_id, job->key);
    if (!engine->is_live)
        return;

    VF_LOCK_TO_END_OF_BLOCK(&engine->lock);
    g_hash_table_add(engine->own_results, g_memdup2(&own, sizeof own));
}

bool vf_note_cache_hit(VfEngine *engine, const VfJob *job, const VfEntry *entry)
{
    VfHash fixture_side_id = fixture_side_id_of(job);
    vf_cache_put_last_key(engine->cache, fixture_side_id, job->key);
    if (!engine->is_live)
        return false;

    VF_LOCK_TO_END_OF_BLOCK(&engine->lock);
    const OwnResult *own = g_hash_table_lookup(engine->own_results, &fixture_side_id);
    if (!own)
        return false;
    if (vf_hash_equal(own->entry_id, vf_entry_id(entry)))
        return true;

    g_hash_table_remove(engine->own_results, &fixture_side_id);
    return false;
}

static void add_change(Changes *changes, const VfInput *input, const char *what)
{
    changes->count++;
    if (changes->count > MAX_CHANGES_NAMED)
        return;

    g_autofree char *name = vf_input_name(vf_runner_folders(changes->engine->runner), input);
    if (changes->text->len > 0)
        g_string_append(changes->text, "; ");
    g_string_append_printf(changes->text, "%s %s", name, what);
}

static GHashTable *index_by_path(const GPtrArray *inputs)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < inputs->len; i++) {
        VfInput *input = inputs->pdata[i];
        g_hash_table_insert(index, input->path, input);
    }
    return index;
}

static void compare_lists(Changes *changes, const GPtrArray *before, const GPtrArray *now)
{
    g_autoptr(GHashTable) before_by_path = index_by_path(before);
    for (guint i = 0; i < now->len; i++) {
        const VfInput *input = now->pdata[i];
        const VfInput *old = g_hash_table_lookup(before_by_path, input->path);
        if (!old)
            add_change(changes, input, "is new");
        else if (!vf_hash_equal(old->state, input->state))
            add_change(changes, input, "changed");
    }

    g_autoptr(GHashTable) now_by_path = index_by_path(now);
    for (guint i = 0; i < before->len; i++) {
        const VfInput *old = before->pdata[i];
        if (!g_hash_table_contains(now_by_path, old->path))
            add_change(changes, old, "is gone");
    }
}

/* That a name on the way to a file is no link says little, if the file itself has changed. */
static bool is_minor(const VfInput *input)
{
    return input->query == VF_QUERY_LINK && input->type != VF_LINK;
}

/* Looks only at the minor inputs or only at the others, and only if nothing was found before. */
static void compare_with_disk(Changes *changes, const GPtrArray *inputs, bool minor)
{
    if (changes->count > 0)
        return;

    VfTracer *tracer = vf_runner_tracer(changes->engine->runner);
    const char *work = changes->job->fixture->config->folder;
    for (guint i = 0; i < inputs->len; i++) {
        const VfInput *input = inputs->pdata[i];
        if (is_minor(input) != minor || !vf_input_has_changed(tracer, work, input, NULL))
            continue;

        bool was_absent = input->type == VF_ABSENT && input->query != VF_QUERY_WRITABLE;
        add_change(changes, input, was_absent ? "appeared" : "changed");
    }
}

/* NULL if nothing has changed. */
static char *describe_changes(VfEngine *engine, const VfJob *job, const VfResult *before)
{
    Changes changes = {.engine = engine, .job = job, .text = g_string_new(NULL)};
    compare_lists(&changes, before->inputs[VF_OWN_FILES], job->source.files);

    /* An empty list was lost from the cache. */
    if (before->inputs[VF_TOOL_PARTS]->len > 0)
        compare_lists(&changes, before->inputs[VF_TOOL_PARTS], vf_job_tool_parts(job));

    compare_with_disk(&changes, before->inputs[VF_PROJECT_INPUTS], /*minor=*/false);
    compare_with_disk(&changes, before->inputs[VF_SYSTEM_INPUTS], /*minor=*/false);
    compare_with_disk(&changes, before->inputs[VF_PROJECT_INPUTS], /*minor=*/true);
    compare_with_disk(&changes, before->inputs[VF_SYSTEM_INPUTS], /*minor=*/true);

    if (changes.count > MAX_CHANGES_NAMED)
        g_string_append_printf(changes.text, "; and %d more", changes.count - MAX_CHANGES_NAMED);
    if (changes.count > 0)
        return g_string_free(changes.text, FALSE);
    vf_string_free(changes.text);
    return NULL;
}

static const char *reason_without_change(const VfJob *job, const VfEntry *before)
{
    if (!vf_hash_equal(before->key, job->key))
        return "its last result was discarded by 'check --rerun'";
    if (!before->observed)
        return "its last run was not observed";
    if (before->min_seconds > vf_job_timeout(job))
        return "its last run took longer than the timeout now allows";
    if (before->may_spell_scratch && job->config->is_text)
        return "its last result may hold the path of a temporary folder";
    return "its last result is not whole in the cache";
}

char *vf_find_run_reason(VfEngine *engine, const VfJob *job)
{
    VfHash last_key = job->key;
    bool has_history = vf_cache_get_last_key(engine->cache, fixture_side_id_of(job), &last_key);
    const char *reason_without_result =
        has_history ? "its last result is not in the cache" : "it had no result yet";

    g_autoptr(GArray) entries = vf_cache_entries(engine->cache, last_key);
    if (!entries || entries->len == 0)
        return g_strdup(reason_without_result);
    const VfEntry *newest = &g_array_index(entries, VfEntry, 0);
    g_autoptr(VfResult) before = vf_cache_load(engine->cache, newest, /*with_inputs=*/true);
    if (!before)
        return g_strdup(reason_without_result);

    char *changes = describe_changes(engine, job, before);
    return changes ? changes : g_strdup(reason_without_change(job, newest));
}
