#include "signatures/search.h"

bool any_node(const Session *session, VfList nodes, NodeTest *test, const void *wanted)
{
    EACH (Node, node, nodes)
        if (test(session, node, wanted))
            return true;
    return false;
}

bool any_child(const Session *session, const Node *node, NodeTest *test, const void *wanted)
{
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (node->children[i] && test(session, node->children[i], wanted))
            return true;
    return any_node(session, node->list, test, wanted);
}

static bool holds_kind(const Session *session, const Node *node, const void *wanted)
{
    const NodeKind *kind = wanted;
    return node->kind == *kind || any_child(session, node, holds_kind, wanted);
}

bool holds_node_kind(const Node *node, NodeKind kind)
{
    return node && holds_kind(NULL, node, &kind);
}

bool path_starts_with(const Session *session, const Node *node, DefKind kind)
{
    if (node->kind != N_PATH)
        return false;

    const Def *def = node_def(session, node);
    return def && def->kind == kind;
}

const Def *named_by(const Session *session, const Node *type)
{
    if (type->kind != N_TYPE_PATH || type->path->flags & F_RELATIVE)
        return NULL;
    return node_def(session, type->path);
}

bool is_external_node(const Session *session, const Node *node)
{
    const Def *owner = node_owner(session, node);
    return owner && def_is_external(owner);
}

VfList all_fields(Session *session, const Node *adt)
{
    if (adt->kind != N_ENUM)
        return adt->list;

    VfList fields = {0};
    EACH (Node, variant, adt->list)
        EACH (Node, field, variant->list)
            vf_list_push(session->arena, &fields, field);
    return fields;
}

bool is_in_body(const Session *session, const Node *node)
{
    const Def *owner = node_owner(session, node);
    if (!owner || !owner->node->body)
        return false;

    Span body = owner->node->body->span;
    return body.lo <= node->span.lo && node->span.hi <= body.hi;
}
