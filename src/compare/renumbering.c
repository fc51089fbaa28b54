#include "renumbering.h"

#include "align.h"
#include "nodes.h"

Renumbering vf_renumbering_new(VfArena *arena)
{
    return (Renumbering){
        .arena = arena,
        .keys = g_hash_table_new(g_str_hash, g_str_equal),
        .visited = g_hash_table_new(NULL, NULL),
    };
}

void vf_renumbering_clear(Renumbering *renumbering)
{
    g_hash_table_unref(renumbering->keys);
    g_hash_table_unref(renumbering->visited);
}

/* `member` is the nearest one at or above the value. */
static void note_keys(Renumbering *renumbering, const VfJson *value, const VfJson *member)
{
    if (member && vf_is_whole_number(value))
        g_hash_table_add(renumbering->keys, (char *)vf_key_of(renumbering->arena, member));

    if (!value->first || g_hash_table_contains(renumbering->visited, value))
        return;
    g_hash_table_add(renumbering->visited, (void *)value);

    VF_JSON_EACH (child, value)
        note_keys(renumbering, child, child->key ? child : member);
}

void vf_renumbering_note(Renumbering *renumbering, const VfJson *value)
{
    if (value)
        note_keys(renumbering, value, vf_nearest_member(value));
}

bool vf_renumbering_explains(const Renumbering *renumbering, const VfDifference *difference)
{
    if (difference->signature.kind != VF_DIFFERENCE_VALUE)
        return false;

    const VfJson *const *values = difference->values;
    if (!vf_is_whole_number(values[VF_ORACLE]) || !vf_is_whole_number(values[VF_SUBJECT]))
        return false;

    const VfJson *member = vf_nearest_member(values[VF_ORACLE]);
    if (!member)
        return false;
    return g_hash_table_contains(renumbering->keys, vf_key_of(renumbering->arena, member));
}
