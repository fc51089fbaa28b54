/* What name resolution has found out about each node, the library's nodes included. */
#pragma once

#include "def/def.h"
#include "syntax/node_map.h"

/* What an item or a binding defines, or what a path names; or NULL. */
static inline Def *node_def(const Session *session, const Node *node)
{
    return node_map_get(&session->resolutions.defs, node);
}

/* The item that the node is part of, or NULL. */
static inline const Def *node_owner(const Session *session, const Node *node)
{
    return node_map_get(&session->resolutions.owners, node);
}

/* For a method call or a path: the traits in scope that have an item of its name. */
VfList traits_in_scope(const Session *session, const Node *node);

void set_node_def(Session *session, const Node *node, Def *def);
void set_node_owner(Session *session, const Node *node, const Def *item);
void add_trait_in_scope(Session *session, const Node *node, const Def *trait);
