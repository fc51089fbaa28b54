/* Closures and `async` blocks: their signatures and bodies. */
#include "typeck/common.h"

void for_each_expr(const Node *node, ExprVisitor *visit, void *data)
{
    if (!node || node_is_item(node))
        return;
    visit(node, data);

    if (node->kind == N_IF) {
        for_each_expr(node->condition, visit, data);
        for_each_expr(node->body, visit, data);
        for_each_expr(node->else_branch, visit, data);
        return;
    }

    for_each_expr(node->lhs, visit, data);
    for_each_expr(node->rhs, visit, data);
    for_each_expr(node->body, visit, data);
    EACH (Node, element, node->list)
        for_each_expr(element, visit, data);
}

typedef struct {
    Session *session;
    guint next;
} Numbering;

static void number_closure(const Node *node, void *data)
{
    Numbering *numbering = data;
    bool is_async_block = node->kind == N_BLOCK && (node->flags & F_ASYNC);
    if (node->kind == N_CLOSURE || is_async_block)
        typed(numbering->session, node)->closure_index = numbering->next++;
}

void number_closures(Checker *c, const Node *body)
{
    Numbering numbering = {.session = c->session};
    for_each_expr(body, number_closure, &numbering);
}

static Type *anonymous_type(Checker *c, TypeKind kind, Node *expr, Type *first_arg)
{
    Type *type = type_new(c->session, kind, c->item, (VfList){0});
    type->expr = expr;
    type->serial = typed_of(c, expr)->closure_index;
    push(c, &type->args, first_arg);
    if (kind == TY_COROUTINE)
        push(c, &type->args, next_ty_var(c));
    return type;
}

/* No jump leaves the body, and `return` means the body's own result. Returns the outer state. */
static Checker enter_closure(Checker *c, Node *expr, Type *result)
{
    Checker outer = *c;
    c->breakable = NULL;
    c->declared_result = result;
    c->result = coerce_many_new(c, expect_type(result));
    c->is_async = expr->flags & F_ASYNC;
    c->closure_depth++;

    typed_of(c, expr)->closure_depth = c->closure_depth;
    return outer;
}

static void leave_closure(Checker *c, Node *expr, const Checker *outer)
{
    if (!unify(c->in, c->declared_result, c->result.type))
        abandon(c->in, "closure whose results differ");

    c->closure_depth--;
    c->breakable = outer->breakable;
    c->declared_result = outer->declared_result;
    c->result = outer->result;
    c->is_async = outer->is_async;
    c->diverges = outer->diverges;
    push(c, &c->closures, expr);
}

/* Either may be NULL. */
static Type *part_of_signature(Checker *c, Node *written, Type *wanted)
{
    Type *type = written ? body_type(c, written) : next_ty_var(c);
    if (wanted)
        unify(c->in, type, wanted);
    return type;
}

static Type *wanted_part(const Type *wanted, guint index)
{
    return wanted ? type_arg(wanted, index) : NULL;
}

/* `wanted` may be NULL. */
static Type *closure_signature(Checker *c, Node *closure, const Type *wanted)
{
    guint count = closure->list.len;
    if (wanted && wanted->args.len != count + 1)
        abandon(c->in, "closure with the wrong number of parameters");

    Type *signature = type_named(c->session, TY_FN_POINTER, NULL);
    for (guint i = 0; i < count; i++) {
        const Node *parameter = closure->list.at[i];
        push(c, &signature->args, part_of_signature(c, parameter->type, wanted_part(wanted, i)));
    }

    /* An async closure's result is its future, which has the same index. */
    Type *result;
    if (closure->flags & F_ASYNC) {
        Type *output = part_of_signature(c, closure->type, NULL);
        result = anonymous_type(c, TY_COROUTINE, closure, output);
    } else {
        result = part_of_signature(c, closure->type, wanted_part(wanted, count));
    }
    push(c, &signature->args, result);
    return signature;
}

static Type *closure_type(Checker *c, Node *expr, Expected expected)
{
    ExpectedClosure wanted = expected_closure(c, expected);
    Type *type = anonymous_type(c, TY_CLOSURE, expr, closure_signature(c, expr, wanted.signature));
    type->flags = expr->flags & F_ASYNC;

    if (wanted.kind == KIND_UNKNOWN)
        push(c, &type->args, next_ty_var(c));
    else
        push(c, &type->args, closure_kind_type(c->session, wanted.kind));

    Type *captures = next_ty_var(c);
    push(c, &type->args, captures);
    return type;
}

static bool is_numbered(const Checker *c, const Node *expr)
{
    return find_typed(c->session, expr) != NULL;
}

Type *check_closure(Checker *c, Node *expr, Expected expected)
{
    if (expr->flags & (F_CONST | F_UNSAFE))
        abandon(c->in, "closure with a qualifier");
    if (!is_numbered(c, expr))
        abandon(c->in, "closure in a type");

    Type *type = closure_type(c, expr, expected);
    const Type *signature = type_arg(type, CLOSURE_SIGNATURE);

    Checker outer = enter_closure(c, expr, closure_result(type));
    for (guint i = 0; i < expr->list.len; i++) {
        const Node *parameter = expr->list.at[i];
        check_pattern(c, parameter->pat, type_arg(signature, i));
    }
    check_returned(c, expr->body);
    leave_closure(c, expr, &outer);
    return type;
}

/* Its `args` are the type of the block itself, and the output that this is coerced to. */
Type *check_async_block(Checker *c, Node *expr, Expected expected)
{
    if (!is_numbered(c, expr) || c->session->edition < 2018)
        abandon(c->in, "async block");

    Type *output = part_of_signature(c, NULL, expected_output(c, expected));
    Type *type = anonymous_type(c, TY_COROUTINE, expr, output);

    Checker outer = enter_closure(c, expr, output);
    Type *value = check_plain_block(c, expr, expect_type(output));
    typed_of(c, expr)->args = type_pair(c->session, TY_TUPLE, value, output)->args;
    coerce_branch(c, &c->result, synthetic_expr(c, expr, value), expr->span);
    leave_closure(c, expr, &outer);
    return type;
}
