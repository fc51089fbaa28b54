/* A table from nodes to what one pass knows of them. A zeroed one is empty. */
#pragma once

#include "syntax/ast.h"

/* NULL if nothing was put for the node. */
static inline void *node_map_get(const NodeMap *map, const Node *node)
{
    return node->id < map->values.len ? map->values.at[node->id] : NULL;
}

void node_map_put(Session *session, NodeMap *map, const Node *node, const void *value);
