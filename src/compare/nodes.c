#include "nodes.h"

#include "align.h"

enum {
    MAX_WRAPPERS = 3,
    MAX_KIND_LENGTH = 59 /* with its quotes */
};

static const VfShapeType SHAPE_TYPES[] = {
    [VF_JSON_NULL] = VF_SHAPE_NULL,     [VF_JSON_BOOL] = VF_SHAPE_BOOL,
    [VF_JSON_NUMBER] = VF_SHAPE_NUMBER, [VF_JSON_STRING] = VF_SHAPE_STRING,
    [VF_JSON_ARRAY] = VF_SHAPE_ARRAY,   [VF_JSON_OBJECT] = VF_SHAPE_OBJECT,
};

static const char *without_quotes(VfArena *arena, const char *token, size_t length)
{
    return vf_arena_strndup(arena, token + 1, length - 2);
}

const char *vf_key_of(VfArena *arena, const VfJson *member)
{
    return without_quotes(arena, member->key, member->key_length);
}

const VfJson *vf_nearest_member(const VfJson *value)
{
    while (value && !value->key)
        value = value->parent;
    return value;
}

const VfJson *vf_root_of(const VfJson *value)
{
    while (value->parent)
        value = value->parent;
    return value;
}

/* Joins up to three keys: the kind of the node around the value, the list in that node that leads
 * to the value, and the value's own key. */
const char *vf_where_is(VfArena *arena, const VfJson *value)
{
    const VfJson *member = vf_nearest_member(value);
    if (!member)
        return NULL;
    if (is_node(member->parent))
        return vf_key_of(arena, member);

    const VfJson *above = vf_nearest_member(member->parent);
    const VfJson *kind = above;
    while (kind && !is_node(kind->parent))
        kind = vf_nearest_member(kind->parent);

    g_autoptr(GString) where = g_string_new(NULL);
    if (kind)
        g_string_append_printf(where, "%s.", vf_key_of(arena, kind));
    if (above && above != kind && above->type == VF_JSON_ARRAY)
        g_string_append_printf(where, "%s.", vf_key_of(arena, above));
    g_string_append(where, vf_key_of(arena, member));
    return vf_arena_strdup(arena, where->str);
}

VfShape vf_shape_of(VfArena *arena, const VfJson *value, const VfJson *other)
{
    if (!value)
        return (VfShape){.type = VF_SHAPE_NOTHING};
    if (is_node(value))
        return (VfShape){.type = VF_SHAPE_NODE, .node_kind = vf_key_of(arena, value->first)};

    /* A short string where the other side has a node is a node without members, such as "unit". */
    if (value->type == VF_JSON_STRING && is_node(other) && value->length <= MAX_KIND_LENGTH) {
        const char *kind = without_quotes(arena, value->text, value->length);
        return (VfShape){.type = VF_SHAPE_NODE, .node_kind = kind};
    }
    return (VfShape){.type = SHAPE_TYPES[value->type]};
}

static const VfJson *find_inside(const VfJson *outer, guint32 outline, int depth);

static const VfJson *find_at_or_inside(const VfJson *value, guint32 outline, int depth)
{
    if (is_node(value) && vf_outline_of(value) == outline)
        return value;
    return find_inside(value, outline, depth);
}

static const VfJson *find_inside(const VfJson *outer, guint32 outline, int depth)
{
    if (!is_node(outer) || depth == 0)
        return NULL;

    const VfJson *body = outer->first;
    if (is_node(body))
        return find_at_or_inside(body, outline, depth - 1);
    if (body->type != VF_JSON_OBJECT)
        return NULL;

    VF_JSON_EACH (member, body) {
        const VfJson *found = find_at_or_inside(member, outline, depth - 1);
        if (found)
            return found;
    }
    return NULL;
}

const VfJson *vf_find_wrapped(const VfJson *outer, const VfJson *other)
{
    return find_inside(outer, vf_outline_of(other), MAX_WRAPPERS);
}
