/* The lint `unreachable_code`. As in rustc it follows types, and not the control-flow graph: it
 * reports the first thing after an expression of type `!`. */
#include "checks/checks.h"
#include "lint_levels/levels.h"
#include "mir/properties.h"

#define LINT "unreachable_code"

typedef enum {
    DIVERGES_MAYBE,
    DIVERGES_ALWAYS,
    DIVERGES_REPORTED /* always, and the lint has had its say */
} Diverges;

/* A loop or a labelled block. */
typedef struct Scope {
    struct Scope *outer;
    bool may_break;
} Scope;

typedef struct {
    Checker *c;
    Diverges diverges;
    Scope *scope;
} Walk;

static void walk_expr(Walk *w, Node *expr);

static Diverges in_sequence(Diverges a, Diverges b)
{
    if (a == DIVERGES_REPORTED || b == DIVERGES_MAYBE)
        return a;
    return b;
}

static Diverges in_both_branches(Diverges a, Diverges b)
{
    if (a == DIVERGES_MAYBE || b == DIVERGES_REPORTED)
        return a;
    return b;
}

static void report_if_unreachable(Walk *w, const Node *node, Span span)
{
    if (w->diverges != DIVERGES_ALWAYS)
        return;

    w->diverges = DIVERGES_REPORTED;
    lint_report(w->c->session, node, LINT, span);
}

/* For code that rustc makes, whose spans sprig doesn't know. */
static void doubt_if_unreachable(Walk *w, const Node *node)
{
    if (w->diverges != DIVERGES_ALWAYS)
        return;

    w->diverges = DIVERGES_REPORTED;
    lint_doubt(w->c->session, node, LINT);
}

/* Whether code that may not run diverges. It leaves the walk as it was. */
static Diverges walk_branch(Walk *w, Node *expr)
{
    Diverges before = w->diverges;
    w->diverges = DIVERGES_MAYBE;
    walk_expr(w, expr);

    Diverges branch = w->diverges;
    w->diverges = before;
    return branch;
}

static void walk_statement(Walk *w, Node *statement)
{
    bool is_let = statement->kind == N_LET;
    if (!is_let && (statement->kind != N_STATEMENT || !statement->operand))
        return;

    /* A macro's statement comes from its expansion, and so lacks the semicolon. */
    Span span = statement->span;
    if (!is_let && statement->operand->kind == N_STD_MACRO)
        span = statement->operand->span;
    report_if_unreachable(w, statement, span);

    walk_expr(w, is_let ? statement->init : statement->operand);
    walk_branch(w, statement->body);
}

static void walk_block(Walk *w, const Node *block)
{
    Scope scope = {.outer = w->scope};
    if (block->name.text)
        w->scope = &scope;

    const Node *tail = block_tail(block);
    EACH (Node, statement, block->list) {
        if (statement == tail)
            walk_expr(w, tail->operand);
        else
            walk_statement(w, statement);
    }

    w->scope = scope.outer;
    if (scope.may_break)
        w->diverges = DIVERGES_MAYBE;
}

static void walk_if(Walk *w, const Node *expr)
{
    walk_expr(w, expr->condition);
    report_if_unreachable(w, expr->body, expr->body->span);

    Diverges then = walk_branch(w, expr->body);
    Diverges otherwise = walk_branch(w, expr->else_branch);
    w->diverges = in_sequence(w->diverges, in_both_branches(then, otherwise));
}

static void walk_match(Walk *w, const Node *match)
{
    walk_expr(w, match->scrutinee);

    Diverges all_arms = match->list.len ? DIVERGES_REPORTED : DIVERGES_ALWAYS;
    EACH (Node, arm, match->list) {
        report_if_unreachable(w, arm->body, arm->body->span);
        walk_branch(w, arm->guard);
        all_arms = in_both_branches(all_arms, walk_branch(w, arm->body));
    }
    w->diverges = in_sequence(w->diverges, all_arms);
}

static void walk_loop(Walk *w, const Node *loop)
{
    if (loop->kind == N_FOR) {
        walk_expr(w, loop->operand);
        doubt_if_unreachable(w, loop);
    }

    Diverges before = w->diverges;
    Scope scope = {.outer = w->scope, .may_break = loop->kind != N_LOOP};
    w->scope = &scope;
    if (loop->kind == N_WHILE) {
        walk_expr(w, loop->condition);
        report_if_unreachable(w, loop->body, loop->body->span);
    }

    Diverges body = walk_branch(w, loop->body);
    w->scope = scope.outer;
    w->diverges = scope.may_break ? before : body;
}

static void note_break(Walk *w, const Node *jump)
{
    Scope *scope = w->scope;
    for (guint depth = typed_of(w->c, jump)->jump_depth; scope && depth > 0; depth--)
        scope = scope->outer;
    if (scope)
        scope->may_break = true;
}

static void walk_closure(Walk *w, const Node *closure)
{
    Walk inner = {.c = w->c};
    if (closure->kind == N_BLOCK)
        walk_block(&inner, closure);
    else
        walk_expr(&inner, closure->body);
}

static void walk_macro(Walk *w, const Node *macro)
{
    EACH (Node, operand, macro->list) {
        if (operand->kind == N_ARM)
            walk_branch(w, operand->guard);
        else if (operand->kind != N_SEGMENT && walk_branch(w, operand) != DIVERGES_MAYBE)
            lint_doubt(w->c->session, macro, LINT);
    }

    if (macro->flags & F_PAYLOAD)
        w->diverges = DIVERGES_ALWAYS;
}

static void walk_operands(Walk *w, const Node *expr)
{
    walk_expr(w, expr->lhs);
    EACH (Node, element, expr->list)
        walk_expr(w, element->kind == N_FIELD_VALUE ? element->operand : element);
    if (expr->kind != N_REPEAT)
        walk_expr(w, expr->rhs);
}

static void walk_parts(Walk *w, Node *expr, Span span)
{
    switch (expr->kind) {
    case N_BLOCK:
        if (expr->flags & (F_ASYNC | F_CONST))
            walk_closure(w, expr);
        else
            walk_block(w, expr);
        break;
    case N_CLOSURE:
        walk_closure(w, expr);
        break;
    case N_IF:
        walk_if(w, expr);
        break;
    case N_MATCH:
        walk_match(w, expr);
        break;
    case N_LOOP:
    case N_WHILE:
    case N_FOR:
        walk_loop(w, expr);
        break;
    case N_STD_MACRO:
    case N_FORMAT_ARGS:
        walk_macro(w, expr);
        break;
    case N_CAST: /* of `!`, it may be there to give a type */
        walk_expr(w, expr->operand);
        break;
    case N_LET_CONDITION:
        walk_expr(w, expr->init);
        break;
    case N_LOGICAL:
        walk_expr(w, expr->lhs);
        report_if_unreachable(w, expr->rhs, expr->rhs->span);
        walk_branch(w, expr->rhs);
        break;
    case N_TRY:
    case N_AWAIT:
    case N_RANGE:
        walk_operands(w, expr);
        doubt_if_unreachable(w, expr);
        break;
    case N_CALL:
        walk_operands(w, expr);
        report_if_unreachable(w, expr, expr->callee->span);
        break;
    case N_METHOD_CALL:
        walk_operands(w, expr);
        report_if_unreachable(w, expr, expr->name.span);
        break;
    default:
        walk_operands(w, expr);
        report_if_unreachable(w, expr, span);
    }
}

/* rustc's graph shows more code to be unreachable than types do. */
static void doubt_empty_result(Walk *w, const Node *expr, Type *type)
{
    bool is_call = expr->kind == N_CALL || expr->kind == N_METHOD_CALL;
    if (is_call && inhabitedness(w->c, type) == UNINHABITED)
        lint_doubt(w->c->session, expr, LINT);
}

/* Whether a place of type `!` diverges depends on whether it is read. */
static void note_never(Walk *w, const Node *expr)
{
    if (is_place(w->c->session, expr))
        lint_doubt(w->c->session, expr, LINT);
    else
        w->diverges = in_sequence(w->diverges, DIVERGES_ALWAYS);
}

static void walk_expr(Walk *w, Node *expr)
{
    if (!expr)
        return;

    Span span = expr->span;
    report_if_unreachable(w, expr, span);
    Diverges before = w->diverges;
    w->diverges = DIVERGES_MAYBE;

    expr = without_parentheses(expr);
    walk_parts(w, expr, span);
    if (expr->kind == N_BREAK)
        note_break(w, expr);

    Type *type = shallow_resolve(typed_of(w->c, expr)->type);
    if (type->kind == TY_NEVER)
        note_never(w, expr);
    else
        doubt_empty_result(w, expr, type);
    w->diverges = in_sequence(before, w->diverges);
}

void check_unreachable_code(Checker *c, Node *body)
{
    if (lint_is_denied_anywhere(c->session, LINT))
        walk_expr(&(Walk){.c = c}, body);
}
