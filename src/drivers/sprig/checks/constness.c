/* What a const, a static or a `const fn` may not do. */
#include "checks/checks.h"

static void visit_const(Checker *c, Node *node);

static bool is_const_block(const Node *node)
{
    return node->kind == N_BLOCK && node->flags & F_CONST;
}

/* Whether what is inside the node runs only when the program does. */
static bool runs_later(const Node *node)
{
    switch (node->kind) {
    case N_CLOSURE:
        return true;
    case N_BLOCK:
        return node->flags & F_ASYNC;
    case N_STD_MACRO:
        return same_text(node->name.text, "thread_local");
    default:
        return false;
    }
}

static void find_const_blocks(Checker *c, Node *node)
{
    if (is_const_block(node))
        visit_children(c, node, visit_const);
    else
        visit_children(c, node, find_const_blocks);
}

static bool is_const_callee(const Type *callee)
{
    if (!callee->def)
        return false;

    bool is_constructor = !def_is(callee->def, N_FN);
    return is_constructor || callee->def->node->flags & F_CONST;
}

static void check_callee(Checker *c, const Node *node)
{
    const Type *callee = callee_type(c, node);
    if (!callee || is_const_callee(callee))
        return;

    Span span = node->span;
    if (node->kind == N_METHOD_CALL)
        span = span_join(node->name.span, node->span);
    report(c, span, "call of a function that is not const");
}

static bool is_address_cast(Checker *c, const Node *node)
{
    if (node->kind != N_CAST || shallow_resolve(find_typed(c->session, node)->type)->kind != TY_INT)
        return false;

    const Type *operand = shallow_resolve(adjusted_type(c->session, node->operand));
    return operand->kind == TY_POINTER || type_is_fn(operand);
}

static void visit_const(Checker *c, Node *node)
{
    if (runs_later(node)) {
        visit_children(c, node, find_const_blocks);
        return;
    }

    check_callee(c, node);
    if (is_address_cast(c, node))
        report(c, node->span, "cast of a pointer to an integer in a const");
    if (node->kind == N_FOR || node->kind == N_TRY)
        abandon(c->in, "loop or `?` in a const");
    visit_children(c, node, visit_const);
}

void check_constness(Checker *c, Node *body)
{
    if (is_function_body(c) && !(c->item->node->flags & F_CONST))
        find_const_blocks(c, body);
    else
        visit_const(c, body);
}
