/* Where a variable or a generic parameter that is in scope may not be used. */
#include "resolve/late.h"

bool is_of_outer_item(const Resolver *r, const Def *def)
{
    return def->owner && def->owner != r->late.item && def->owner != r->late.item->parent;
}

static bool mentions_parameter(const Session *session, const Node *node)
{
    if (!node)
        return false;
    if (node->kind == N_LIFETIME)
        return !same_text(node->name.text, "'static");

    /* An alias or a projection may not use its arguments. */
    const Def *def = node->kind == N_PATH ? node_def(session, node) : NULL;
    if (node->kind == N_PATH && (!def || node->flags & F_RELATIVE || def_is(def, N_ALIAS)))
        return false;
    if (def && def->kind == DEF_PARAM)
        return true;

    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (mentions_parameter(session, node->children[i]))
            return true;
    }
    EACH (Node, element, node->list) {
        if (mentions_parameter(session, element))
            return true;
    }
    return false;
}

static bool is_generic_self(const Resolver *r, const Def *def)
{
    if (def->kind != DEF_SELF)
        return false;
    if (def_is(def->owner, N_IMPL))
        return mentions_parameter(r->session, def->owner->node->type);
    return def->owner->generics.len > 0;
}

/* A default may use only the parameters before its own, and a const parameter's type none. */
static const char *why_not_in_parameter(const Resolver *r, const Def *def)
{
    const Node *parameter = r->late.parameter;
    if (!parameter || !def->owner)
        return NULL;

    if (!r->late.in_default) {
        if (def->kind == DEF_PARAM && def->node)
            return "generic parameter in the type of a const parameter";
        return NULL;
    }

    if (def->kind == DEF_SELF && def_is_adt(def->owner))
        return "`Self` in the default of a generic parameter";
    if (def->kind == DEF_PARAM && def->order >= node_def(r->session, parameter)->order)
        return "generic parameter that is used before it is declared";
    return NULL;
}

const char *why_out_of_reach(const Resolver *r, const Def *def)
{
    if (is_of_outer_item(r, def))
        return "name of an outer item";

    const char *obstacle = why_not_in_parameter(r, def);
    if (obstacle)
        return obstacle;

    if (!def->owner || def->order > r->late.constant_start)
        return NULL;
    if (def->kind == DEF_LOCAL)
        return "variable in a constant";
    if (r->late.hides_generics && (def->kind == DEF_PARAM || is_generic_self(r, def)))
        return "generic parameter in a constant";
    return NULL;
}
