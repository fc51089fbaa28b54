/* Finds the patterns that must cover every value. */
#include "checks/checks.h"
#include "checks/usefulness.h"

static void require_exhaustive(Checker *c, Type *type, VfList patterns, Span blamed)
{
    switch (coverage_of(c, type, patterns)) {
    case COVERS_ALL:
        break;
    case COVERS_SOME:
        report(c, blamed, "patterns that don't cover every value");
        break;
    case COVERAGE_UNKNOWN:
        abandon(c->in, "patterns that may not cover every value");
    }
}

static void require_irrefutable(Checker *c, Node *pattern, Type *type)
{
    if (pattern->kind == N_PAT_BINDING && !pattern->pat)
        return;

    VfList patterns = {0};
    vf_list_push(c->session->arena, &patterns, pattern);
    require_exhaustive(c, type, patterns, pattern->span);
}

/* Before the references that the pattern looks through. */
static Type *matched_type(const Session *session, const Node *pattern)
{
    const Typed *result = find_typed(session, pattern);
    if (!result->adjustments.len)
        return result->type;

    const Adjustment *outermost = result->adjustments.at[0];
    return outermost->type;
}

static void check_arms(Checker *c, const Node *match)
{
    VfList patterns = {0};
    EACH (Node, arm, match->list)
        if (!arm->guard)
            vf_list_push(c->session->arena, &patterns, arm->pat);

    Type *type = adjusted_type(c->session, match->scrutinee);
    require_exhaustive(c, type, patterns, match->scrutinee->span);
}

static void visit(Checker *c, Node *node)
{
    switch (node->kind) {
    case N_LET:
        if (!node->body)
            require_irrefutable(c, node->pat, find_typed(c->session, node)->type);
        break;
    case N_FOR:
    case N_PARAM:
        require_irrefutable(c, node->pat, matched_type(c->session, node->pat));
        break;
    case N_MATCH:
        check_arms(c, node);
        break;
    default:
        break;
    }
    visit_children(c, node, visit);
}

void check_matches(Checker *c, Node *body)
{
    if (is_function_body(c)) {
        EACH (Node, parameter, c->item->node->list)
            visit(c, parameter);
    }
    visit(c, body);
}
