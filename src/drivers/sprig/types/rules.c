/* The rules that apply to a body once it has types and no error: patterns must cover every value,
 * unsafe operations need `unsafe`, and a const may call only what is const. */
#include "types/checker.h"

static void require_irrefutable(Checker *c, Node *pattern, Type *type)
{
    require_exhaustive(c, type, (VfList){(void **)&pattern, 1, 1}, pattern->span);
}

static void check_coverage(Checker *c, Node *node)
{
    if (node->kind == N_LET && !node->body)
        require_irrefutable(c, node->pat, node->typed->type);
    if (node->kind != N_MATCH)
        return;
    VfList patterns = {0};
    EACH (Node, arm, node->list)
        if (!arm->lhs)
            vf_list_push(c->session->arena, &patterns, arm->pat);
    require_exhaustive(c, adjusted_type(node->lhs), patterns, node->lhs->span);
}

/* The TY_FN_DEF or TY_FN_POINTER that the node calls, if it is a call. */
static Type *callee_of(Checker *c, const Node *node)
{
    if (node->kind == N_METHOD_CALL)
        return type_new(c->session, TY_FN_DEF, node->typed->target, node->typed->args);
    return node->kind == N_CALL ? known(adjusted_type(node->lhs)) : NULL;
}

static void check_safety(Checker *c, const Node *node)
{
    const Type *callee = callee_of(c, node);
    const Def *target = node->typed ? node->typed->target : NULL;
    bool calls_unsafe =
        callee && (callee->def ? is_unsafe_item(callee->def->node) : callee->flags & F_UNSAFE);
    if (calls_unsafe ||
        (node->kind == N_DEREF && known(adjusted_type(node->lhs))->kind == TY_POINTER))
        report(c, node->span, "unsafe operation");
    /* Some uses of these are safe. */
    bool is_static = def_is(target, N_STATIC) &&
                     (target->node->flags & F_MUTABLE || is_unsafe_item(target->node));
    if (is_static || (target && node->kind != N_FIELD_VALUE && def_is(target->parent, N_UNION)))
        abandon(c->in, "operation that may need `unsafe`");
}

static void check_constness(Checker *c, const Node *node)
{
    const Type *callee = callee_of(c, node);
    if (callee &&
        (!callee->def || (def_is(callee->def, N_FN) && !(callee->def->node->flags & F_CONST))))
        report(c, node->span, "call of a function that is not const");
}

static void visit(Checker *c, Node *node, bool is_safe)
{
    if (!node || node_is_item(node) || node->kind < N_PAT_BINDING)
        return;
    is_safe = is_safe && !(node->kind == N_BLOCK && node->flags & F_UNSAFE);
    check_coverage(c, node);
    if (is_safe)
        check_safety(c, node);
    if (c->constant || !def_is(c->item, N_FN) || c->item->node->flags & F_CONST)
        check_constness(c, node);
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (node->kind != N_REPEAT || node->children[i] != node->rhs)
            visit(c, node->children[i], is_safe);
    EACH (Node, element, node->list)
        visit(c, element, is_safe);
}

void check_rules(Checker *c, Node *body)
{
    const Node *item = c->item->node;
    if (item->kind == N_FN && !c->constant) {
        EACH (Node, parameter, item->list)
            require_irrefutable(c, parameter->pat, body_type(c, parameter->type));
    }
    visit(c, body, c->constant || !(item->flags & F_UNSAFE));
}
