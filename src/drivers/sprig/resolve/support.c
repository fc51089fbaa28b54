/* Which items the later passes handle. */
#include "resolve/resolver.h"

static bool needs_body(const Def *item)
{
    return !def_is(item->parent, N_TRAIT) && !(item->node->flags & F_FOREIGN);
}

static const char *unsupported_value(const Def *item)
{
    const Node *node = item->node;
    EACH (Node, parameter, node->list) {
        if (parameter->flags & F_VARIADIC && !(node->flags & F_FOREIGN))
            return "variadic function";
        if (!parameter->pat && parameter->type && !def_is(item->parent, N_TRAIT))
            return "parameter without a name";
        if (parameter->flags & F_SELF &&
            (!def_is_associated(item) || parameter != node->list.at[0]))
            return "misplaced `self`";
    }
    if (node->body && node->flags & F_FOREIGN)
        return "body in an extern block";
    return !node->body && needs_body(item) ? "item without a body" : NULL;
}

const char *unsupported_item(const Def *item)
{
    const Node *node = item->node;
    if (node->flags & (F_DEFAULT | F_AUTO | F_NEGATIVE))
        return "unstable item";
    switch (node->kind) {
    case N_FN:
    case N_CONST:
        return unsupported_value(item);
    case N_ALIAS:
        return !node->type == needs_body(item) ? "type alias of an unstable form" : NULL;
    case N_MACRO:
    case N_UNSUPPORTED:
        return node_describe(node);
    default:
        break;
    }
    if (def_is_associated(item))
        return "misplaced item";
    if (node->kind == N_STATIC)
        return unsupported_value(item);
    if (node->flags & (F_FOREIGN | F_CONST))
        return "unstable item";
    return node->kind == N_MOD && node->flags & F_UNSAFE ? "unsafe module" : NULL;
}
