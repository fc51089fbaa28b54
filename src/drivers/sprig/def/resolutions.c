#include "def/resolutions.h"

VfList traits_in_scope(const Session *session, const Node *node)
{
    const VfList *traits = node_map_get(&session->resolutions.traits, node);
    if (!traits)
        return (VfList){0};
    return *traits;
}

void set_node_def(Session *session, const Node *node, Def *def)
{
    node_map_put(session, &session->resolutions.defs, node, def);
}

void set_node_owner(Session *session, const Node *node, const Def *item)
{
    node_map_put(session, &session->resolutions.owners, node, item);
}

void add_trait_in_scope(Session *session, const Node *node, const Def *trait)
{
    VfList *traits = node_map_get(&session->resolutions.traits, node);
    if (!traits) {
        traits = VF_NEW(session->arena, VfList);
        node_map_put(session, &session->resolutions.traits, node, traits);
    }
    vf_list_push(session->arena, traits, trait);
}
