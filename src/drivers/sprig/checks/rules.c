/* The rules that apply to a body once it has types and no error: patterns must cover every value,
 * unsafe operations need `unsafe`, and a const may call only what is const. */
#include "checks/checks.h"
#include "typeck/checker.h"

static void require_irrefutable(Checker *c, Node *pattern, Type *type)
{
    require_exhaustive(c, type, (VfList){(void **)&pattern, 1, 1}, pattern->span);
}

/* Before the references that the pattern looks through. */
static Type *matched_type(const Session *session, const Node *pattern)
{
    const Typed *result = find_typed(session, pattern);
    return result->adjustments.len ? ((Adjustment *)result->adjustments.at[0])->type : result->type;
}

static void check_coverage(Checker *c, Node *node)
{
    if (node->kind == N_LET && !node->body)
        require_irrefutable(c, node->pat, find_typed(c->session, node)->type);
    if (node->kind == N_FOR)
        require_irrefutable(c, node->pat, matched_type(c->session, node->pat));
    if (node->kind == N_CLOSURE) {
        EACH (Node, parameter, node->list)
            require_irrefutable(c, parameter->pat, matched_type(c->session, parameter->pat));
    }
    if (node->kind != N_MATCH)
        return;
    VfList patterns = {0};
    EACH (Node, arm, node->list)
        if (!arm->lhs)
            vf_list_push(c->session->arena, &patterns, arm->pat);
    require_exhaustive(c, adjusted_type(c->session, node->lhs), patterns, node->lhs->span);
}

/* The TY_FN_DEF or TY_FN_POINTER that the node calls, if it is a call. */
static Type *callee_of(Checker *c, const Node *node)
{
    if (node->kind == N_METHOD_CALL ||
        (node->kind == N_CALL && find_typed(c->session, node)->target))
        return type_new(c->session, TY_FN_DEF, find_typed(c->session, node)->target,
                        find_typed(c->session, node)->args);
    return node->kind == N_CALL ? shallow_resolve(adjusted_type(c->session, node->lhs)) : NULL;
}

static void check_safety(Checker *c, const Node *node)
{
    const Type *callee = callee_of(c, node);
    const Def *target = find_typed(c->session, node) ? find_typed(c->session, node)->target : NULL;
    bool calls_unsafe = callee && (callee->kind == TY_FN_DEF ? is_unsafe_item(callee->def->node)
                                                             : callee->flags & F_UNSAFE);
    if (calls_unsafe || (node->kind == N_DEREF &&
                         shallow_resolve(adjusted_type(c->session, node->lhs))->kind == TY_POINTER))
        report(c, node->span, "unsafe operation");
    bool is_static = def_is(target, N_STATIC) &&
                     (target->node->flags & F_MUTABLE || is_unsafe_item(target->node));
    if (is_static || (node->kind == N_FIELD_ACCESS && target && def_is(target->parent, N_UNION)))
        report(c, node->span, "unsafe operation");
    if (node->kind == N_PAT_STRUCT &&
        def_is(shallow_resolve(find_typed(c->session, node)->type)->def, N_UNION))
        abandon(c->in, "operation that may need `unsafe`");
}

/* The part of an operand that needs `unsafe`, if any does: it is safe to write a union's field, and
 * to take the raw address of that, of a static or of a pointer's target. */
static Node *checked_part(const Node *node, Node *operand)
{
    if (operand != node->lhs || (node->kind != N_ASSIGN && node->kind != N_RAW_BORROW))
        return operand;
    Node *place = without_parentheses(operand);
    if (node->kind == N_RAW_BORROW && (place->kind == N_NAME || place->kind == N_DEREF))
        return place->lhs;
    while (place->kind == N_FIELD_ACCESS)
        place = without_parentheses(place->lhs);
    return place;
}

static void check_constness(Checker *c, const Node *node)
{
    const Type *callee = callee_of(c, node);
    if (callee &&
        (!callee->def || (def_is(callee->def, N_FN) && !(callee->def->node->flags & F_CONST))))
        report(c, node->kind == N_METHOD_CALL ? span_join(node->name.span, node->span) : node->span,
               "call of a function that is not const");
    if (node->kind == N_FOR || node->kind == N_TRY)
        abandon(c->in, "loop or `?` in a const");
}

static void visit(Checker *c, Node *node, bool is_safe, bool is_const)
{
    if (!node || node_is_item(node) || node->kind < N_PAT_BINDING)
        return;
    is_safe = is_safe && !(node->kind == N_BLOCK && node->flags & F_UNSAFE);
    check_coverage(c, node);
    if (is_safe)
        check_safety(c, node);
    if (node->kind == N_CLOSURE || (node->kind == N_BLOCK && node->flags & (F_ASYNC | F_CONST)))
        is_const = node->flags & F_CONST;
    /* Its operand is run when a thread first asks. */
    if (node->kind == N_STD_MACRO && same_text(node->name.text, "thread_local"))
        is_const = false;
    if (is_const)
        check_constness(c, node);
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (node->kind != N_REPEAT || node->children[i] != node->rhs)
            visit(c, checked_part(node, node->children[i]), is_safe, is_const);
    EACH (Node, element, node->list)
        visit(c, element, is_safe, is_const);
}

void check_rules(Checker *c, Node *body)
{
    const Node *item = c->item->node;
    if (item->kind == N_FN && !c->constant) {
        EACH (Node, parameter, item->list)
            require_irrefutable(c, parameter->pat, body_type(c, parameter->type));
    }
    visit(c, body, c->constant || !(item->flags & F_UNSAFE),
          c->constant || item->kind != N_FN || item->flags & F_CONST);
}
