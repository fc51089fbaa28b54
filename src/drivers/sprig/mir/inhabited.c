/* Types that have no value. */
#include "mir/properties.h"

enum {
    MAX_TYPE_DEPTH = 8
};

typedef struct {
    Checker *c;
    int depth;
    bool is_cut_short;
} Search;

static bool is_empty(Search *search, Type *type);

/* A private field counts only where it is visible. */
static bool has_empty_field(Search *search, const Def *owner, const Type *adt)
{
    Checker *c = search->c;
    EACH (Node, node, owner->node->list) {
        const Def *field = node_def(c->session, node);
        bool is_visible = def_is(owner, N_VARIANT) || def_is_within(c->item, field->visible);
        if (is_visible && is_empty(search, field_type(c, field, adt)))
            return true;
    }
    return false;
}

static bool is_empty_adt(Search *search, const Type *adt)
{
    if (def_is(adt->def, N_UNION))
        return false;
    if (def_is(adt->def, N_STRUCT))
        return has_empty_field(search, adt->def, adt);

    EACH (Node, variant, adt->def->node->list)
        if (!has_empty_field(search, node_def(search->c->session, variant), adt))
            return false;
    return true;
}

static bool is_empty_array(Search *search, const Type *array)
{
    const Type *length = type_arg(array, 1);
    if (length->kind != TY_CONST || same_text(length->name, "0"))
        return false;
    return is_empty(search, type_arg(array, 0));
}

static bool has_empty_part(Search *search, const Type *type)
{
    switch (type->kind) {
    case TY_ADT:
        return is_empty_adt(search, type);
    case TY_ARRAY:
        return is_empty_array(search, type);
    case TY_TUPLE:
        EACH (Type, part, type->args)
            if (is_empty(search, part))
                return true;
        return false;
    default:
        return false;
    }
}

static bool is_empty(Search *search, Type *type)
{
    type = shallow_resolve(type);
    if (type->kind == TY_NEVER)
        return true;

    if (search->depth > MAX_TYPE_DEPTH) {
        search->is_cut_short = true;
        return false;
    }

    search->depth++;
    bool empty = has_empty_part(search, type);
    search->depth--;
    return empty;
}

Inhabitedness inhabitedness(Checker *c, Type *type)
{
    Search search = {.c = c};
    if (is_empty(&search, type))
        return UNINHABITED;
    if (search.is_cut_short)
        return INHABITEDNESS_UNKNOWN;
    return INHABITED;
}
