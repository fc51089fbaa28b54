#include "checks/checks.h"
#include "borrowck/borrowck.h"

bool is_function_body(const Checker *c)
{
    return !c->constant && c->item->node->kind == N_FN;
}

static void visit_child(Checker *c, Node *child, Visitor *visit)
{
    if (!child || node_is_item(child))
        return;

    bool is_code = child->kind != N_SEGMENT && child->kind != N_UNSUPPORTED;
    if (is_code)
        visit(c, child);
}

void visit_children(Checker *c, Node *node, Visitor *visit)
{
    visit_child(c, node->pat, visit);
    visit_child(c, node->lhs, visit);
    if (node->kind != N_REPEAT)
        visit_child(c, node->rhs, visit);
    visit_child(c, node->body, visit);

    EACH (Node, element, node->list)
        visit_child(c, element, visit);
}

Type *callee_type(Checker *c, const Node *node)
{
    if (node->kind != N_CALL && node->kind != N_METHOD_CALL)
        return NULL;

    const Typed *call = find_typed(c->session, node);
    if (call->target)
        return type_new(c->session, TY_FN_DEF, call->target, call->args);
    return shallow_resolve(adjusted_type(c->session, node->callee));
}

void check_typed_body(Checker *c, Node *body)
{
    check_unreachable_code(c, body);
    check_constant_patterns(c, body);
    if (!c->has_errors)
        check_matches(c, body);
    bool has_sound_patterns = !c->has_errors;

    check_unsafety(c, body);
    check_constness(c, body);
    check_transmutes(c, body);

    /* rustc builds no graph for a body whose patterns are in error. */
    if (has_sound_patterns)
        borrow_check(c, build_mir(c, body));
}
