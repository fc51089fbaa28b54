/* Finds a fixture's renderer, and gets its output for each side. */
#include "rendering.h"

#include <string.h>

#define RENDERS_KEY "renders"

static bool notes_offer_renderer(const VfResult *result)
{
    /* Notes can be large, so those without it are not parsed. */
    const GString *notes = result->notes;
    if (!strstr(notes->str, RENDERS_KEY))
        return false;

    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *object = vf_json_parse(arena, notes->str, notes->len, NULL);
    return vf_json_is_true(vf_json_get(object, RENDERS_KEY));
}

/* The cache keeps what the notes say, so that a warm lookup loads no result. */
static FilterOutcome ask_oracle(VfEngine *engine, const VfAnswer *oracle, bool *renders)
{
    *renders = false;
    if (oracle->entry.outcome != VF_PRINTED)
        return FILTER_ANSWERED;

    VfHash id = vf_entry_id(&oracle->entry);
    if (vf_cache_get_text_match(engine->cache, id, RENDERS_KEY, renders))
        return FILTER_ANSWERED;
    if (!oracle->result)
        return FILTER_NEEDS_TEXT;

    *renders = notes_offer_renderer(oracle->result);
    if (oracle->result->cache_policy != VF_TRANSIENT)
        vf_cache_put_text_match(engine->cache, id, RENDERS_KEY, *renders);
    return FILTER_ANSWERED;
}

static FilterOutcome evaluate_and_ask_oracle(VfEngine *engine, const VfFixture *fixture,
                                             const VfWait *wait, bool *renders)
{
    g_auto(VfVerdict) verdict = {0};
    if (!vf_engine_evaluate(engine, fixture, VF_ONLY_ORACLE, wait, &verdict))
        return FILTER_GAVE_UP;
    if (ask_oracle(engine, &verdict.answers[VF_ORACLE], renders) == FILTER_ANSWERED)
        return FILTER_ANSWERED;

    if (!vf_engine_load(engine, &verdict, VF_WITH_TEXT, wait))
        return FILTER_GAVE_UP;
    return ask_oracle(engine, &verdict.answers[VF_ORACLE], renders);
}

static FilterOutcome find_renderer(VfEngine *engine, const VfVerdict *verdict, const VfWait *wait,
                                   const VfSideConfig **renderer)
{
    const VfConfig *config = verdict->fixture->config;
    if (config->renderer.has_command)
        *renderer = &config->renderer;
    if (*renderer || !config->oracle_renderer.has_command)
        return FILTER_ANSWERED;

    bool renders = false;
    FilterOutcome outcome;
    if (vf_verdict_has_side(verdict, VF_ORACLE))
        outcome = ask_oracle(engine, &verdict->answers[VF_ORACLE], &renders);
    else
        outcome = evaluate_and_ask_oracle(engine, verdict->fixture, wait, &renders);

    if (renders)
        *renderer = &config->oracle_renderer;
    return outcome;
}

/* Items are compared, so either all of a verdict's sides are rendered or none is. */
static bool is_renderable(const VfVerdict *verdict)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!vf_verdict_has_side(verdict, side))
            continue;
        if (verdict->answers[side].entry.outcome != VF_PRINTED)
            return false;
        if (verdict->fixture->config->sides[side].is_text)
            return false;
    }
    return true;
}

static bool is_loaded(const VfVerdict *verdict)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        if (vf_verdict_has_side(verdict, side) && !verdict->answers[side].result)
            return false;
    return true;
}

static FilterOutcome try_to_render(VfEngine *engine, const VfVerdict *verdict, VfDetail detail,
                                   const VfWait *wait, Filter *rendering)
{
    if (detail != VF_STATUS_ONLY && !is_loaded(verdict))
        return FILTER_NEEDS_TEXT;
    if (!is_renderable(verdict))
        return FILTER_ANSWERED;

    const VfSideConfig *renderer = NULL;
    FilterOutcome outcome = find_renderer(engine, verdict, wait, &renderer);
    if (outcome != FILTER_ANSWERED || !renderer)
        return outcome;

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        rendering->commands[side] = renderer;
    rendering->sides = verdict->sides & VF_BOTH_SIDES;
    rendering->detail = detail;
    return vf_filter_answer(engine, rendering, verdict, wait);
}

bool vf_render_verdict(VfEngine *engine, VfVerdict *verdict, VfDetail detail, const VfWait *wait,
                       Filter *rendering)
{
    FilterOutcome outcome = try_to_render(engine, verdict, detail, wait, rendering);
    if (outcome != FILTER_NEEDS_TEXT)
        return outcome == FILTER_ANSWERED;

    /* Loading may change the verdict, so all is done again. */
    vf_filter_clear(rendering);
    if (!vf_engine_load(engine, verdict, VF_WITH_TEXT, wait))
        return false;
    return try_to_render(engine, verdict, detail, wait, rendering) == FILTER_ANSWERED;
}

VfHash vf_rendering_version(const VfVerdict *verdict, const Filter *rendering)
{
    VfHash version = vf_verdict_version(verdict);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        vf_answer_add_to_version(&version, &rendering->outputs[side]);
    return version;
}

bool vf_items_version(VfEngine *engine, VfVerdict *verdict, const VfWait *wait, VfHash *version)
{
    g_auto(Filter) rendering = {0};
    if (!vf_render_verdict(engine, verdict, VF_STATUS_ONLY, wait, &rendering))
        return false;

    *version = vf_rendering_version(verdict, &rendering);
    return true;
}
