/* How many of a fixture's items have each status. That takes four results, so it is cached too. */
#include "rendering.h"

#include <string.h>

/* Part of the key. Change it with the record's layout, and with how items get their status. */
#define COUNTS_FORMAT "item counts 1"

/* Each is little-endian. */
typedef struct {
    guint32 agree, partial, differ, has_problem;
} Record;

/* Covers the results, the renderer's outputs and the parts of the config that bear on items. */
static VfHash key_of(const VfVerdict *verdict, const Filter *rendering)
{
    VfHash key = vf_hash(COUNTS_FORMAT, strlen(COUNTS_FORMAT));
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfEntry *result = &verdict->answers[side].entry;
        const VfEntry *output = &rendering->outputs[side].entry;
        const VfHash ids[] = {vf_entry_id(result), vf_entry_id(output)};
        vf_hash_add(&key, ids, sizeof ids);

        const VfSideConfig *config = &verdict->fixture->config->sides[side];
        const guint8 flags[] = {result->outcome, result->partial, output->outcome, config->is_text};
        vf_hash_add(&key, flags, sizeof flags);
        vf_hash_add_string(&key, config->placeholder_text ? config->placeholder_text : "");
    }
    return key;
}

static bool load_counts(VfCache *cache, VfHash key, VfItemCounts *counts)
{
    Record record;
    g_autoptr(GString) blob = vf_cache_get_blob(cache, key);
    if (!blob || blob->len != sizeof record)
        return false;

    memcpy(&record, blob->str, sizeof record);
    *counts = (VfItemCounts){
        .agree = GUINT32_FROM_LE(record.agree),
        .partial = GUINT32_FROM_LE(record.partial),
        .differ = GUINT32_FROM_LE(record.differ),
        .has_problem = record.has_problem != 0,
    };
    return true;
}

static void store_counts(VfCache *cache, VfHash key, const VfItemCounts *counts)
{
    const Record record = {
        .agree = GUINT32_TO_LE(counts->agree),
        .partial = GUINT32_TO_LE(counts->partial),
        .differ = GUINT32_TO_LE(counts->differ),
        .has_problem = GUINT32_TO_LE(counts->has_problem),
    };
    g_autoptr(GString) blob = g_string_new_len((const char *)&record, sizeof record);
    vf_cache_put_blob(cache, key, blob);
}

static VfItemCounts count_items(const VfItems *items)
{
    guint by_status[VF_STATUS_COUNT] = {0};
    for (guint i = 0; i < items->items.len; i++)
        by_status[((const VfItem *)items->items.at[i])->status]++;

    return (VfItemCounts){
        .agree = by_status[VF_STATUS_AGREE],
        .partial = by_status[VF_STATUS_PARTIAL],
        .differ = by_status[VF_STATUS_DIFFER],
        .has_problem = items->problem != NULL,
    };
}

/* A result that was not stored is in its answer, and is lost by asking again. */
static bool load_outputs(VfEngine *engine, Filter *rendering)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        if (rendering->sides && !vf_answer_load(engine, &rendering->outputs[side], VF_WITH_TEXT))
            return false;
    return true;
}

bool vf_item_counts_of(VfEngine *engine, VfVerdict *verdict, const VfWait *wait,
                       VfItemCounts *counts)
{
    *counts = (VfItemCounts){0};
    if (verdict->status == VF_STATUS_SKIP || verdict->status == VF_STATUS_ERROR)
        return true;

    g_auto(Filter) rendering = {0};
    if (!vf_render_verdict(engine, verdict, VF_STATUS_ONLY, wait, &rendering))
        return false;
    if (load_counts(engine->cache, key_of(verdict, &rendering), counts))
        return true;

    bool has_texts = verdict->answers[VF_ORACLE].result && verdict->answers[VF_SUBJECT].result;
    if (!has_texts || !load_outputs(engine, &rendering)) {
        vf_filter_clear(&rendering);
        if (!vf_render_verdict(engine, verdict, VF_WITH_TEXT, wait, &rendering))
            return false;
    }

    g_autoptr(VfItems) items = vf_items_new(verdict, &rendering);
    *counts = count_items(items);
    store_counts(engine->cache, key_of(verdict, &rendering), counts);
    return true;
}
