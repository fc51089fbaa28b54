/* Ranges, `?` and `.await`: short forms for the library's types and traits. */
#include "typeck/bodies.h"

static const char *range_path(const Node *range)
{
    if (range->flags & F_INCLUSIVE)
        return range->lhs ? "core::ops::RangeInclusive" : "core::ops::RangeToInclusive";
    if (range->lhs)
        return range->rhs ? "core::ops::Range" : "core::ops::RangeFrom";
    return range->rhs ? "core::ops::RangeTo" : "core::ops::RangeFull";
}

Type *check_range(Checker *c, Node *expr, Expected expected)
{
    if (expr->flags & F_INCLUSIVE && !expr->rhs)
        abandon(c->in, "inclusive range with no end");
    Type *element = expr->lhs || expr->rhs ? next_var(c->in, TY_VAR) : NULL;
    Type *range = standard_type(c, range_path(expr), element);
    unify(c->in, range, guided_by(c, range, range, expected));
    if (expr->lhs)
        check_coerced(c, expr->lhs, element);
    if (expr->rhs)
        check_coerced(c, expr->rhs, element);
    return range;
}

Type *check_try(Checker *c, Node *expr, Expected expected)
{
    if (!c->declared_result)
        abandon(c->in, "`?` outside a function");
    Type *operand = check_coerced(c, expr->lhs, next_var(c->in, TY_VAR));
    if (has_error(c, operand))
        return operand;
    Type *from = type_pair(c->session, TY_IMPLEMENTS, c->result.type,
                           project_lang(c, "Try", "Residual", operand, NULL));
    from->def = standard_item(c, "core::ops::FromResidual");
    Node *sign = synthetic_expr(c, expr, operand);
    sign->span.lo = sign->span.hi - 1;
    Cause *outer = blame_on(c, sign, NULL);
    require(c->in, from);
    c->in->origin.cause = outer;
    c->result.count++;
    /* The arm that returns comes first, and makes an open type one that `!` was coerced to. */
    Type *output = project_lang(c, "Try", "Output", operand, NULL);
    if (resolve_with_obligations(c, output)->kind == TY_VAR)
        shallow_resolve(output)->diverges = true;
    return as_branch(c, expr, output, expected);
}

Type *check_await(Checker *c, Node *expr, Expected expected)
{
    if (!c->is_async)
        abandon(c->in, "`.await` outside async code");
    Type *operand = check_coerced(c, expr->lhs, next_var(c->in, TY_VAR));
    if (has_error(c, operand))
        return operand;
    const Def *trait = standard_item(c, "core::future::IntoFuture");
    return as_branch(c, expr, project(c, trait, "Output", operand, NULL), expected);
}
