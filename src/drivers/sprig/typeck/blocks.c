/* Blocks and their statements. */
#include "typeck/common.h"

/* Returns the type that the pattern is matched against. */
static Type *check_initializer(Checker *c, Node *let, Type *declared)
{
    if (!binds_by_reference(let->pat))
        return check_coerced(c, let->init, declared);

    /* Such a pattern looks at the place itself, so nothing is coerced. */
    Type *found = check_expr(c, let->init, ANY_TYPE);
    if (borrows_mutably(let->pat))
        use_mutably(c, let->init);
    if (!unify(c->in, declared, found))
        return mismatch(c, let->init->span);
    return declared;
}

static void check_let(Checker *c, Node *let)
{
    Type *type = let->type ? body_type(c, let->type) : next_ty_var(c);
    if (let->init)
        type = check_initializer(c, let, type);
    record_type(c, let, type);

    Node *else_block = let->body;
    c->in_plain_let = !else_block;
    check_pattern(c, let->pat, type);
    c->in_plain_let = false;

    if (else_block) {
        bool diverged = c->diverges;
        check_coerced(c, else_block, never_type(c));
        c->diverges = diverged;
    }
}

static void check_statement(Checker *c, Node *statement)
{
    if (statement->kind == N_UNSUPPORTED)
        abandon(c->in, node_describe(statement));
    if (statement->kind == N_LET)
        check_let(c, statement);
    if (statement->kind != N_STATEMENT || !statement->operand)
        return;

    if (statement->flags & F_SEMICOLON)
        check_expr(c, statement->operand, ANY_TYPE);
    else
        check_exactly(c, statement->operand, type_unit(c->session));
}

/* The only arm of a `match` that gives a value, or else the whole expression. */
static Span source_of_value(const Checker *c, const Node *expr)
{
    if (expr->kind != N_MATCH)
        return expr->span;

    const Node *only = NULL;
    EACH (Node, arm, expr->list) {
        if (shallow_resolve(type_of(c, arm->body))->kind == TY_NEVER)
            continue;
        if (only)
            return expr->span;
        only = arm->body;
    }

    if (!only)
        return expr->span;
    if (only->kind == N_BLOCK && block_tail(only))
        return block_tail(only)->operand->span;
    return only->span;
}

/* A function's body that lacks its value is blamed on the declared result. */
static Span blamed_for_no_value(const Checker *c, const Node *block)
{
    const Node *item = c->item->node;
    if (c->declared_result && item->body == block && item->type && !c->is_async)
        return item->type->span;
    return block->span;
}

Type *check_plain_block(Checker *c, Node *expr, Expected expected)
{
    Breakable scope = {.outer = c->breakable, .node = expr, .values = coerce_many_new(c, expected)};
    bool has_label = expr->name.text;
    if (has_label)
        c->breakable = &scope;

    Node *tail = block_tail(expr);
    EACH (Node, statement, expr->list)
        if (statement != tail)
            check_statement(c, statement);

    if (tail) {
        check_expr(c, tail->operand, expected);
        coerce_branch(c, &scope.values, tail->operand, source_of_value(c, tail->operand));
    } else if (!c->diverges) {
        coerce_forced_unit(c, &scope.values, blamed_for_no_value(c, expr));
    }

    c->breakable = scope.outer;
    if (scope.may_break)
        c->diverges = false;
    return coerce_many_complete(c, &scope.values);
}

Type *check_block(Checker *c, Node *expr, Expected expected)
{
    if (expr->flags & F_ASYNC)
        return check_async_block(c, expr, expected);
    return check_plain_block(c, expr, expected);
}
