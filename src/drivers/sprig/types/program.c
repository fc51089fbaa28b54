#include "types/program.h"

Typed *typed(Session *session, const Node *node)
{
    Typed *found = find_typed(session, node);
    if (found)
        return found;

    Typed *added = VF_NEW(session->arena, Typed);
    node_map_put(session, &session->typed, node, added);
    return added;
}
