/* The values that `async` code may hold across an `.await`, which decide whether it is Send. rustc
 * finds them by liveness; this takes all that are in scope there, and so may take too many. */
#include "typeck/common.h"

/* Whether what is inside the node runs apart from the code around it. */
static bool is_own_body(const Node *node)
{
    if (node->kind == N_BLOCK)
        return node->flags & F_ASYNC;
    return node->kind == N_CLOSURE || node_is_item(node);
}

static bool has_await(const Session *session, const Node *node, const void *unused)
{
    if (is_own_body(node))
        return false;
    return node->kind == N_AWAIT || any_child(session, node, has_await, unused);
}

static void add_type(Checker *c, Type *witness, Type *type)
{
    if (!type)
        return;

    type = shallow_resolve(type);
    if (!type_is_primitive(type))
        push(c, &witness->args, type);
}

static void add_type_of(Checker *c, Type *witness, const Node *node)
{
    const Typed *result = typed_of(c, node);
    if (result && node->kind != N_LET && is_body_syntax(node))
        add_type(c, witness, result->type);
}

typedef void Collector(Checker *c, Type *witness, const Node *node);

static void collect_from_children(Checker *c, Type *witness, const Node *node, Collector *collect)
{
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (node->children[i] && is_body_syntax(node->children[i]))
            collect(c, witness, node->children[i]);
    EACH (Node, element, node->list)
        collect(c, witness, element);
}

static void collect_bindings(Checker *c, Type *witness, const Node *pattern)
{
    const Def *variable = node_def(c->session, pattern);
    if (pattern->kind == N_PAT_BINDING && variable)
        add_type(c, witness, variable->type);
    collect_from_children(c, witness, pattern, collect_bindings);
}

/* A value that is borrowed lives to the end of its statement. One that is moved doesn't. */
static void collect_temporaries(Checker *c, Type *witness, const Node *node)
{
    const Typed *result = typed_of(c, node);
    if (result && result->adjustments.len)
        add_type_of(c, witness, node);
    if (node->kind == N_BORROW || node->kind == N_FIELD_ACCESS || node->kind == N_INDEX)
        add_type_of(c, witness, without_parentheses(node->lhs));

    bool has_own_scope = node->kind == N_BLOCK || node->kind == N_STD_MACRO || is_own_body(node);
    if (!has_own_scope)
        collect_from_children(c, witness, node, collect_temporaries);
}

static void collect_live(Checker *c, Type *witness, const Node *node);

static void collect_from_block(Checker *c, Type *witness, const Node *block)
{
    bool awaits_later = false;
    for (guint i = block->list.len; i > 0; i--) {
        const Node *statement = block->list.at[i - 1];
        if (statement->kind == N_LET && awaits_later)
            collect_bindings(c, witness, statement->pat);

        if (has_await(c->session, statement, NULL)) {
            collect_live(c, witness, statement);
            awaits_later = true;
        }
    }
}

/* The node has an `.await` in it, or is evaluated beside one. */
static void collect_live(Checker *c, Type *witness, const Node *node)
{
    if (!has_await(c->session, node, NULL)) {
        add_type_of(c, witness, node);
        collect_temporaries(c, witness, node);
        return;
    }

    add_type_of(c, witness, node);
    if (node->kind == N_BLOCK)
        collect_from_block(c, witness, node);
    else if (node->kind == N_LET && node->init)
        collect_live(c, witness, node->init);
    else
        collect_from_children(c, witness, node, collect_live);

    if (node->kind == N_LET && node->body)
        collect_live(c, witness, node->body);
}

void record_witness(Checker *c, const Node *owner)
{
    Type *witness = type_unit(c->session);
    Typed *result = typed(c->session, owner);
    EACH (Place, place, result->captures)
        add_type(c, witness, captured_type(c, place));

    if (owner->kind == N_BLOCK) {
        collect_from_block(c, witness, owner);
    } else {
        EACH (Node, parameter, owner->list)
            add_type_of(c, witness, parameter->pat);
        if (has_await(c->session, owner->body, NULL))
            collect_live(c, witness, owner->body);
    }
    result->witness = witness;
}
