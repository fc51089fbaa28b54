#include "merge.h"

#include <string.h>

/* Two runtimes may escape the same string differently, so each is unquoted and quoted again. */
static const char *canonical_string(VfArena *arena, const char *token, size_t length)
{
    g_autoptr(GString) bytes = g_string_new("");
    vf_json_unquote(bytes, token, length);

    g_autoptr(GString) quoted = g_string_new("");
    vf_json_quote(quoted, bytes->str, bytes->len);
    return vf_arena_strdup(arena, quoted->str);
}

/* The lowest layer that shows: a layer that is not an object hides all those below it. */
static guint lowest_merged_layer(const VfList *layers)
{
    guint lowest = layers->len;
    while (lowest > 0) {
        const VfJson *below = layers->at[lowest - 1];
        if (below->type != VF_JSON_OBJECT)
            break;
        lowest--;
    }
    return lowest;
}

/* Returns a tree from each quoted key to the VfList of its values, the lowest layer's first. */
static GTree *collect_members(VfArena *arena, const VfList *layers)
{
    GTree *members = g_tree_new((GCompareFunc)strcmp);
    for (guint i = lowest_merged_layer(layers); i < layers->len; i++) {
        const VfJson *layer = layers->at[i];
        VF_JSON_EACH (member, layer) {
            const char *key = canonical_string(arena, member->key, member->key_length);
            VfList *values = g_tree_lookup(members, key);
            if (!values) {
                values = VF_NEW(arena, VfList);
                g_tree_insert(members, (char *)key, values);
            }
            vf_list_push(arena, values, member);
        }
    }
    return members;
}

static void put_member(VfJsonWriter *writer, VfArena *arena, const char *quoted_key,
                       const VfList *layers)
{
    vf_json_spelled_key(writer, quoted_key, strlen(quoted_key));
    vf_put_merged(writer, arena, layers, NULL);
}

static void put_object(VfJsonWriter *writer, VfArena *arena, const VfList *layers,
                       const char *const *leading_keys)
{
    g_autoptr(GTree) members = collect_members(arena, layers);
    vf_json_open(writer, '{');

    for (const char *const *name = leading_keys; name && *name; name++) {
        const char *key = vf_arena_printf(arena, "\"%s\"", *name);
        put_member(writer, arena, key, g_tree_lookup(members, key));
        g_tree_remove(members, key);
    }

    for (GTreeNode *node = g_tree_node_first(members); node; node = g_tree_node_next(node))
        put_member(writer, arena, g_tree_node_key(node), g_tree_node_value(node));
    vf_json_close(writer, '}');
}

/* Arrays are not merged, but their elements get the canonical spelling too. */
static void put_array(VfJsonWriter *writer, VfArena *arena, const VfJson *array)
{
    vf_json_open(writer, '[');
    VF_JSON_EACH (element, array) {
        void *layer = (void *)element;
        VfList single_layer = {.at = &layer, .len = 1, .capacity = 1};
        vf_put_merged(writer, arena, &single_layer, NULL);
    }
    vf_json_close(writer, ']');
}

void vf_put_merged(VfJsonWriter *writer, VfArena *arena, const VfList *layers,
                   const char *const *leading_keys)
{
    const VfJson *top = layers->at[layers->len - 1];
    if (top->type == VF_JSON_OBJECT) {
        put_object(writer, arena, layers, leading_keys);
    } else if (top->type == VF_JSON_ARRAY) {
        put_array(writer, arena, top);
    } else if (top->type == VF_JSON_STRING) {
        const char *token = canonical_string(arena, top->text, top->length);
        vf_json_put_spelled(writer, token, strlen(token));
    } else {
        vf_json_put_value(writer, top);
    }
}
