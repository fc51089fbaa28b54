/* One side's part of a verdict, and loading it. */
#include "internal.h"

#include <string.h>

void vf_answer_set_result(VfAnswer *answer, VfResult *result, VfDetail detail)
{
    g_clear_pointer(&answer->result, vf_result_unref);
    answer->result = result;
    answer->detail = result ? detail : VF_STATUS_ONLY;
}

void vf_answer_without_run(VfAnswer *answer, VfResult *result)
{
    vf_answer_set_result(answer, result, VF_WITH_INPUTS);
    answer->entry = vf_entry_of((VfHash){0}, result);
}

bool vf_answer_is_transient(const VfAnswer *answer)
{
    return answer->result && answer->result->cache_policy == VF_TRANSIENT;
}

bool vf_answer_load(VfEngine *engine, VfAnswer *answer, VfDetail detail)
{
    bool is_loaded =
        detail == VF_STATUS_ONLY || answer->detail == detail || answer->detail == VF_WITH_INPUTS;
    if (is_loaded)
        return true;

    VfResult *result = vf_cache_load(engine->cache, &answer->entry, detail == VF_WITH_INPUTS);
    vf_answer_set_result(answer, result, detail);
    return result != NULL;
}

void vf_answer_check_text_for_placeholder(VfAnswer *answer, const char *pattern)
{
    const VfResult *result = answer->result;
    answer->partial = result->left_out || (pattern && strstr(result->text->str, pattern));
}

bool vf_answer_load_snapshot(VfAnswer *answer, const VfFixture *fixture, VfSide side)
{
    VfHash id_before = vf_entry_id(&answer->entry);
    VfResult *result;
    if (answer->origin == VF_FROM_SNAPSHOT)
        result = vf_read_snapshot(fixture, side);
    else
        result = vf_read_expected_file(fixture, side);

    /* No job made it, so the hash of its notes serves as the key. */
    answer->entry = vf_entry_of(vf_hash(result->notes->str, result->notes->len), result);
    vf_answer_set_result(answer, result, VF_WITH_INPUTS);
    vf_answer_check_text_for_placeholder(answer, fixture->config->sides[side].placeholder_text);
    return vf_hash_equal(id_before, vf_entry_id(&answer->entry));
}

bool vf_answer_find_text(VfEngine *engine, VfAnswer *answer, const char *pattern, bool *matches)
{
    /* The cache keeps what the search found, so that a warm check loads no text. */
    if (vf_cache_get_text_match(engine->cache, answer->entry.text, pattern, matches))
        return true;
    if (!vf_answer_load(engine, answer, VF_WITH_TEXT))
        return false;

    *matches = strstr(answer->result->text->str, pattern) != NULL;
    vf_cache_put_text_match(engine->cache, answer->entry.text, pattern, *matches);
    return true;
}

bool vf_answer_check_for_placeholder(VfEngine *engine, VfAnswer *answer, const char *pattern)
{
    answer->partial = answer->entry.partial;
    if (answer->partial || !pattern || answer->entry.outcome != VF_PRINTED)
        return true;
    return vf_answer_find_text(engine, answer, pattern, &answer->partial);
}
