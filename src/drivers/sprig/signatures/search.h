/* Searches through the syntax of a signature. */
#pragma once

#include "def/resolutions.h"

typedef bool NodeTest(const Session *session, const Node *node, const void *wanted);

/* Whether the test holds for a child of the node or an element of its list. */
bool any_child(const Session *session, const Node *node, NodeTest *test, const void *wanted);
bool any_node(const Session *session, VfList nodes, NodeTest *test, const void *wanted);

/* Whether the node, which may be NULL, is or holds one of that kind. */
bool holds_node_kind(const Node *node, NodeKind kind);

/* A pattern, a statement or an expression: what a search for a signature's types leaves out. */
static inline bool is_body_syntax(const Node *node)
{
    return node->kind >= N_PAT_BINDING;
}

/* The list of an N_GENERICS or N_ARGUMENTS that may be NULL. */
static inline VfList list_of(const Node *node)
{
    if (!node)
        return (VfList){0};
    return node->list;
}

/* Whether the node is a path that starts with a Def of that kind. */
bool path_starts_with(const Session *session, const Node *node, DefKind kind);

/* The Def that a type's syntax is no more than the name of, or NULL. */
const Def *named_by(const Session *session, const Node *type);

/* Each N_FIELD of a struct, a union or an enum. */
VfList all_fields(Session *session, const Node *adt);

/* Whether the node is inside its item's body, and not in the signature. */
bool is_in_body(const Session *session, const Node *node);

/* Whether the node is part of another crate's item. */
bool is_external_node(const Session *session, const Node *node);
