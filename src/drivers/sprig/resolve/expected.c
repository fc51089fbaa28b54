/* What kind of thing a path must name where it stands. */
#include "resolve/late.h"

static bool is_constructor(const Def *def, guint32 shape)
{
    return (def_is(def, N_STRUCT) || def_is(def, N_VARIANT)) && def->node->flags & shape;
}

static bool may_have_fields(const Def *def)
{
    return def_is(def, N_STRUCT) || def_is(def, N_UNION) || def_is(def, N_VARIANT) ||
           def_is(def, N_ALIAS) || def->kind == DEF_SELF || same_text(def->name, "Self");
}

bool fits_place(const Def *def, NodeKind place)
{
    switch (place) {
    case N_BOUND:
    case N_IMPL:
    case N_PATH:
        return def_is(def, N_TRAIT);
    case N_STRUCT_LITERAL:
    case N_PAT_STRUCT:
        return may_have_fields(def);
    case N_PAT_PATH:
        return def->kind == DEF_SELF || is_constructor(def, F_UNIT) || def_is(def, N_CONST);
    case N_PAT_TUPLE_STRUCT:
        return def->kind == DEF_SELF || is_constructor(def, F_TUPLE);
    case N_TYPE_PATH:
        return !def_is(def, N_MOD) && !def_is(def, N_VARIANT);
    default:
        return !def_is(def, N_MOD);
    }
}

Namespace namespace_of(NodeKind place)
{
    if (place == N_NAME || place == N_PAT_PATH || place == N_PAT_TUPLE_STRUCT)
        return NS_VALUE;
    return NS_TYPE;
}
