/* Finds where a difference between the two JSON values shows in the items. A renderer doesn't say
 * which text comes from which value, so each side is rendered once more with just that difference
 * undone: what changes in its text is the place. */
#include "rendering.h"

#include <string.h>

/* Bytes of a result's text. */
typedef struct {
    const char *start, *end;
} Stretch;

static const char *end_of(const VfJson *value)
{
    return value->text + value->length;
}

static const char *start_with_key(const VfJson *value)
{
    return value->key ? value->key : value->text;
}

/* An element or a member, with the comma that parts it from a neighbour. */
static Stretch with_comma(const VfJson *value)
{
    if (value->next)
        return (Stretch){.start = start_with_key(value), .end = start_with_key(value->next)};

    VF_JSON_EACH (sibling, value->parent)
        if (sibling->next == value)
            return (Stretch){.start = end_of(sibling), .end = end_of(value)};
    return (Stretch){.start = start_with_key(value), .end = end_of(value)};
}

/* The side's result with the other side's value in place of its own. */
static VfResult *undo(const VfVerdict *verdict, const VfDifference *difference, VfSide side)
{
    /* A reference with one part changed would name something that neither side has. */
    const VfJson *const *values = difference->values;
    if (difference->references[VF_ORACLE] && difference->references[VF_SUBJECT])
        values = difference->references;

    const VfResult *result = verdict->answers[side].result;
    const VfJson *own = values[side];
    const VfJson *other = values[side == VF_ORACLE ? VF_SUBJECT : VF_ORACLE];
    if (!own)
        return vf_result_ref(result);

    Stretch removed = {.start = own->text, .end = end_of(own)};
    if (!other)
        removed = with_comma(own);

    VfResult *changed = vf_result_new();
    changed->outcome = VF_PRINTED;
    g_string_append_len(changed->notes, result->notes->str, (gssize)result->notes->len);
    g_string_append_len(changed->text, result->text->str, removed.start - result->text->str);
    if (other)
        g_string_append_len(changed->text, other->text, other->length);
    g_string_append(changed->text, removed.end);
    return changed;
}

/* The bytes of `text` that are left without what it shares with `changed` at both ends. */
static VfTextRange changed_range(const char *text, const char *changed)
{
    size_t start = 0;
    while (text[start] && text[start] == changed[start])
        start++;

    size_t end = strlen(text);
    size_t changed_end = strlen(changed);
    while (end > start && changed_end > start && text[end - 1] == changed[changed_end - 1]) {
        end--;
        changed_end--;
    }
    return (VfTextRange){.text = text, .start = start, .end = end};
}

/* Sets the side's part of the place. An item that has gone comes before those that name it. */
static void find_change(const VfItems *items, const VfItems *undone, VfSide side,
                        VfItemPlace *place)
{
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < undone->items.len; i++) {
        const VfItem *item = undone->items.at[i];
        g_hash_table_insert(texts, (char *)item->name, (char *)item->texts[side]);
    }

    const VfItem *found = NULL;
    for (guint i = 0; i < items->items.len; i++) {
        const VfItem *item = items->items.at[i];
        const char *text = item->texts[side];
        if (!text || item->status == VF_STATUS_AGREE)
            continue;

        const char *changed = g_hash_table_lookup(texts, item->name);
        if (!changed) {
            found = item;
            place->ranges[side] = (VfTextRange){.text = text, .end = strlen(text)};
            break;
        }
        if (!found && !g_str_equal(text, changed)) {
            found = item;
            place->ranges[side] = changed_range(text, changed);
        }
    }

    if (!place->item)
        place->item = found;
}

bool vf_find_item_place(VfEngine *engine, const VfVerdict *verdict, const VfItems *items,
                        const VfDifference *difference, const VfWait *wait, VfItemPlace *place)
{
    *place = (VfItemPlace){0};
    bool has_values = difference->values[VF_ORACLE] || difference->values[VF_SUBJECT];
    if (!items->is_rendered || items->problem || !has_values)
        return true;

    g_autoptr(VfResult) oracle = undo(verdict, difference, VF_ORACLE);
    g_autoptr(VfResult) subject = undo(verdict, difference, VF_SUBJECT);
    VfResult *const results[] = {oracle, subject};
    g_auto(VfVerdict) trial = {0};
    vf_verdict_of_results(verdict->fixture, results, &trial);

    g_autoptr(VfItems) undone = vf_items_of(engine, &trial, wait);
    if (!undone)
        return false;

    if (undone->is_rendered)
        for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
            find_change(items, undone, side, place);
    return true;
}
