/* How one fixture fails. That takes both results to work out, so it is cached too. */
#include "failure_record.h"

#include <string.h>

enum {
    MAX_EXAMPLES = 200,
    MAX_EXAMPLES_OF_A_PLACE = 8, /* that differ only in their values */
};

/* For a difference that has no place in the results. */
static void add_signature(VfArena *arena, VfList *differences, VfSignature signature)
{
    VfDifference *difference = VF_NEW(arena, VfDifference);
    difference->signature = signature;
    vf_list_push(arena, differences, difference);
}

static void add_placeholders(VfArena *arena, VfList *differences, const VfVerdict *verdict,
                             VfSide side)
{
    VfList names = vf_placeholders_of(arena, verdict->answers[side].result);
    if (names.len == 0)
        vf_list_push(arena, &names, verdict->fixture->config->sides[side].placeholder_text);

    for (guint i = 0; i < names.len; i++) {
        VfSignature signature = {
            .kind = VF_DIFFERENCE_PLACEHOLDER,
            .side = side,
            .name = names.at[i],
        };
        add_signature(arena, differences, signature);
    }
}

VfList vf_tree_differences_of(VfArena *arena, const VfVerdict *verdict)
{
    if (verdict->status != VF_STATUS_DIFFER)
        return (VfList){0};

    const VfResult *results[] = {verdict->answers[VF_ORACLE].result,
                                 verdict->answers[VF_SUBJECT].result};
    VfList differences = vf_find_differences(arena, verdict->fixture->config, results);
    for (guint i = 0; i < differences.len; i++) {
        VfDifference *difference = differences.at[i];
        difference->position = vf_fixture_position(arena, verdict->fixture, difference->position);
    }
    return differences;
}

static VfList all_differences(VfArena *arena, const VfVerdict *verdict)
{
    VfList differences = {0};

    const VfResult *results[] = {verdict->answers[VF_ORACLE].result,
                                 verdict->answers[VF_SUBJECT].result};
    VfList in_trees = vf_tree_differences_of(arena, verdict);
    if (in_trees.len > 0)
        vf_refine_signatures(arena, verdict->fixture, in_trees, results);

    for (guint i = 0; i < in_trees.len; i++)
        if (!vf_difference_is_consequence(in_trees.at[i]))
            vf_list_push(arena, &differences, in_trees.at[i]);

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!vf_side_is_to_blame(verdict, side))
            continue;

        const VfResult *result = verdict->answers[side].result;
        if (verdict->status == VF_STATUS_PARTIAL)
            add_placeholders(arena, &differences, verdict, side);
        else if (verdict->status == VF_STATUS_ERROR)
            add_signature(arena, &differences,
                          vf_failure_signature(arena, verdict->fixture, side, result));
    }
    return differences;
}

/* Text sides have one main difference. Where one left something out, it isn't known which. */
static VfList main_differences(VfArena *arena, const VfVerdict *verdict, VfList all)
{
    if (verdict->status != VF_STATUS_DIFFER || all.len == 0)
        return all;
    for (guint i = 0; i < all.len; i++)
        if (((const VfDifference *)all.at[i])->signature.kind == VF_DIFFERENCE_PLACEHOLDER)
            return all;

    const VfResult *results[] = {verdict->answers[VF_ORACLE].result,
                                 verdict->answers[VF_SUBJECT].result};
    VfDifference *difference = vf_main_text_difference(arena, verdict->fixture, results);
    if (!difference)
        return all;

    if (!difference->position)
        difference->position = ((const VfDifference *)all.at[0])->position;
    VfList only = {0};
    vf_list_push(arena, &only, difference);
    return only;
}

VfList vf_differences_of(VfArena *arena, const VfVerdict *verdict)
{
    return main_differences(arena, verdict, all_differences(arena, verdict));
}

/* `counts` maps a signature without values to how often this was called for it. */
static guint count_place(GHashTable *counts, const VfSignature *signature)
{
    VfSignature place = vf_signature_without_values(signature);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, &place)) + 1;
    g_hash_table_insert(counts, g_memdup2(&place, sizeof place), GUINT_TO_POINTER(count));
    return count;
}

static GPtrArray *first_of_each_signature(VfList differences)
{
    g_autoptr(GHashTable) counts =
        g_hash_table_new_full(vf_signature_hash, vf_signature_equal, g_free, NULL);
    GPtrArray *examples = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(vf_signature_hash, vf_signature_equal);

    for (guint i = 0; i < differences.len && examples->len < MAX_EXAMPLES; i++) {
        VfDifference *difference = differences.at[i];
        if (g_hash_table_contains(seen, &difference->signature))
            continue;

        guint count = count_place(counts, &difference->signature);
        if (count > MAX_EXAMPLES_OF_A_PLACE)
            continue;

        g_hash_table_add(seen, &difference->signature);
        g_ptr_array_add(examples, difference);
    }
    return examples;
}

bool vf_failure_is_only_placeholders(const VfFailureSummary *summary)
{
    bool may_have_others = summary->example_count == MAX_EXAMPLES;
    if (summary->example_count == 0 || may_have_others)
        return false;

    for (guint i = 0; i < summary->example_count; i++)
        if (summary->examples[i].signature.kind != VF_DIFFERENCE_PLACEHOLDER)
            return false;
    return true;
}

static guint count_differences(VfList differences)
{
    guint count = 0;
    for (guint i = 0; i < differences.len; i++) {
        const VfDifference *difference = differences.at[i];
        if (!difference->is_uncounted)
            count++;
    }
    return count;
}

static GString *make_record(const VfVerdict *verdict)
{
    const VfResult *results[] = {verdict->answers[VF_ORACLE].result,
                                 verdict->answers[VF_SUBJECT].result};
    VfFingerprint fingerprint = vf_fingerprint_v1(verdict->fixture, verdict->status, results);
    g_autofree char *reason = vf_verdict_reason(verdict);

    g_autoptr(VfArena) arena = vf_arena_new();
    VfList differences = all_differences(arena, verdict);
    g_autoptr(GPtrArray) examples =
        first_of_each_signature(main_differences(arena, verdict, differences));
    return vf_failure_record_encode(reason, fingerprint.text, count_differences(differences),
                                    examples);
}

/* An error is quick to explain, and may not be the same next time. */
static bool is_worth_caching(const VfVerdict *verdict)
{
    return verdict->status != VF_STATUS_ERROR;
}

/* Covers the two results, and the parts of the config that the summary depends on. */
static VfHash key_of(const VfVerdict *verdict)
{
    VfHash key = vf_hash(SUMMARY_FORMAT, strlen(SUMMARY_FORMAT));
    if (verdict->fixture->test_case)
        vf_case_add_place(verdict->fixture->test_case, &key);

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfAnswer *answer = &verdict->answers[side];
        vf_hash_add(&key, &answer->entry.key, sizeof(VfHash));
        vf_hash_add(&key, &answer->entry.text, sizeof(VfHash));
        vf_hash_add(&key, &answer->entry.project_inputs, sizeof(VfHash));
        vf_hash_add(&key, &answer->entry.system_inputs, sizeof(VfHash));
        vf_hash_add(&key, &answer->partial, sizeof answer->partial);

        const VfSideConfig *config = &verdict->fixture->config->sides[side];
        vf_hash_add_string(&key, config->name);
        vf_hash_add_string(&key, config->placeholder_text ? config->placeholder_text : "");
    }
    return key;
}

static VfFailureSummary *load_summary(VfCache *cache, const VfVerdict *verdict)
{
    if (!is_worth_caching(verdict))
        return NULL;

    g_autoptr(GString) record = vf_cache_get_blob(cache, key_of(verdict));
    return record ? vf_failure_record_decode(record) : NULL;
}

VfFailureSummary *vf_failure_summary_of(VfEngine *engine, VfVerdict *verdict, const VfWait *wait)
{
    VfCache *cache = vf_engine_cache(engine);
    VfFailureSummary *cached = load_summary(cache, verdict);
    if (cached)
        return cached;

    if (!vf_engine_load(engine, verdict, VF_WITH_TEXT, wait))
        return NULL;
    if (!vf_status_fails(verdict->status))
        return NULL;

    g_autoptr(GString) record = make_record(verdict);
    if (is_worth_caching(verdict))
        vf_cache_put_blob(cache, key_of(verdict), record);
    return vf_failure_record_decode(record);
}
