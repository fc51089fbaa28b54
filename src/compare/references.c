#include "references.h"

#include "align.h"
#include "nodes.h"

enum {
    MAX_PATH_DEPTH = 4, /* the node, its members, the list, and an object in that */
    MAX_SEGMENTS = 32,
};

static bool is_id(const VfJson *value)
{
    return is_node(value) && vf_is_whole_number(value->first);
}

static const VfJson *name_member(const VfJson *object)
{
    const VfJson *name = vf_json_get(object, "name");
    return name && name->type == VF_JSON_STRING ? name : NULL;
}

static bool is_segment(const VfJson *value)
{
    if (value->type != VF_JSON_OBJECT || is_node(value) || !name_member(value))
        return false;

    VF_JSON_EACH (member, value)
        if (is_container(member))
            return false;
    return true;
}

/* NULL unless the value is a path. */
static const VfJson *segments_of(const VfJson *value)
{
    if (!is_node(value) || value->first->type != VF_JSON_OBJECT || name_member(value->first))
        return NULL;

    const VfJson *list = NULL;
    VF_JSON_EACH (member, value->first) {
        if (!is_container(member))
            continue;
        if (list || member->type != VF_JSON_ARRAY || member->count == 0)
            return NULL;
        if (member->count > MAX_SEGMENTS)
            return NULL;
        list = member;
    }

    VF_JSON_EACH (segment, list)
        if (!is_segment(segment))
            return NULL;
    return list;
}

const VfJson *vf_reference_around(const VfJson *value)
{
    for (int depth = 0; value && depth <= MAX_PATH_DEPTH; depth++) {
        /* One without a key has no place to name. */
        if (value->key && (is_id(value) || segments_of(value)))
            return value;
        value = value->parent;
    }
    return NULL;
}

static bool declares_id(const VfJson *value)
{
    return value->type == VF_JSON_OBJECT && is_id(value->first) && name_member(value);
}

bool vf_reference_is_declaration(const VfJson *reference)
{
    return reference->index == 0 && declares_id(reference->parent);
}

static char *id_text(const VfJson *id)
{
    const VfJson *member = id->first;
    return g_strdup_printf("%.*s%.*s", (int)member->key_length, member->key, (int)member->length,
                           member->text);
}

static void add_declarations(GHashTable *by_id, const VfJson *value)
{
    VF_JSON_EACH (child, value)
        add_declarations(by_id, child);
    if (declares_id(value))
        g_hash_table_insert(by_id, id_text(value->first), (void *)value);
}

static const VfJson *declaration_of(Declarations *declarations, const VfJson *id)
{
    if (!declarations->by_id) {
        declarations->by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        add_declarations(declarations->by_id, vf_root_of(id));
    }

    g_autofree char *text = id_text(id);
    return g_hash_table_lookup(declarations->by_id, text);
}

/* The nearest object above a declaration that starts with an id of the same key, or NULL. */
static const VfJson *owner_of(const VfJson *declaration)
{
    for (const VfJson *above = declaration->parent; above; above = above->parent) {
        bool starts_with_id = above->type == VF_JSON_OBJECT && is_id(above->first);
        if (starts_with_id && vf_same_key(above->first, declaration->first))
            return above;
    }
    return NULL;
}

/* An object without a name goes by its key, such as `impl`. Takes NULL too. */
static const char *name_of(VfArena *arena, const VfJson *object)
{
    if (!object)
        return "";

    const VfJson *name = name_member(object);
    if (name)
        return vf_arena_strndup(arena, name->text + 1, name->length - 2);
    return object->key ? vf_key_of(arena, object) : "";
}

const char *vf_reference_name(Declarations *declarations, VfArena *arena, const VfJson *reference)
{
    const VfJson *named = NULL;
    const VfJson *owner = NULL;
    if (is_id(reference)) {
        named = declaration_of(declarations, reference);
        owner = named ? owner_of(named) : NULL;
    } else {
        VF_JSON_EACH (segment, segments_of(reference)) {
            owner = named;
            named = segment;
        }
    }
    if (!named)
        return NULL;

    const char *prefix = name_of(arena, owner);
    return vf_arena_printf(arena, "\"%s%s%s\"", prefix, *prefix ? "::" : "", name_of(arena, named));
}

void vf_declarations_clear(Declarations *declarations)
{
    g_clear_pointer(&declarations->by_id, g_hash_table_unref);
}
