/* Blocks, statements, branches and jumps. */
#include "output/writer.h"

static Access access_by_pattern(const Node *pattern)
{
    if (borrows_mutably(pattern))
        return ACCESS_MUTABLE;
    return ACCESS_SHARED;
}

static RrNode *write_initializer(Writer *w, const Node *let)
{
    if (!let->init)
        return NULL;
    return write_place(w, let->init, access_by_pattern(let->pat));
}

static RrNode *write_let(Writer *w, Node *let)
{
    if (is_plain_binding(let->pat) && !let->body) {
        RrNode *plain = write_typed(w, RR_LET, node_type(w, let));
        rr_set(plain, RR_F_INIT, write_initializer(w, let));
        set_plain_binding(w, plain, let->pat);
        return plain;
    }

    RrNode *out = write_typed(w, RR_LET_PATTERN, node_type(w, let));
    rr_set(out, RR_F_INIT, write_initializer(w, let));
    rr_set(out, RR_F_PATTERN, write_pattern(w, let->pat));
    rr_set(out, RR_F_ELSE, write_expr(w, let->body));
    return out;
}

static RrNode *as_statement(Writer *w, RrKind kind, RrNode *value)
{
    if (!value)
        return NULL;
    return rr_set(rr_node(w->arena, kind), RR_F_VALUE, value);
}

/* NULL for one that prints nothing. */
static RrNode *write_statement(Writer *w, Node *statement)
{
    switch (statement->kind) {
    case N_LET:
        return write_let(w, statement);
    case N_STATEMENT:
        return as_statement(w, RR_EXPR_STMT, write_expr(w, statement->operand));
    default:
        return as_statement(w, RR_ITEM_STMT, write_item(w, statement));
    }
}

static void push_statement(Writer *w, RrNode *out, Node *statement)
{
    RrNode *written = write_statement(w, statement);
    if (!written)
        return;

    set_span(w, written, statement);
    rr_push(w->arena, out, RR_F_STMTS, written);
}

static RrNode *write_block(Writer *w, const Node *block)
{
    RrNode *out = rr_node(w->arena, RR_BLOCK);
    rr_set_number(out, RR_F_LABELED, block->name.text != NULL);
    rr_set_number(out, RR_F_UNSAFE, block->flags & F_UNSAFE);
    rr_set_number(out, RR_F_CONST, block->flags & F_CONST);

    const Node *tail = block_tail(block);
    EACH (Node, statement, block->list)
        if (statement != tail)
            push_statement(w, out, statement);
    if (tail)
        rr_set(out, RR_F_TAIL, write_expr(w, tail->operand));

    if (block->flags & F_ASYNC)
        return write_async(w, block, out);
    return out;
}

static RrNode *write_arm(Writer *w, const Node *arm)
{
    RrNode *out = rr_node(w->arena, RR_ARM);
    rr_set(out, RR_F_PATTERN, write_pattern(w, arm->pat));
    rr_set(out, RR_F_GUARD, write_expr(w, arm->guard));
    rr_set(out, RR_F_BODY, write_expr(w, arm->body));
    return out;
}

static RrNode *write_match(Writer *w, const Node *match)
{
    RrNode *out = rr_node(w->arena, RR_MATCH);
    Access access = ACCESS_SHARED;
    EACH (Node, arm, match->list) {
        rr_push(w->arena, out, RR_F_ARMS, write_arm(w, arm));
        if (borrows_mutably(arm->pat))
            access = ACCESS_MUTABLE;
    }

    rr_set(out, RR_F_EXPR, write_place(w, match->scrutinee, access));
    return out;
}

static RrNode *write_let_condition(Writer *w, const Node *expr)
{
    RrNode *out = rr_node(w->arena, RR_LET_COND);
    rr_set(out, RR_F_PATTERN, write_pattern(w, expr->pat));
    rr_set(out, RR_F_EXPR, write_initializer(w, expr));
    return out;
}

/* Which field each operand goes to, for the kinds that need no more than that. */
typedef struct {
    RrKind kind;
    RrField lhs, body, rhs;
} Form;

static const Form forms[NODE_KIND_COUNT] = {
    [N_IF] = {.kind = RR_IF, .lhs = RR_F_COND, .body = RR_F_THEN, .rhs = RR_F_ELSE},
    [N_LOOP] = {.kind = RR_LOOP, .body = RR_F_BODY},
    [N_WHILE] = {.kind = RR_WHILE, .lhs = RR_F_COND, .body = RR_F_BODY},
    [N_BREAK] = {.kind = RR_BREAK, .lhs = RR_F_VALUE},
    [N_CONTINUE] = {.kind = RR_CONTINUE},
    [N_RETURN] = {.kind = RR_RETURN, .lhs = RR_F_VALUE},
    [N_FOR] = {.kind = RR_FOR, .lhs = RR_F_ITER, .body = RR_F_BODY},
    [N_RANGE] = {.kind = RR_RANGE, .lhs = RR_F_START, .rhs = RR_F_END},
    [N_TRY] = {.kind = RR_TRY, .lhs = RR_F_EXPR},
    [N_AWAIT] = {.kind = RR_AWAIT, .lhs = RR_F_EXPR},
};

static RrNode *write_by_form(Writer *w, const Node *expr)
{
    const Form *form = &forms[expr->kind];
    bool has_row = form->kind != 0;
    if (!has_row)
        return placeholder(w, node_describe(expr));

    RrNode *out = rr_node(w->arena, form->kind);

    if (expr->pat)
        rr_set(out, RR_F_PATTERN, write_pattern(w, expr->pat));
    if (expr->lhs)
        rr_set(out, form->lhs, write_expr(w, expr->lhs));
    if (expr->body)
        rr_set(out, form->body, write_expr(w, expr->body));
    if (expr->rhs)
        rr_set(out, form->rhs, write_expr(w, expr->rhs));

    if (expr->flags & F_INCLUSIVE)
        rr_set_number(out, RR_F_INCLUSIVE, true);
    if (rr_has(out, RR_F_DEPTH))
        rr_set_number(out, RR_F_DEPTH, find_typed(w->session, expr)->jump_depth);
    return out;
}

static RrNode *write_untyped(Writer *w, const Node *expr)
{
    switch (expr->kind) {
    case N_BLOCK:
        return write_block(w, expr);
    case N_MATCH:
        return write_match(w, expr);
    case N_LET_CONDITION:
        return write_let_condition(w, expr);
    case N_CLOSURE:
        return write_closure(w, expr);
    case N_FORMAT_ARGS:
        return write_format_args(w, expr);
    case N_STD_MACRO:
        return write_macro(w, expr);
    default:
        return write_by_form(w, expr);
    }
}

RrNode *write_flow(Writer *w, Node *expr)
{
    RrNode *out = write_untyped(w, expr);
    if (rr_has(out, RR_F_TY) && !rr_get(out, RR_F_TY))
        set_type(w, out, node_type(w, expr));
    return out;
}
