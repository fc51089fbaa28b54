/* Closures and `async` blocks: their signatures and bodies. */
#include "typeck/bodies.h"

void number_closures(Checker *c, Node *node, guint *next)
{
    if (!node || node->kind < N_LET)
        return;
    if (node->kind == N_CLOSURE || (node->kind == N_BLOCK && node->flags & F_ASYNC))
        typed(c->session, node)->closure_index = (*next)++;
    number_closures(c, node->lhs, next);
    number_closures(c, node->kind == N_IF ? node->body : node->rhs, next);
    number_closures(c, node->kind == N_IF ? node->rhs : node->body, next);
    EACH (Node, element, node->list)
        number_closures(c, element, next);
}

static Type *anonymous_type(Checker *c, TypeKind kind, Node *expr, Type *first)
{
    if (c->constant)
        abandon(c->in, "closure in an anonymous constant");
    Type *type = type_new(c->session, kind, c->item, (VfList){0});
    type->expr = expr;
    type->serial = find_typed(c->session, expr)->closure_index;
    vf_list_push(c->session->arena, &type->args, first);
    return type;
}

/* No jump leaves the body, and `return` means the body's own result. */
static void check_inside(Checker *c, Node *expr, const Type *signature, Type *result)
{
    Checker outer = *c;
    c->breakable = NULL;
    c->declared_result = result;
    c->result = coerce_many_new(c, (Expected){result});
    c->is_async = expr->flags & F_ASYNC;
    find_typed(c->session, expr)->closure_depth = ++c->closure_depth;
    if (signature) {
        for (guint i = 0; i < expr->list.len; i++)
            check_pattern(c, ((Node *)expr->list.at[i])->pat, type_arg(signature, i));
        check_returned(c, expr->body);
    } else {
        Type *type = check_plain_block(c, expr, (Expected){result});
        find_typed(c->session, expr)->args = type_pair(c->session, TY_TUPLE, type, result)->args;
        coerce_branch(c, &c->result, synthetic_expr(c, expr, type), expr->span);
    }
    if (!unify(c->in, result, c->result.type))
        abandon(c->in, "closure whose results differ");
    c->closure_depth--;
    c->breakable = outer.breakable;
    c->declared_result = outer.declared_result;
    c->result = outer.result;
    c->is_async = outer.is_async;
    c->diverges = outer.diverges;
    vf_list_push(c->session->arena, &c->closures, expr);
}

static Type *part_of_signature(Checker *c, Node *written, Type *wanted)
{
    Type *type = written ? body_type(c, written) : next_var(c->in, TY_VAR);
    if (wanted)
        unify(c->in, type, wanted);
    return type;
}

/* An async closure's result is its future, which has the same index. */
static Type *closure_signature(Checker *c, Node *closure, const Type *wanted)
{
    VfArena *arena = c->session->arena;
    if (wanted && wanted->args.len != closure->list.len + 1)
        abandon(c->in, "closure with the wrong number of parameters");
    Type *signature = type_named(c->session, TY_FN_POINTER, NULL);
    EACH (Node, parameter, closure->list)
        vf_list_push(arena, &signature->args,
                     part_of_signature(c, parameter->type,
                                       wanted ? type_arg(wanted, signature->args.len) : NULL));
    bool is_async = closure->flags & F_ASYNC;
    Type *result = part_of_signature(
        c, closure->type, wanted && !is_async ? type_arg(wanted, signature->args.len) : NULL);
    vf_list_push(arena, &signature->args,
                 is_async ? anonymous_type(c, TY_COROUTINE, closure, result) : result);
    return signature;
}

Type *check_closure(Checker *c, Node *expr, Expected expected)
{
    if (expr->flags & (F_CONST | F_UNSAFE))
        abandon(c->in, "closure with a qualifier");
    if (!find_typed(c->session, expr))
        abandon(c->in, "closure in a type");
    ExpectedClosure wanted = expected_closure(c, expected);
    Type *signature = closure_signature(c, expr, wanted.signature);
    Type *type = anonymous_type(c, TY_CLOSURE, expr, signature);
    vf_list_push(c->session->arena, &type->args,
                 wanted.kind == KIND_UNKNOWN ? next_var(c->in, TY_VAR)
                                             : closure_kind_type(c->session, wanted.kind));
    vf_list_push(c->session->arena, &type->args, next_var(c->in, TY_VAR));
    type->flags = expr->flags & F_ASYNC;
    check_inside(c, expr, signature, closure_result(type));
    return type;
}

/* Its `args` are the type of the block itself, and the output that this is coerced to. */
Type *check_async_block(Checker *c, Node *expr, Expected expected)
{
    if (!find_typed(c->session, expr) || c->session->edition < 2018)
        abandon(c->in, "async block");
    Type *output = part_of_signature(c, NULL, expected_output(c, expected));
    Type *type = anonymous_type(c, TY_COROUTINE, expr, output);
    check_inside(c, expr, NULL, output);
    return type;
}
