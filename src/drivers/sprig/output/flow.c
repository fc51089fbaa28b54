/* Blocks, statements, branches and jumps. */
#include "output/writer.h"

static RrNode *write_let(Writer *w, Node *let)
{
    bool is_plain = is_plain_binding(let->pat) && !let->body;
    RrNode *out = with_type(w, rr_node(w->arena, is_plain ? RR_LET : RR_LET_PATTERN),
                            find_typed(w->session, let)->type);
    rr_set(out, RR_F_INIT, let->rhs ? write_place(w, let->rhs, borrows_mutably(let->pat)) : NULL);
    if (!is_plain)
        return rr_set(rr_set(out, RR_F_PATTERN, write_pattern(w, let->pat)), RR_F_ELSE,
                      write_expr(w, let->body));
    rr_set_number(out, RR_F_MUTABLE, let->pat->flags & F_MUTABLE);
    return rr_set_local(out, let->pat->name.text, node_def(w->session, let->pat));
}

/* NULL for one that prints nothing. */
static RrNode *write_statement(Writer *w, Node *statement)
{
    if (statement->kind == N_LET)
        return write_let(w, statement);
    bool is_expr = statement->kind == N_STATEMENT;
    RrNode *value = is_expr ? write_expr(w, statement->lhs) : write_item(w, statement);
    return value
               ? rr_set(rr_node(w->arena, is_expr ? RR_EXPR_STMT : RR_ITEM_STMT), RR_F_VALUE, value)
               : NULL;
}

static RrNode *write_block(Writer *w, const Node *block)
{
    RrNode *out =
        rr_set_number(rr_node(w->arena, RR_BLOCK), RR_F_LABELED, block->name.text != NULL);
    rr_set_number(out, RR_F_UNSAFE, block->flags & F_UNSAFE);
    rr_set_number(out, RR_F_CONST, block->flags & F_CONST);
    const Node *tail = block_tail(block);
    EACH (Node, statement, block->list) {
        RrNode *written = statement == tail ? NULL : write_statement(w, statement);
        if (written)
            rr_push(w->arena, out, RR_F_STMTS, located(w, written, statement));
    }
    rr_set(out, RR_F_TAIL, tail ? write_expr(w, tail->lhs) : NULL);
    return block->flags & F_ASYNC ? write_async(w, block, out) : out;
}

static RrNode *write_match(Writer *w, const Node *match)
{
    RrNode *out = rr_node(w->arena, RR_MATCH);
    bool mutably = false;
    EACH (Node, arm, match->list) {
        RrNode *written =
            rr_set(rr_node(w->arena, RR_ARM), RR_F_PATTERN, write_pattern(w, arm->pat));
        rr_set(written, RR_F_GUARD, write_expr(w, arm->lhs));
        rr_push(w->arena, out, RR_F_ARMS, rr_set(written, RR_F_BODY, write_expr(w, arm->body)));
        mutably |= borrows_mutably(arm->pat);
    }
    return rr_set(out, RR_F_EXPR, write_place(w, match->lhs, mutably));
}

static RrNode *write_let_condition(Writer *w, const Node *expr)
{
    RrNode *out = rr_set(rr_node(w->arena, RR_LET_COND), RR_F_PATTERN, write_pattern(w, expr->pat));
    return rr_set(out, RR_F_EXPR, write_place(w, expr->rhs, borrows_mutably(expr->pat)));
}

/* Which field each operand goes to, for the kinds that need no more than that. */
static const struct {
    RrKind kind;
    RrField lhs, body, rhs;
} forms[NODE_KIND_COUNT] = {
    [N_IF] = {RR_IF, RR_F_COND, RR_F_THEN, RR_F_ELSE},
    [N_LOOP] = {RR_LOOP, .body = RR_F_BODY},
    [N_WHILE] = {RR_WHILE, RR_F_COND, RR_F_BODY},
    [N_BREAK] = {RR_BREAK, RR_F_VALUE},
    [N_CONTINUE] = {RR_CONTINUE},
    [N_RETURN] = {RR_RETURN, RR_F_VALUE},
    [N_FOR] = {RR_FOR, RR_F_ITER, RR_F_BODY},
    [N_RANGE] = {RR_RANGE, RR_F_START, .rhs = RR_F_END},
    [N_TRY] = {RR_TRY, RR_F_EXPR},
    [N_AWAIT] = {RR_AWAIT, RR_F_EXPR},
};

static RrNode *write_simple(Writer *w, const Node *expr)
{
    RrNode *out = rr_node(w->arena, forms[expr->kind].kind);
    if (expr->pat)
        rr_set(out, RR_F_PATTERN, write_pattern(w, expr->pat));
    if (expr->flags & F_INCLUSIVE)
        rr_set_number(out, RR_F_INCLUSIVE, true);
    if (expr->lhs)
        rr_set(out, forms[expr->kind].lhs, write_expr(w, expr->lhs));
    if (expr->body)
        rr_set(out, forms[expr->kind].body, write_expr(w, expr->body));
    if (expr->rhs)
        rr_set(out, forms[expr->kind].rhs, write_expr(w, expr->rhs));
    return rr_has(out, RR_F_DEPTH)
               ? rr_set_number(out, RR_F_DEPTH, find_typed(w->session, expr)->jump_depth)
               : out;
}

static RrNode *(*const writers[NODE_KIND_COUNT])(Writer *w, const Node *expr) = {
    [N_BLOCK] = write_block,
    [N_MATCH] = write_match,
    [N_LET_CONDITION] = write_let_condition,
    [N_CLOSURE] = write_closure,
    [N_FORMAT_ARGS] = write_format_args,
    [N_STD_MACRO] = write_macro,
};

RrNode *write_flow(Writer *w, Node *expr)
{
    RrNode *out = (writers[expr->kind] ? writers[expr->kind] : write_simple)(w, expr);
    return rr_has(out, RR_F_TY) && !rr_get(out, RR_F_TY)
               ? with_type(w, out, find_typed(w->session, expr)->type)
               : out;
}
