/* Which items the later passes handle. Each function returns the construct at fault, or NULL. */
#include "resolve/early.h"

static bool needs_body(const Def *item)
{
    return !def_is(item->parent, N_TRAIT) && !(item->node->flags & F_FOREIGN);
}

static const char *unsupported_parameter(const Def *function, const Node *parameter)
{
    if (parameter->flags & F_VARIADIC && !(function->node->flags & F_FOREIGN))
        return "variadic function";
    if (!parameter->pat && parameter->type && !def_is(function->parent, N_TRAIT))
        return "parameter without a name";

    bool may_be_self = def_is_associated(function) && parameter == function->node->list.at[0];
    if (parameter->flags & F_SELF && !may_be_self)
        return "misplaced `self`";
    return NULL;
}

static const char *unsupported_value(const Def *item)
{
    const Node *node = item->node;
    EACH (Node, parameter, node->list) {
        const char *construct = unsupported_parameter(item, parameter);
        if (construct)
            return construct;
    }

    if (node->body && node->flags & F_FOREIGN)
        return "body in an extern block";
    if (!node->body && needs_body(item))
        return "item without a body";
    return NULL;
}

static const char *unsupported_alias(const Def *item)
{
    bool has_type = item->node->type != NULL;
    if (has_type != needs_body(item))
        return "type alias of an unstable form";
    return NULL;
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
        return unsupported_alias(item);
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
    if (node->kind == N_MOD && node->flags & F_UNSAFE)
        return "unsafe module";
    return NULL;
}
