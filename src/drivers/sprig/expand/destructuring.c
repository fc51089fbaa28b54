/* `(a, _) = e` means `{ let (lhs, _) = e; a = lhs; }`. */
#include "expand/expand.h"

typedef struct {
    Session *session;
    VfList statements;
} Destructuring;

static Node *node_at(const Destructuring *d, NodeKind kind, const Node *origin)
{
    return node_new(d->session, kind, origin->span);
}

/* Returns a binding, and adds the statement that assigns it to the place. */
static Node *bind_place(Destructuring *d, Node *place)
{
    /* Each binding has a mark of its own, so that no other name can mean it. */
    Mark *mark = VF_NEW(d->session->arena, Mark);
    *mark = (Mark){.macro = node_at(d, N_MACRO_RULES, place), .call = place->span};
    Node *binding = node_at(d, N_PAT_BINDING, place);
    binding->name = (Ident){.text = intern(d->session, "lhs"), .span = place->span};
    binding->name.span.mark = mark;

    Node *value = node_at(d, N_NAME, place);
    value->path = single_segment_path(d->session, binding->name, place->span);

    Node *assignment = node_at(d, N_ASSIGN, place);
    assignment->name = (Ident){.text = intern(d->session, "="), .span = place->span};
    assignment->lhs = place;
    assignment->rhs = value;

    Node *statement = node_at(d, N_STATEMENT, place);
    statement->operand = assignment;
    statement->flags = F_SEMICOLON;
    vf_list_push(d->session->arena, &d->statements, statement);
    return binding;
}

/* N_PAT_BINDING for a place. */
static NodeKind pattern_kind(const Node *expr)
{
    switch (expr->kind) {
    case N_TUPLE:
        return N_PAT_TUPLE;
    case N_ARRAY:
        return N_PAT_SLICE;
    case N_UNDERSCORE:
        return N_PAT_WILD;
    case N_STRUCT_LITERAL:
        return N_PAT_STRUCT;
    case N_FIELD_VALUE:
        return N_PAT_FIELD;
    default:
        break;
    }

    if (expr->kind == N_RANGE && !expr->lhs && !expr->rhs)
        return N_PAT_REST;
    if (expr->kind == N_CALL && expr->callee->kind == N_NAME)
        return N_PAT_TUPLE_STRUCT;
    if (expr->kind == N_PAREN && pattern_kind(expr->operand) == N_PAT_REST)
        return N_PAT_TUPLE;
    return N_PAT_BINDING;
}

/* Those of `(..)` make a tuple, and stay. */
static Node *without_grouping(Node *expr)
{
    while (expr->kind == N_PAREN && pattern_kind(expr) == N_PAT_BINDING)
        expr = expr->operand;
    return expr;
}

static Node *as_pattern(Destructuring *d, Node *written)
{
    VfArena *arena = d->session->arena;
    Node *expr = without_grouping(written);
    NodeKind kind = pattern_kind(expr);
    if (kind == N_PAT_BINDING)
        return bind_place(d, expr);

    Node *pattern = node_at(d, kind, expr);
    pattern->path = expr->path;
    if (expr->kind == N_CALL)
        pattern->path = expr->callee->path;
    if (expr->kind == N_FIELD_VALUE) {
        pattern->name = expr->name;
        pattern->pat = as_pattern(d, expr->operand);
    }
    EACH (Node, element, expr->list)
        vf_list_push(arena, &pattern->list, as_pattern(d, element));

    bool has_rest = expr->kind == N_PAREN || (expr->kind == N_STRUCT_LITERAL && expr->base);
    if (has_rest)
        vf_list_push(arena, &pattern->list, node_at(d, N_PAT_REST, expr));
    return pattern;
}

void expand_destructuring(Session *session, Node *assignment)
{
    NodeKind kind = pattern_kind(without_grouping(assignment->lhs));
    if (kind == N_PAT_BINDING || kind == N_PAT_REST)
        return;

    Destructuring d = {.session = session};
    Node *let = node_at(&d, N_LET, assignment);
    vf_list_push(session->arena, &d.statements, let);
    let->pat = as_pattern(&d, assignment->lhs);
    let->init = assignment->rhs;

    node_reset(assignment, N_BLOCK);
    assignment->list = d.statements;
}
