/* Names, and calls of functions and methods. */
#include "types/checker.h"

Type *check_name(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    const Def *def = expr->path->flags & F_RELATIVE ? NULL : expr->path->def;
    if (!def || (def->kind != DEF_LOCAL && def->kind != DEF_PARAM))
        return check_value_path(c, expr);
    if (path_segment(expr->path, 0)->generics)
        abandon(c->in, "arguments on a variable");
    typed(c->session, expr)->target = def;
    if (c->constant)
        abandon(c->in, "variable in a constant");
    if (def->kind == DEF_LOCAL && def->type)
        return def->type;
    if (!def->node || def->node->kind != N_CONST_PARAM)
        abandon(c->in, "path that names no value");
    return body_type(c, def->node->type);
}

Type *guided_by(Checker *c, Type *inputs, Type *result, Expected expected)
{
    if (!expected.type || expected.hint)
        return inputs;
    Snapshot before = snapshot(c->in);
    Type *guided = unify(c->in, expected.type, result) ? frozen(c->in, inputs) : inputs;
    roll_back(c->in, before);
    return guided;
}

static bool check_argument(Checker *c, Node *argument, Type *formal, Type *guide)
{
    check_expr(c, argument, (Expected){guide, is_unsized(known(guide))});
    return try_coerce(c, argument, guide) && unify(c->in, formal, guide);
}

/* One wrong argument is blamed itself; for anything worse, `callee` is. */
static Type *check_arguments(Checker *c, const Node *call, Span callee, Type *signature,
                             Expected expected)
{
    guint first = call->kind == N_METHOD_CALL, count = signature->args.len - 1, index = first,
          wrong = 0;
    Type *result = type_arg(signature, count);
    const Type *guides = guided_by(c, signature, result, expected);
    Node *blamed = NULL;
    EACH (Node, argument, call->list) {
        if (index >= count) {
            check_expr(c, argument, ANY_TYPE);
        } else if (!check_argument(c, argument, type_arg(signature, index),
                                   type_arg(guides, index))) {
            blamed = argument;
            wrong++;
        }
        index++;
    }
    if (index != count || wrong > 1)
        report(c, callee, "wrong arguments");
    else if (blamed)
        mismatch(c, span_within(blamed->span, call->span.mark),
                 without_parentheses(blamed)->typed->type);
    return result;
}

static Type *skip_arguments(Checker *c, const Node *call)
{
    EACH (Node, argument, call->list)
        check_expr(c, argument, (Expected){error_type(c)});
    return error_type(c);
}

Type *check_call(Checker *c, Node *expr, Expected expected)
{
    Type *callee = structure_of(c, check_expr(c, expr->lhs, ANY_TYPE));
    if (callee->kind == TY_ERROR)
        return skip_arguments(c, expr);
    guint steps = 0;
    for (; callee && callee->kind != TY_FN_DEF && callee->kind != TY_FN_POINTER; steps++)
        callee = autoderef(c, callee);
    if (!callee) {
        report(c, expr->lhs->span, "call of what is no function");
        return skip_arguments(c, expr);
    }
    adjust_derefs(c, expr->lhs, steps);
    Type *signature =
        callee->kind == TY_FN_DEF ? signature_of(c, callee->def, callee->args) : callee;
    return check_arguments(c, expr, expr->lhs->span, signature, expected);
}

Type *check_method_call(Checker *c, Node *expr, Expected expected)
{
    if (has_error(c, check_expr(c, expr->lhs, ANY_TYPE)))
        return skip_arguments(c, expr);
    Member method = find_method(c, expr);
    use_item(c, expr, method.item, method.args, expr->generics);
    return check_arguments(c, expr, expr->name.span,
                           signature_of(c, method.item, expr->typed->args), expected);
}
