/* Ranges, `?` and `.await`: short forms for the library's types and traits. */
#include "typeck/common.h"

static const char *range_path(const Node *range)
{
    bool has_start = range->lhs;
    bool has_end = range->rhs;
    if (range->flags & F_INCLUSIVE)
        return has_start ? "core::ops::RangeInclusive" : "core::ops::RangeToInclusive";
    if (has_start)
        return has_end ? "core::ops::Range" : "core::ops::RangeFrom";
    return has_end ? "core::ops::RangeTo" : "core::ops::RangeFull";
}

Type *check_range(Checker *c, Node *expr, Expected expected)
{
    if ((expr->flags & F_INCLUSIVE) && !expr->rhs)
        abandon(c->in, "inclusive range with no end");

    Type *element = NULL;
    if (expr->lhs || expr->rhs)
        element = next_ty_var(c);
    Type *range = standard_type(c, range_path(expr), element);
    unify(c->in, range, guided_by(c, range, range, expected));

    if (expr->lhs)
        check_coerced(c, expr->lhs, element);
    if (expr->rhs)
        check_coerced(c, expr->rhs, element);
    return range;
}

/* What `?` returns early must convert to the function's result. The `?` alone is blamed. */
static void require_from_residual(Checker *c, const Node *expr, Type *operand)
{
    Type *residual = project_lang(c, "Try", "Residual", operand, NULL);
    Type *conversion = type_pair(c->session, TY_IMPLEMENTS, c->result.type, residual);
    conversion->def = standard_item(c, "core::ops::FromResidual");

    Node *sign = synthetic_expr(c, expr, operand);
    sign->span.lo = sign->span.hi - 1;
    Cause *outer = blame_on(c, sign, NULL);
    require(c->in, conversion);
    restore_blame(c, outer);

    c->result.count++;
}

Type *check_try(Checker *c, Node *expr, Expected expected)
{
    if (!c->declared_result)
        abandon(c->in, "`?` outside a function");

    Type *operand = check_coerced(c, expr->operand, next_ty_var(c));
    if (has_error(c, operand))
        return operand;

    Cause *outer = blame_on(c, expr, NULL);
    Type *output = project_lang(c, "Try", "Output", operand, NULL);
    require_from_residual(c, expr, operand);
    restore_blame(c, outer);

    /* The arm that returns comes first, and makes an open type one that `!` was coerced to. */
    output = resolve_with_obligations(c, output);
    if (output->kind == TY_VAR)
        output->diverges = true;
    return as_branch(c, expr, output, expected);
}

Type *check_await(Checker *c, Node *expr, Expected expected)
{
    if (!c->is_async)
        abandon(c->in, "`.await` outside async code");

    Type *operand = check_coerced(c, expr->operand, next_ty_var(c));
    if (has_error(c, operand))
        return operand;

    const Def *trait = standard_item(c, "core::future::IntoFuture");
    Node *keyword = synthetic_expr(c, expr, operand);
    keyword->span.lo = keyword->span.hi - strlen("await");

    Cause *outer = blame_on(c, keyword, NULL);
    Type *output = project(c, trait, "Output", operand, NULL);
    restore_blame(c, outer);
    return as_branch(c, expr, output, expected);
}
