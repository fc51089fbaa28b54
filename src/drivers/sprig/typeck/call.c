/* Calls of functions, closures and methods. */
#include "traits/builtin.h"
#include "typeck/common.h"

/* A trait by its name as a lang item, and its method. */
typedef struct {
    const char *trait, *method;
    ClosureKind kind;
    bool is_async;
} CallTrait;

/* In the order in which they are tried. */
static const CallTrait CALL_TRAITS[] = {
    {.trait = "fn", .method = "call", .kind = KIND_FN},
    {.trait = "fn_mut", .method = "call_mut", .kind = KIND_FN_MUT},
    {.trait = "fn_once", .method = "call_once", .kind = KIND_FN_ONCE},
    {.trait = "async_fn", .method = "async_call", .kind = KIND_FN, .is_async = true},
    {.trait = "async_fn_mut", .method = "async_call_mut", .kind = KIND_FN_MUT, .is_async = true},
    {.trait = "async_fn_once", .method = "async_call_once", .kind = KIND_FN_ONCE, .is_async = true},
};

/* Lets a bound of the callee be blamed on one of the call's arguments. */
static void tie_to_call(Checker *c, const Node *callee, Node *call)
{
    Cause *cause = typed_of(c, callee)->cause;
    if (cause)
        cause->call = call;
}

static void use_call_trait(Checker *c, Node *call, const CallTrait *row, Type *inputs)
{
    Type *callee = adjusted_type(c->session, call->callee);
    Type *predicate = trait_predicate(c->in, lang_item(c->in, row->trait), callee, inputs);
    require(c->in, predicate);
    use_trait_method(c, call, predicate, row->method);

    if (row->kind == KIND_FN)
        adjust_borrow(c, call->callee, 0);
    else if (row->kind == KIND_FN_MUT)
        adjust_borrow(c, call->callee, F_MUTABLE);
}

/* NULL while the closure's kind is not known. */
static const CallTrait *call_trait_of(const Type *closure)
{
    bool is_async = closure->flags & F_ASYNC;
    for (size_t i = 0; i < G_N_ELEMENTS(CALL_TRAITS); i++)
        if (CALL_TRAITS[i].kind == closure_kind(closure) && CALL_TRAITS[i].is_async == is_async)
            return &CALL_TRAITS[i];
    return NULL;
}

void finish_call(Checker *c, Node *call)
{
    const Typed *result = find_typed(c->session, call);
    if (call->kind != N_CALL || !result || result->target)
        return;
    if (!find_typed(c->session, without_parentheses(call->callee)))
        return;

    const Type *closure = shallow_resolve(adjusted_type(c->session, call->callee));
    if (closure->kind != TY_CLOSURE)
        return;
    const CallTrait *row = call_trait_of(closure);
    if (!row)
        return;

    /* All of the signature but its result. */
    VfList inputs = type_arg(closure, CLOSURE_SIGNATURE)->args;
    inputs.len--;
    use_call_trait(c, call, row, type_new(c->session, TY_TUPLE, NULL, inputs));
}

/* The signature of the trait's method, with the tuple of its arguments spread out. */
static Type *spread_signature(Checker *c, const Node *call, const Type *inputs)
{
    enum {
        RESULT_INDEX = 2 /* after `self` and the tuple */
    };

    const Typed *result = typed_of(c, call);
    const Type *method = signature_of(c, result->target, result->args);
    Type *signature = type_new(c->session, TY_FN_POINTER, NULL, inputs->args);
    push(c, &signature->args, type_arg(method, RESULT_INDEX));
    return signature;
}

static Type *try_overloaded_call(Checker *c, Node *call, Type *callee, guint steps)
{
    Snapshot before = snapshot(c->in);
    Type *inputs = type_unit(c->session);
    while (inputs->args.len < call->list.len)
        push(c, &inputs->args, next_ty_var(c));

    for (size_t i = 0; i < G_N_ELEMENTS(CALL_TRAITS); i++) {
        const CallTrait *row = &CALL_TRAITS[i];
        if (!may_implement(c, lang_item(c->in, row->trait), callee, inputs))
            continue;

        adjust_derefs(c, call->callee, steps);
        use_call_trait(c, call, row, inputs);
        return spread_signature(c, call, inputs);
    }

    rollback_to(c->in, before);
    return NULL;
}

/* The signature of the callee after that many steps of auto-deref, or NULL if it has none. */
static Type *callable_at_step(Checker *c, Node *call, Type *callee, guint steps)
{
    if (callee->kind == TY_FN_DEF || callee->kind == TY_FN_POINTER || callee->kind == TY_CLOSURE) {
        adjust_derefs(c, call->callee, steps);
        finish_call(c, call);
        return as_pointer(c, callee);
    }

    /* `f()` for a `&mut F` then needs no `mut f`. */
    if (callee->kind == TY_REF && steps == 0)
        return NULL;
    return try_overloaded_call(c, call, callee, steps);
}

/* Whether only bounds tell what the type can do. rustc's error for a call of one varies. */
static bool is_abstract_callee(const Type *type)
{
    switch (type->kind) {
    case TY_DYN:
    case TY_COROUTINE:
    case TY_OPAQUE:
    case TY_PARAM:
    case TY_PROJECTION:
        return true;
    default:
        return false;
    }
}

Type *check_call(Checker *c, Node *expr, Expected expected)
{
    /* finish_call() may be asked about it before it has a type. */
    typed(c->session, expr);

    Type *callee = check_expr(c, expr->callee, ANY_TYPE);
    tie_to_call(c, without_parentheses(expr->callee), expr);
    callee = structurally_resolve_at(c, callee, expr->callee);
    if (callee->kind == TY_ERROR)
        return skip_arguments(c, expr);

    bool met_abstract = false;
    for (guint steps = 0; callee; callee = next_deref(c, callee, &steps)) {
        callee = structurally_resolve(c, callee);
        if (callee->kind == TY_ERROR)
            return skip_arguments(c, expr);

        Type *signature = callable_at_step(c, expr, callee, steps);
        if (signature)
            return check_arguments(c, expr, expr->callee->span, signature, expected);
        if (is_abstract_callee(shallow_resolve(callee)))
            met_abstract = true;
    }

    if (met_abstract)
        abandon(c->in, "call that no bound allows");
    report(c, expr->callee->span, "call of what is no function");
    return skip_arguments(c, expr);
}

Type *check_method_call(Checker *c, Node *expr, Expected expected)
{
    check_expr(c, expr->receiver, ANY_TYPE);
    select_body_obligations(c);
    Type *receiver = adjusted_type(c->session, expr->receiver);
    if (has_error(c, structurally_resolve_at(c, receiver, expr->receiver)))
        return skip_arguments(c, expr);

    Member method = find_method(c, expr);
    if (!method.item)
        return skip_arguments(c, expr);

    use_item(c, expr, method.item, method.args, expr);
    tie_to_call(c, expr, expr);
    Type *signature = signature_of(c, method.item, typed_of(c, expr)->args);
    return check_arguments(c, expr, expr->name.span, signature, expected);
}
