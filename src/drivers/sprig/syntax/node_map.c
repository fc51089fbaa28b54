#include "syntax/node_map.h"

void node_map_put(Session *session, NodeMap *map, const Node *node, const void *value)
{
    g_assert(node->id != 0);
    while (map->values.len <= node->id)
        vf_list_push(session->arena, &map->values, NULL);
    map->values.at[node->id] = (void *)value;
}
