/* `if` and `match`. */
#include "typeck/common.h"

/* One branch must not decide a variable for the others before they are merged. */
static Expected for_branches(Checker *c, Expected expected)
{
    if (!is_firm(expected))
        return ANY_TYPE;
    if (resolve_with_obligations(c, expected.type)->kind == TY_VAR)
        return ANY_TYPE;
    return expected;
}

/* Where `()` is expected, rustc compares the arms with each other first. */
static CoerceMany coerce_many_for_arms(Checker *c, Expected expected)
{
    if (expected.type && is_unit(shallow_resolve(expected.type)))
        return coerce_many_new(c, ANY_TYPE);
    return coerce_many_new(c, expected);
}

Type *as_branch(Checker *c, const Node *origin, Type *type, Expected expected)
{
    CoerceMany arms = coerce_many_for_arms(c, for_branches(c, expected));
    coerce_branch(c, &arms, synthetic_expr(c, origin, type), origin->span);
    return arms.type;
}

/* What is blamed when a branch differs from those before it. */
static Span end_of_branch(const Node *branch)
{
    while (branch->kind == N_BLOCK && block_tail(branch))
        branch = block_tail(branch)->operand;
    if (branch->kind != N_BLOCK || branch->list.len == 0)
        return branch->span;

    const Node *last = branch->list.at[branch->list.len - 1];
    return last->span;
}

/* Returns whether the branch diverges. */
static bool check_branch(Checker *c, CoerceMany *branches, Node *branch, Expected expected)
{
    c->diverges = false;
    check_expr(c, branch, expected);
    coerce_branch(c, branches, branch, end_of_branch(branch));
    return c->diverges;
}

Type *check_if(Checker *c, Node *expr, Expected expected)
{
    Type *condition = check_exactly(c, expr->condition, bool_type(c));
    bool condition_diverges = c->diverges;

    expected = for_branches(c, expected);
    CoerceMany branches = coerce_many_new(c, expected);
    bool then_diverges = check_branch(c, &branches, expr->body, expected);
    bool else_diverges = false;
    if (expr->else_branch)
        else_diverges = check_branch(c, &branches, expr->else_branch, expected);
    else
        coerce_forced_unit(c, &branches, expr->span);

    c->diverges = condition_diverges || (then_diverges && else_diverges);
    if (has_error(c, type_of(c, expr->condition)))
        return condition;
    return branches.type;
}

Type *check_let_condition(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *type;
    if (binds_by_reference(expr->pat))
        type = check_expr(c, expr->init, ANY_TYPE);
    else
        type = check_coerced(c, expr->init, next_ty_var(c));

    if (borrows_mutably(expr->pat))
        use_mutably(c, expr->init);
    check_pattern(c, expr->pat, type);
    return bool_type(c);
}

static bool any_arm(VfList arms, bool (*has_property)(const Node *pattern))
{
    EACH (Node, arm, arms)
        if (has_property(arm->pat))
            return true;
    return false;
}

void check_scrutinee(Checker *c, Node *scrutinee, VfList arms)
{
    /* Unless the place itself is matched, a `!` may become any type. */
    Type *type;
    if (arms.len == 0 || any_arm(arms, binds_by_reference))
        type = check_expr(c, scrutinee, ANY_TYPE);
    else
        type = check_exactly(c, scrutinee, next_ty_var(c));

    if (any_arm(arms, borrows_mutably))
        use_mutably(c, scrutinee);
    EACH (Node, arm, arms)
        check_pattern(c, arm->pat, type);
}

Type *check_match(Checker *c, Node *expr, Expected expected)
{
    check_scrutinee(c, expr->scrutinee, expr->list);
    bool scrutinee_diverges = c->diverges;

    expected = for_branches(c, expected);
    CoerceMany arms = coerce_many_for_arms(c, expected);
    bool all_diverge = true;
    EACH (Node, arm, expr->list) {
        if (arm->guard)
            check_exactly(c, arm->guard, bool_type(c));
        if (!check_branch(c, &arms, arm->body, expected))
            all_diverge = false;
    }

    c->diverges = scrutinee_diverges || all_diverge;
    return coerce_many_complete(c, &arms);
}
