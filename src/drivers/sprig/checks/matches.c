/* Finds the patterns that must cover every value, and those that no value gets to. */
#include "checks/checks.h"
#include "checks/usefulness.h"
#include "lint_levels/levels.h"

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

static void push_candidate(Checker *c, VfList *candidates, const Node *arm, const Node *pattern)
{
    Candidate *candidate = VF_NEW(c->session->arena, Candidate);
    *candidate = (Candidate){.pattern = pattern, .has_guard = arm->kind == N_ARM && arm->guard};
    push(c, candidates, candidate);
}

/* One for each of its outermost alternatives. */
static void push_candidates(Checker *c, VfList *candidates, const Node *arm)
{
    if (arm->pat->kind != N_PAT_OR) {
        push_candidate(c, candidates, arm, arm->pat);
        return;
    }
    EACH (Node, alternative, arm->pat->list)
        push_candidate(c, candidates, arm, alternative);
}

static void report_useless(Checker *c, const Node *arm, VfList candidates)
{
    bool is_useful = false;
    EACH (Candidate, candidate, candidates)
        is_useful |= candidate->is_useful;
    if (!is_useful) {
        lint_report(c->session, arm, "unreachable_patterns", arm->pat->span);
        return;
    }

    EACH (Candidate, candidate, candidates)
        if (!candidate->is_useful)
            lint_report(c->session, arm, "unreachable_patterns", candidate->pattern->span);
}

/* Each of `arms` has a `pat`. */
static void check_unreachable_patterns(Checker *c, Type *type, VfList arms)
{
    if (!lint_is_denied_anywhere(c->session, "unreachable_patterns"))
        return;

    VfList candidates = {0};
    EACH (Node, arm, arms)
        push_candidates(c, &candidates, arm);
    find_useful(c, type, candidates);

    VfList own = {.at = candidates.at};
    EACH (Node, arm, arms) {
        own.len = arm->pat->kind == N_PAT_OR ? arm->pat->list.len : 1;
        report_useless(c, arm, own);
        own.at += own.len;
    }
}

static void check_alternatives(Checker *c, Node *let)
{
    if (!let->init || let->pat->kind != N_PAT_OR)
        return;

    VfList arms = {0};
    push(c, &arms, let);
    check_unreachable_patterns(c, adjusted_type(c->session, let->init), arms);
}

static void check_arms(Checker *c, const Node *match)
{
    VfList patterns = {0};
    EACH (Node, arm, match->list)
        if (!arm->guard)
            vf_list_push(c->session->arena, &patterns, arm->pat);

    Type *type = adjusted_type(c->session, match->scrutinee);
    require_exhaustive(c, type, patterns, match->scrutinee->span);
    check_unreachable_patterns(c, type, match->list);
}

/* A variant that is not in scope makes a binding, which matches anything (E0170). */
static void check_binding_name(Checker *c, const Node *binding)
{
    if (binding->pat || typed_of(c, binding)->mode)
        return;

    const Type *type = shallow_resolve(node_def(c->session, binding)->type);
    while (type->kind == TY_REF)
        type = type_arg(type, 0);
    if (type->kind != TY_ADT || !def_is(type->def, N_ENUM))
        return;

    EACH (Node, variant, type->def->node->list)
        if (variant->flags & F_UNIT && variant->name.text == binding->name.text)
            lint_report(c->session, binding, "bindings_with_variant_name", binding->span);
}

static void visit(Checker *c, Node *node)
{
    switch (node->kind) {
    case N_LET:
        if (!node->body)
            require_irrefutable(c, node->pat, find_typed(c->session, node)->type);
        check_alternatives(c, node);
        break;
    case N_LET_CONDITION:
        check_alternatives(c, node);
        break;
    case N_PAT_BINDING:
        check_binding_name(c, node);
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
