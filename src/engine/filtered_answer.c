/* Puts each side's answer through its `filter`.
 *
 * The cache holds three things apart: the side's result, the filter's output for each part of it,
 * and the filtered result that is made of them. The last is found by the entries of the others, so
 * it is as fresh as they are, and a warm check loads nothing. */
#include "filtered.h"

#include <string.h>

/* Change this when a filtered result is made in another way. */
#define FILTERED_FORMAT "filtered 1"

typedef struct {
    VfEngine *engine;
    VfVerdict *verdict;
    FilterParts parts[VF_SIDE_COUNT];
    Filter filters[MAX_FILTER_PARTS]; /* each is for that part of both sides */
} Filtering;

static void clear_filtering(Filtering *filtering)
{
    for (int i = 0; i < MAX_FILTER_PARTS; i++)
        vf_filter_clear(&filtering->filters[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filtering, clear_filtering)

/* Fixtures with the same text share a filter's output, so each fixture has a salt of its own. */
static VfHash salt_key_of(const VfFixture *fixture)
{
    VfHash key = vf_hash("filter", strlen("filter"));
    vf_hash_add_string(&key, fixture->path);
    return key;
}

void vf_discard_filtered(VfEngine *engine, const VfFixture *fixture)
{
    if (vf_side_filter(fixture->config, VF_ORACLE) || vf_side_filter(fixture->config, VF_SUBJECT))
        vf_cache_renew_salt(engine->cache, salt_key_of(fixture));
}

static void plan_side(Filtering *filtering, VfSide side)
{
    const VfVerdict *verdict = filtering->verdict;
    if (!vf_verdict_has_side(verdict, side) || verdict->answers[side].entry.outcome != VF_PRINTED)
        return;

    FilterParts parts = vf_filter_parts(verdict->fixture->config, side);
    filtering->parts[side] = parts;
    for (int i = 0; i < parts.count; i++) {
        Filter *filter = &filtering->filters[i];
        filter->sides |= 1U << side;
        filter->commands[side] = parts.command;
        filter->streams[side] = parts.streams[i];
        vf_cache_get_salt(filtering->engine->cache, salt_key_of(verdict->fixture), &filter->salt);
    }
}

static bool load_unfiltered(const Filtering *filtering)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        VfAnswer *answer = &filtering->verdict->answers[side];
        if (filtering->parts[side].count > 0 &&
            !vf_answer_load(filtering->engine, answer, VF_WITH_INPUTS))
            return false;
    }
    return true;
}

static FilterOutcome answer_part(Filtering *filtering, Filter *filter, const VfWait *wait)
{
    FilterOutcome outcome = vf_filter_answer(filtering->engine, filter, filtering->verdict, wait);
    if (outcome == FILTER_NEEDS_TEXT && load_unfiltered(filtering))
        outcome = vf_filter_answer(filtering->engine, filter, filtering->verdict, wait);
    return outcome;
}

static void add_to_key(VfHash *key, const VfAnswer *answer)
{
    VfHash id = vf_entry_id(&answer->entry);
    vf_hash_add(key, &id, sizeof id);
}

static VfHash key_of(const Filtering *filtering, VfSide side)
{
    VfHash key = vf_hash(FILTERED_FORMAT, strlen(FILTERED_FORMAT));
    add_to_key(&key, &filtering->verdict->answers[side]);
    for (int i = 0; i < filtering->parts[side].count; i++)
        add_to_key(&key, &filtering->filters[i].outputs[side]);
    return key;
}

/* The entry of a transient result doesn't tell all that it says. */
static bool has_transient_part(const Filtering *filtering, VfSide side)
{
    for (int i = 0; i < filtering->parts[side].count; i++)
        if (vf_answer_is_transient(&filtering->filters[i].outputs[side]))
            return true;
    return vf_answer_is_transient(&filtering->verdict->answers[side]);
}

static void replace_entry(VfAnswer *answer, VfEntry filtered)
{
    filtered.observed = answer->entry.observed;
    filtered.fixture_unread = answer->entry.fixture_unread;
    filtered.failed_silently = answer->entry.failed_silently;
    filtered.min_seconds = answer->entry.min_seconds;
    answer->entry = filtered;
    answer->is_filtered = true;
}

static bool take_cached_result(const Filtering *filtering, VfSide side, VfHash key)
{
    if (has_transient_part(filtering, side))
        return false;
    g_autoptr(GArray) entries = vf_cache_entries(filtering->engine->cache, key);
    if (!entries || entries->len == 0)
        return false;

    VfAnswer *answer = &filtering->verdict->answers[side];
    replace_entry(answer, g_array_index(entries, VfEntry, 0));
    vf_answer_set_result(answer, NULL, VF_STATUS_ONLY);
    return true;
}

/* False if a record is lost. */
static bool make_result(Filtering *filtering, VfSide side, VfHash key)
{
    VfEngine *engine = filtering->engine;
    VfAnswer *answer = &filtering->verdict->answers[side];
    if (!vf_answer_load(engine, answer, VF_WITH_INPUTS))
        return false;

    const FilterParts *parts = &filtering->parts[side];
    VfResult *outputs[MAX_FILTER_PARTS] = {0};
    for (int i = 0; i < parts->count; i++) {
        VfAnswer *output = &filtering->filters[i].outputs[side];
        if (!vf_answer_load(engine, output, VF_WITH_TEXT))
            return false;
        outputs[i] = output->result;
    }

    VfResult *result = vf_filtered_result(answer->result, parts, outputs);
    replace_entry(answer, vf_entry_of(key, result));
    vf_answer_set_result(answer, result, VF_WITH_INPUTS);
    if (result->cache_policy == VF_CACHEABLE)
        vf_cache_put_result(engine->cache, &answer->entry, result);
    return true;
}

/* False if a record is lost. */
static bool replace_answer(Filtering *filtering, VfSide side)
{
    VfHash key = key_of(filtering, side);
    if (!take_cached_result(filtering, side, key) && !make_result(filtering, side, key))
        return false;

    VfVerdict *verdict = filtering->verdict;
    const char *pattern = verdict->fixture->config->sides[side].placeholder_text;
    return vf_answer_check_for_placeholder(filtering->engine, &verdict->answers[side], pattern);
}

FilterOutcome vf_verdict_filter(VfEngine *engine, VfVerdict *verdict, const VfWait *wait)
{
    if (verdict->sides & VF_UNFILTERED)
        return FILTER_ANSWERED;

    g_auto(Filtering) filtering = {.engine = engine, .verdict = verdict};
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        plan_side(&filtering, side);

    for (int i = 0; i < MAX_FILTER_PARTS && filtering.filters[i].sides; i++) {
        FilterOutcome outcome = answer_part(&filtering, &filtering.filters[i], wait);
        if (outcome != FILTER_ANSWERED)
            return outcome;
    }

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        if (filtering.parts[side].count > 0 && !replace_answer(&filtering, side))
            return FILTER_NEEDS_TEXT;
    return FILTER_ANSWERED;
}

VfResult *vf_filter_uncached(VfEngine *engine, const VfFixture *fixture, VfSide side,
                             const VfResult *unfiltered)
{
    FilterParts parts = vf_filter_parts(fixture->config, side);
    if (parts.count == 0 || unfiltered->outcome != VF_PRINTED)
        return vf_result_ref(unfiltered);

    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func((GDestroyNotify)vf_result_unref);
    for (int i = 0; i < parts.count; i++) {
        g_auto(VfJob) job = vf_job_plan_filter(engine->runner, fixture, parts.command, (VfHash){0});
        job.input = vf_filter_input(unfiltered, parts.streams[i]);
        if (!job.input)
            return vf_filter_lacks_memory();
        g_ptr_array_add(outputs, vf_job_run(engine->runner, &job));
    }
    return vf_filtered_result(unfiltered, &parts, (VfResult *const *)outputs->pdata);
}
