/* `(a, _) = e` means `{ let (lhs, _) = e; a = lhs; }`. */
#include "expand/expander.h"

typedef struct {
    Session *session;
    VfList assignments;
} Destructuring;

static Node *node_at(const Destructuring *d, NodeKind kind, const Node *origin)
{
    return node_new(d->session, kind, origin->span);
}

/* Each binding has a mark of its own, so that no other name can mean it. */
static Node *bind_place(Destructuring *d, Node *place)
{
    VfArena *arena = d->session->arena;
    Mark *mark = VF_NEW(arena, Mark);
    *mark = (Mark){NULL, node_at(d, N_MACRO_RULES, place), place->span};
    Node *binding = node_at(d, N_PAT_BINDING, place), *segment = node_at(d, N_SEGMENT, place);
    binding->name = (Ident){intern(d->session, "lhs"), {place->span.lo, place->span.hi, mark}};
    segment->name = binding->name;
    Node *statement = node_at(d, N_STATEMENT, place), *assignment = node_at(d, N_ASSIGN, place);
    assignment->name = (Ident){intern(d->session, "="), place->span};
    assignment->lhs = place;
    assignment->rhs = node_at(d, N_NAME, place);
    assignment->rhs->path = node_at(d, N_PATH, place);
    vf_list_push(arena, &assignment->rhs->path->list, segment);
    statement->lhs = assignment;
    statement->flags = F_SEMICOLON;
    vf_list_push(arena, &d->assignments, statement);
    return binding;
}

static NodeKind pattern_kind(const Node *expr)
{
    static const NodeKind kinds[NODE_KIND_COUNT] = {[N_TUPLE] = N_PAT_TUPLE,
                                                    [N_ARRAY] = N_PAT_SLICE,
                                                    [N_UNDERSCORE] = N_PAT_WILD,
                                                    [N_STRUCT_LITERAL] = N_PAT_STRUCT,
                                                    [N_FIELD_VALUE] = N_PAT_FIELD};
    if (expr->kind == N_RANGE && !expr->lhs && !expr->rhs)
        return N_PAT_REST;
    if (expr->kind == N_CALL && expr->lhs->kind == N_NAME)
        return N_PAT_TUPLE_STRUCT;
    if (expr->kind == N_PAREN && pattern_kind(expr->lhs) == N_PAT_REST)
        return N_PAT_TUPLE;
    return kinds[expr->kind] ? kinds[expr->kind] : N_PAT_BINDING;
}

static Node *as_pattern(Destructuring *d, Node *expr)
{
    VfArena *arena = d->session->arena;
    while (expr->kind == N_PAREN && pattern_kind(expr) == N_PAT_BINDING)
        expr = expr->lhs;
    if (pattern_kind(expr) == N_PAT_BINDING)
        return bind_place(d, expr);
    Node *pattern = node_at(d, pattern_kind(expr), expr);
    pattern->path = expr->kind == N_CALL ? expr->lhs->path : expr->path;
    if (expr->kind == N_FIELD_VALUE) {
        pattern->name = expr->name;
        pattern->pat = as_pattern(d, expr->lhs);
    }
    EACH (Node, element, expr->list)
        vf_list_push(arena, &pattern->list, as_pattern(d, element));
    if (expr->kind == N_PAREN || (expr->kind == N_STRUCT_LITERAL && expr->rhs))
        vf_list_push(arena, &pattern->list, node_at(d, N_PAT_REST, expr));
    return pattern;
}

void expand_destructuring(Session *session, Node *assignment)
{
    const Node *target = assignment->lhs;
    while (target->kind == N_PAREN && pattern_kind(target) == N_PAT_BINDING)
        target = target->lhs;
    if (pattern_kind(target) == N_PAT_BINDING || pattern_kind(target) == N_PAT_REST)
        return;
    Destructuring d = {session};
    Node *let = node_at(&d, N_LET, assignment);
    vf_list_push(session->arena, &d.assignments, let);
    let->pat = as_pattern(&d, assignment->lhs);
    let->rhs = assignment->rhs;
    node_reset(assignment, N_BLOCK);
    assignment->list = d.assignments;
}
