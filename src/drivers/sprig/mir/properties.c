#include "mir/properties.h"

enum {
    MAX_DROP_DEPTH = 32
};

bool moves_by_default(Checker *c, Type *type)
{
    type = shallow_resolve(type);
    if (type->kind == TY_REF)
        return is_mutable_pointer(type);
    if (type_is_primitive(type) || type_is_fn(type) || type->kind == TY_POINTER)
        return false;
    if (is_unit(type) || is_unsized(type))
        return false;
    return !may_implement(c, lang_item(c->in, "copy"), type, NULL);
}

bool has_destructor(Checker *c, Type *type)
{
    type = shallow_resolve(type);
    return type->kind == TY_ADT && !is_box_type(type) && implements_lang(c, "drop", type);
}

static bool has_drop_glue(Checker *c, Type *type, int depth);

static bool has_field_to_drop(Checker *c, const Node *owner, const Type *adt, int depth)
{
    EACH (Node, field, owner->list)
        if (has_drop_glue(c, field_type(c, node_def(c->session, field), adt), depth + 1))
            return true;
    return false;
}

static bool adt_has_drop_glue(Checker *c, Type *adt, int depth)
{
    if (is_box_type(adt) || has_destructor(c, adt))
        return true;
    if (is_lang(adt->def, "manually_drop") || def_is(adt->def, N_UNION))
        return false;
    if (def_is(adt->def, N_STRUCT))
        return has_field_to_drop(c, adt->def->node, adt, depth);

    EACH (Node, variant, adt->def->node->list)
        if (has_field_to_drop(c, variant, adt, depth))
            return true;
    return false;
}

static bool has_drop_glue(Checker *c, Type *type, int depth)
{
    if (depth > MAX_DROP_DEPTH)
        abandon(c->in, "type that is nested too deeply to drop");

    type = shallow_resolve(type);
    switch (type->kind) {
    case TY_ADT:
        return moves_by_default(c, type) && adt_has_drop_glue(c, type, depth);
    case TY_TUPLE:
        EACH (Type, part, type->args)
            if (has_drop_glue(c, part, depth + 1))
                return true;
        return false;
    case TY_ARRAY:
        if (same_text(type_arg(type, 1)->name, "0"))
            return false;
        return has_drop_glue(c, type_arg(type, 0), depth + 1);
    case TY_SLICE:
        return has_drop_glue(c, type_arg(type, 0), depth + 1);
    case TY_CLOSURE:
        return has_drop_glue(c, type_arg(type, CLOSURE_CAPTURES), depth + 1);
    case TY_DYN:
    case TY_COROUTINE:
        return true;
    default:
        return type_is_abstract(type) && moves_by_default(c, type);
    }
}

bool needs_drop(Checker *c, Type *type)
{
    return has_drop_glue(c, type, 0);
}
