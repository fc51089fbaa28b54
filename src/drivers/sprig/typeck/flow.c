/* Blocks, statements, branches and jumps. */
#include "typeck/bodies.h"

/* A pattern that binds by reference looks at the place itself, so nothing is coerced. */
static void check_let(Checker *c, Node *let)
{
    Type *type = let->type ? body_type(c, let->type) : next_var(c->in, TY_VAR);
    bool by_reference = binds_by_reference(let->pat);
    if (let->rhs && by_reference) {
        Type *found = check_expr(c, let->rhs, ANY_TYPE);
        if (borrows_mutably(let->pat))
            use_mutably(c, let->rhs);
        if (!unify(c->in, type, found))
            type = mismatch(c, let->rhs->span, found);
    } else if (let->rhs) {
        type = check_coerced(c, let->rhs, type);
    }
    c->in_plain_let = !let->body;
    check_pattern(c, let->pat, record_type(c, let, type));
    c->in_plain_let = false;
    if (!let->body)
        return;
    bool diverges = c->diverges;
    check_coerced(c, let->body, type_primitive(c->session, "!"));
    c->diverges = diverges;
}

static void check_statement(Checker *c, Node *statement)
{
    if (statement->kind == N_UNSUPPORTED)
        abandon(c->in, node_describe(statement));
    if (statement->kind == N_LET)
        check_let(c, statement);
    if (statement->kind != N_STATEMENT || !statement->lhs)
        return;
    if (statement->flags & F_SEMICOLON)
        check_expr(c, statement->lhs, ANY_TYPE);
    else
        check_exactly(c, statement->lhs, type_unit(c->session));
}

/* A branch that is not written, and so is `()`. */
static void coerce_forced_unit(Checker *c, CoerceMany *merge, Span blamed)
{
    merge->count++;
    if (!unify(c->in, merge->type, type_unit(c->session)) && !has_error(c, merge->type))
        merge->type = report(c, blamed, "mismatched types");
}

/* The only arm of a `match` that gives a value, or else the whole expression. */
static Span source_of_value(const Session *session, const Node *expr)
{
    const Node *only = NULL;
    if (expr->kind != N_MATCH)
        return expr->span;
    EACH (Node, arm, expr->list) {
        if (shallow_resolve(find_typed(session, without_parentheses(arm->body))->type)->kind ==
            TY_NEVER)
            continue;
        if (only)
            return expr->span;
        only = arm->body;
    }
    if (only && only->kind == N_BLOCK && block_tail(only))
        only = block_tail(only)->lhs;
    return (only ? only : expr)->span;
}

Type *check_block(Checker *c, Node *expr, Expected expected)
{
    return (expr->flags & F_ASYNC ? check_async_block : check_plain_block)(c, expr, expected);
}

Type *check_plain_block(Checker *c, Node *expr, Expected expected)
{
    Breakable scope = {c->breakable, expr, coerce_many_new(c, expected)};
    if (expr->name.text)
        c->breakable = &scope;
    Node *tail = block_tail(expr);
    EACH (Node, statement, expr->list)
        if (statement != tail)
            check_statement(c, statement);
    if (tail) {
        check_expr(c, tail->lhs, expected);
        coerce_branch(c, &scope.merge, tail->lhs, source_of_value(c->session, tail->lhs));
    } else if (!c->diverges) {
        const Node *item = c->item->node;
        coerce_forced_unit(c, &scope.merge,
                           c->declared_result && item->body == expr && item->type ? item->type->span
                                                                                  : expr->span);
    }
    c->breakable = scope.outer;
    c->diverges &= !scope.may_break;
    return coerce_many_complete(c, &scope.merge);
}

/* One branch must not decide a variable for the others before they are merged. */
static Expected for_branches(Checker *c, Expected expected)
{
    return expected.type && !expected.hint &&
                   resolve_with_obligations(c, expected.type)->kind != TY_VAR
               ? expected
               : ANY_TYPE;
}

Type *as_branch(Checker *c, const Node *origin, Type *type, Expected expected)
{
    expected = for_branches(c, expected);
    CoerceMany merge = coerce_many_new(
        c, expected.type && is_unit(shallow_resolve(expected.type)) ? ANY_TYPE : expected);
    coerce_branch(c, &merge, synthetic_expr(c, origin, type), origin->span);
    return merge.type;
}

/* What is blamed when a branch differs from those before it. */
static Span end_of_branch(const Node *branch)
{
    while (branch->kind == N_BLOCK && block_tail(branch))
        branch = block_tail(branch)->lhs;
    if (branch->kind != N_BLOCK || !branch->list.len)
        return branch->span;
    const Node *last = branch->list.at[branch->list.len - 1];
    return last->span;
}

static bool check_branch(Checker *c, CoerceMany *merge, Node *branch, Expected expected)
{
    c->diverges = false;
    check_expr(c, branch, expected);
    coerce_branch(c, merge, branch, end_of_branch(branch));
    return c->diverges;
}

Type *check_if(Checker *c, Node *expr, Expected expected)
{
    Type *condition = check_exactly(c, expr->lhs, type_primitive(c->session, "bool"));
    bool diverged = c->diverges;
    expected = for_branches(c, expected);
    CoerceMany merge = coerce_many_new(c, expected);
    bool then_diverges = check_branch(c, &merge, expr->body, expected);
    bool else_diverges = expr->rhs && check_branch(c, &merge, expr->rhs, expected);
    if (!expr->rhs)
        coerce_forced_unit(c, &merge, expr->span);
    c->diverges = diverged || (then_diverges && else_diverges);
    return has_error(c, find_typed(c->session, without_parentheses(expr->lhs))->type) ? condition
                                                                                      : merge.type;
}

Type *check_let_condition(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *type = binds_by_reference(expr->pat)
                     ? check_expr(c, expr->rhs, ANY_TYPE)
                     : check_coerced(c, expr->rhs, next_var(c->in, TY_VAR));
    if (borrows_mutably(expr->pat))
        use_mutably(c, expr->rhs);
    check_pattern(c, expr->pat, type);
    return type_primitive(c->session, "bool");
}

void check_scrutinee(Checker *c, Node *scrutinee, VfList arms)
{
    bool as_it_is = !arms.len, mutably = false;
    EACH (Node, arm, arms) {
        as_it_is |= binds_by_reference(arm->pat);
        mutably |= borrows_mutably(arm->pat);
    }
    Type *type = as_it_is ? check_expr(c, scrutinee, ANY_TYPE)
                          : check_exactly(c, scrutinee, next_var(c->in, TY_VAR));
    if (mutably)
        use_mutably(c, scrutinee);
    EACH (Node, arm, arms)
        check_pattern(c, arm->pat, type);
}

Type *check_match(Checker *c, Node *expr, Expected expected)
{
    check_scrutinee(c, expr->lhs, expr->list);
    bool diverged = c->diverges, all_diverge = true;
    expected = for_branches(c, expected);
    CoerceMany merge = coerce_many_new(
        c, expected.type && is_unit(shallow_resolve(expected.type)) ? ANY_TYPE : expected);
    EACH (Node, arm, expr->list) {
        if (arm->lhs)
            check_exactly(c, arm->lhs, type_primitive(c->session, "bool"));
        all_diverge &= check_branch(c, &merge, arm->body, expected);
    }
    c->diverges = diverged || all_diverge;
    return coerce_many_complete(c, &merge);
}

Type *check_loop(Checker *c, Node *expr, Expected expected)
{
    Type *unit = type_unit(c->session);
    Breakable scope = {c->breakable, expr, coerce_many_new(c, expr->lhs ? ANY_TYPE : expected),
                       .in_condition = true};
    c->breakable = &scope;
    if (expr->lhs)
        check_exactly(c, expr->lhs, type_primitive(c->session, "bool"));
    scope.in_condition = false;
    if (expr->lhs)
        check_coerced(c, expr->body, unit);
    else if (check_expr(c, expr->body, (Expected){unit})->kind != TY_NEVER)
        coerce(c, expr->body, unit);
    c->breakable = scope.outer;
    c->diverges = false;
    return expr->lhs ? unit : coerce_many_complete(c, &scope.merge);
}

Type *check_for(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *unit = type_unit(c->session);
    Type *iterable = check_coerced(c, expr->lhs, next_var(c->in, TY_VAR));
    bool diverges = c->diverges;
    Cause *outer = blame_on(c, expr->lhs, NULL);
    Type *item = project(c, standard_item(c, "core::iter::IntoIterator"), "Item", iterable, NULL);
    c->in->origin.cause = outer;
    check_pattern(c, expr->pat, item);
    Breakable scope = {c->breakable, expr, coerce_many_new(c, ANY_TYPE)};
    c->breakable = &scope;
    check_coerced(c, expr->body, unit);
    c->breakable = scope.outer;
    c->diverges = diverges;
    return unit;
}

/* A label that a macro wrote also sees those around the macro's definition. */
static bool has_label(const Node *node, Ident label)
{
    const Mark *mark = label.span.mark;
    while (mark && mark != node->name.span.mark && mark->macro->span.lo >= node->span.lo &&
           mark->macro->span.hi <= node->span.hi)
        mark = mark->earlier;
    return node->name.text == label.text && node->name.span.mark == mark;
}

static Breakable *find_breakable(Checker *c, Node *jump)
{
    Ident label = jump->name;
    Breakable *scope = c->breakable;
    for (; scope && label.text; scope = scope->outer, typed(c->session, jump)->jump_depth++)
        if (has_label(scope->node, label))
            break;
    bool needs_loop = !label.text || jump->kind == N_CONTINUE;
    if (!scope && !c->constant && !(label.text && c->closure_depth)) {
        report(c, label.text ? label.span : jump->span, "jump with no target");
        return NULL;
    }
    if (!scope || (needs_loop && scope->node->kind == N_BLOCK) ||
        (!label.text && scope->in_condition) ||
        (jump->lhs && (scope->node->kind == N_WHILE || scope->node->kind == N_FOR)))
        abandon(c->in, "jump with no target");
    return scope;
}

Type *check_jump(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Breakable *scope = find_breakable(c, expr);
    if (!scope && expr->lhs)
        check_expr(c, expr->lhs, ANY_TYPE);
    if (!scope)
        return error_type(c);
    if (expr->lhs) {
        check_expr(c, expr->lhs, (Expected){scope->merge.type});
        coerce_branch(c, &scope->merge, expr->lhs, expr->lhs->span);
    } else if (expr->kind == N_BREAK) {
        coerce_forced_unit(c, &scope->merge, expr->span);
    }
    scope->may_break |= expr->kind == N_BREAK && !c->diverges;
    return type_primitive(c->session, "!");
}

void check_returned(Checker *c, Node *value)
{
    check_expr(c, value, (Expected){c->declared_result});
    coerce_branch(c, &c->result, value, value->span);
}

Type *check_return(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    if (!c->declared_result)
        abandon(c->in, "return outside a function");
    if (expr->lhs)
        check_returned(c, expr->lhs);
    else
        coerce_forced_unit(c, &c->result, expr->span);
    return type_primitive(c->session, "!");
}
