/* Loops, and the jumps: `break`, `continue` and `return`. */
#include "typeck/common.h"

static Breakable breakable_for(Checker *c, const Node *loop, Expected expected)
{
    return (Breakable){.outer = c->breakable, .node = loop, .values = coerce_many_new(c, expected)};
}

Type *check_loop(Checker *c, Node *expr, Expected expected)
{
    Breakable scope = breakable_for(c, expr, expected);
    c->breakable = &scope;

    Type *unit = type_unit(c->session);
    const Type *body = check_expr(c, expr->body, expect_type(unit));
    if (body->kind != TY_NEVER)
        coerce(c, expr->body, unit);

    /* With no `break` its type is `!`, and so it diverges after all. */
    c->breakable = scope.outer;
    c->diverges = false;
    return coerce_many_complete(c, &scope.values);
}

Type *check_while(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Breakable scope = breakable_for(c, expr, ANY_TYPE);
    c->breakable = &scope;

    scope.in_condition = true;
    check_exactly(c, expr->condition, bool_type(c));
    scope.in_condition = false;

    Type *unit = type_unit(c->session);
    check_coerced(c, expr->body, unit);

    c->breakable = scope.outer;
    c->diverges = false;
    return unit;
}

Type *check_for(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *iterable = check_coerced(c, expr->operand, next_ty_var(c));
    bool iterable_diverges = c->diverges;

    Cause *outer = blame_on(c, expr->operand, NULL);
    Type *item = project(c, standard_item(c, "core::iter::IntoIterator"), "Item", iterable, NULL);
    restore_blame(c, outer);
    check_pattern(c, expr->pat, item);

    Type *unit = type_unit(c->session);
    Breakable scope = breakable_for(c, expr, ANY_TYPE);
    c->breakable = &scope;
    check_coerced(c, expr->body, unit);

    c->breakable = scope.outer;
    c->diverges = iterable_diverges;
    return unit;
}

static bool is_defined_within(const Mark *mark, const Node *node)
{
    Span definition = mark->macro->span;
    return definition.lo >= node->span.lo && definition.hi <= node->span.hi;
}

/* A label that a macro wrote also sees those around the macro's definition. */
static bool has_label(const Node *node, Ident label)
{
    const Mark *mark = label.span.mark;
    while (mark && mark != node->name.span.mark && is_defined_within(mark, node))
        mark = mark->earlier;
    return node->name.text == label.text && node->name.span.mark == mark;
}

/* Also notes how many scopes the jump passes. */
static Breakable *find_labelled(Checker *c, Node *jump)
{
    Breakable *scope = c->breakable;
    while (scope && !has_label(scope->node, jump->name)) {
        scope = scope->outer;
        typed(c->session, jump)->jump_depth++;
    }
    return scope;
}

static bool may_jump_to(const Node *jump, const Breakable *scope)
{
    bool is_labelled = jump->name.text;
    if (scope->node->kind == N_BLOCK)
        return is_labelled && jump->kind == N_BREAK;
    if (!is_labelled && scope->in_condition)
        return false;

    /* Of the loops, only `loop` has a value. */
    return !jump->operand || scope->node->kind == N_LOOP;
}

/* NULL once an error has been reported. */
static Breakable *find_target(Checker *c, Node *jump)
{
    bool is_labelled = jump->name.text;
    Breakable *scope = is_labelled ? find_labelled(c, jump) : c->breakable;
    if (scope && may_jump_to(jump, scope))
        return scope;

    bool may_be_outside_body = c->constant || (is_labelled && c->closure_depth > 0);
    if (scope || may_be_outside_body)
        abandon(c->in, "jump with no target");

    report(c, is_labelled ? jump->name.span : jump->span, "jump with no target");
    return NULL;
}

Type *check_jump(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Breakable *scope = find_target(c, expr);
    if (!scope) {
        if (expr->operand)
            check_expr(c, expr->operand, ANY_TYPE);
        return error_type(c);
    }
    if (expr->kind == N_CONTINUE)
        return never_type(c);

    if (expr->operand) {
        check_expr(c, expr->operand, expect_type(scope->values.type));
        coerce_branch(c, &scope->values, expr->operand, expr->operand->span);
    } else {
        coerce_forced_unit(c, &scope->values, expr->span);
    }

    if (!c->diverges)
        scope->may_break = true;
    return never_type(c);
}

void check_returned(Checker *c, Node *value)
{
    check_expr(c, value, expect_type(c->declared_result));
    coerce_branch(c, &c->result, value, value->span);
}

Type *check_return(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    if (!c->declared_result)
        abandon(c->in, "return outside a function");

    if (expr->operand)
        check_returned(c, expr->operand);
    else
        coerce_forced_unit(c, &c->result, expr->span);
    return never_type(c);
}
