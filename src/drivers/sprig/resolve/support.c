/* Which items the later passes handle. */
#include "resolve/resolver.h"

static const char *unsupported_generics(const Node *item)
{
    if (!item->generics) return NULL;
    EACH(Node, parameter, item->generics->list)
        if (parameter->kind != N_LIFETIME_PARAM) return node_describe(parameter);
    return NULL;
}

static const char *unsupported_function(const Node *item)
{
    EACH(Node, parameter, item->list)
        if (parameter->flags || !parameter->pat) return "parameter without a name or a type";
    if (item->flags & F_ASYNC) return "async function";
    if (item->flags & (F_DEFAULT | F_SAFE) || !item->body) return "function declaration";
    return unsupported_generics(item);
}

const char *unsupported_item(const Node *item)
{
    switch (item->kind) {
    case N_MOD: return item->flags & F_UNSAFE ? "unsafe module" : NULL;
    case N_USE: case N_EXTERN_CRATE: case N_MACRO_RULES: return NULL;
    case N_FN: return unsupported_function(item);
    case N_STRUCT: return unsupported_generics(item);
    default: return node_describe(item);
    }
}
