/* Names, and calls of functions and methods. */
#include "traits/builtin.h"
#include "traits/objects.h"
#include "typeck/trait_uses.h"

Type *check_name(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    const Def *def = expr->path->flags & F_RELATIVE ? NULL : node_def(c->session, expr->path);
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
    Type *guided = unify(c->in, expected.type, result) ? resolve_vars(c->in, inputs) : inputs;
    rollback_to(c->in, before);
    return guided;
}

static bool check_argument(Checker *c, Node *argument, Type *formal, Type *guide)
{
    bool is_hint = is_unsized(tail_of(c->in, guide));
    check_expr(c, argument, (Expected){guide, is_hint});
    if (is_hint)
        return try_coerce(c, argument, formal);
    return try_coerce(c, argument, guide) && unify(c->in, formal, guide);
}

static void check_extra_argument(Checker *c, Node *argument, bool is_variadic)
{
    const Type *type = check_expr(c, argument, ANY_TYPE);
    bool is_promoted =
        type->kind == TY_BOOL || type->kind == TY_FN_DEF ||
        (type->kind < TY_TUPLE && type->name && vf_is_one_of(type->name, "i8 u8 i16 u16 f32"));
    if (is_variadic && is_promoted)
        abandon(c->in, "variadic argument that C would promote");
}

/* Closures come last, when the most is known. One wrong argument is blamed itself; for anything
 * worse, `callee` is. */
static Type *check_arguments(Checker *c, const Node *call, Span callee, Type *signature,
                             Expected expected)
{
    guint first = call->kind == N_METHOD_CALL, count = signature->args.len - 1, wrong = 0,
          given = first + call->list.len;
    bool is_variadic = signature->flags & F_VARIADIC;
    select_body_obligations(c);
    Type *result = type_arg(signature, count);
    const Type *guides = guided_by(c, signature, result, expected);
    Node *blamed = NULL;
    for (int closures = 0; closures < 2; closures++) {
        for (guint i = first; i < given; i++) {
            Node *argument = call->list.at[i - first];
            if ((without_parentheses(argument)->kind == N_CLOSURE) != closures)
                continue;
            if (i >= count) {
                check_extra_argument(c, argument, is_variadic);
            } else if (!check_argument(c, argument, type_arg(signature, i), type_arg(guides, i))) {
                blamed = argument;
                wrong++;
            }
        }
        select_body_obligations(c);
    }
    if (given < count || (given > count && !is_variadic) || wrong > 1)
        report(c, callee, "wrong arguments");
    else if (blamed)
        mismatch(c, span_within(blamed->span, call->span.mark),
                 find_typed(c->session, without_parentheses(blamed))->type);
    return result;
}

static Type *skip_arguments(Checker *c, const Node *call)
{
    EACH (Node, argument, call->list)
        check_expr(c, argument, (Expected){error_type(c)});
    return error_type(c);
}

/* Lets a bound of the callee be blamed on one of the call's arguments. */
static void tie_to_call(Checker *c, const Node *callee, Node *call)
{
    for (guint i = c->in->pending.len; i--;) {
        Cause *cause = ((Obligation *)c->in->pending.at[i])->cause;
        if (cause && cause->node == callee && cause->item) {
            cause->call = call;
            return;
        }
    }
}

static const struct {
    const char *trait, *method;
} call_traits[] = {
    {"fn", "call"},
    {"fn_mut", "call_mut"},
    {"fn_once", "call_once"},
    {"async_fn", "async_call"},
    {"async_fn_mut", "async_call_mut"},
    {"async_fn_once", "async_call_once"},
};

static void use_call_trait(Checker *c, Node *call, guint row, Type *inputs)
{
    Type *predicate = trait_predicate(c->in, lang_item(c->in, call_traits[row].trait),
                                      adjusted_type(c->session, call->lhs), inputs);
    require(c->in, predicate);
    use_trait_method(c, call, predicate, call_traits[row].method);
    ClosureKind kind = kind_of_trait(predicate->def);
    if (kind != KIND_FN_ONCE)
        adjust_borrow(c, call->lhs, kind == KIND_FN_MUT ? F_MUTABLE : 0);
}

void finish_call(Checker *c, Node *call)
{
    if (call->kind != N_CALL || !find_typed(c->session, call) ||
        find_typed(c->session, call)->target ||
        !find_typed(c->session, without_parentheses(call->lhs)))
        return;
    const Type *closure = shallow_resolve(adjusted_type(c->session, call->lhs));
    if (closure->kind != TY_CLOSURE || closure_kind(closure) == KIND_UNKNOWN)
        return;
    VfList inputs = type_arg(closure, CLOSURE_SIGNATURE)->args;
    inputs.len--;
    use_call_trait(c, call, closure_kind(closure) + (closure->flags & F_ASYNC ? KIND_UNKNOWN : 0),
                   type_new(c->session, TY_TUPLE, NULL, inputs));
}

/* The signature of the callee after that many steps of auto-deref, or NULL if it has none. */
static Type *callable_at_step(Checker *c, Node *call, Type *callee, guint steps)
{
    if (callee->kind == TY_FN_DEF || callee->kind == TY_FN_POINTER || callee->kind == TY_CLOSURE) {
        adjust_derefs(c, call->lhs, steps);
        finish_call(c, call);
        if (callee->kind == TY_CLOSURE)
            return type_arg(callee, CLOSURE_SIGNATURE);
        return callee->kind == TY_FN_DEF ? signature_of(c, callee->def, callee->args) : callee;
    }
    /* `f()` for a `&mut F` then needs no `mut f`. */
    if (callee->kind == TY_REF && !steps)
        return NULL;
    Snapshot before = snapshot(c->in);
    Type *inputs = type_unit(c->session);
    while (inputs->args.len < call->list.len)
        vf_list_push(c->session->arena, &inputs->args, next_var(c->in, TY_VAR));
    for (guint row = 0; row < G_N_ELEMENTS(call_traits); row++) {
        const Def *trait = lang_item(c->in, call_traits[row].trait);
        if (!may_implement(c, trait, callee, inputs))
            continue;
        adjust_derefs(c, call->lhs, steps);
        use_call_trait(c, call, row, inputs);
        const Type *method = signature_of(c, find_typed(c->session, call)->target,
                                          find_typed(c->session, call)->args);
        Type *signature = type_new(c->session, TY_FN_POINTER, NULL, inputs->args);
        vf_list_push(c->session->arena, &signature->args, type_arg(method, 2));
        return signature;
    }
    rollback_to(c->in, before);
    return NULL;
}

Type *check_call(Checker *c, Node *expr, Expected expected)
{
    typed(c->session, expr);
    Type *callee = structurally_resolve(c, check_expr(c, expr->lhs, ANY_TYPE));
    if (callee->kind == TY_ERROR)
        return skip_arguments(c, expr);
    tie_to_call(c, without_parentheses(expr->lhs), expr);
    bool is_abstract = false;
    for (guint steps = 0; callee; callee = next_deref(c, callee, &steps)) {
        Type *signature = callable_at_step(c, expr, structurally_resolve(c, callee), steps);
        if (signature)
            return check_arguments(c, expr, expr->lhs->span, signature, expected);
        is_abstract |= shallow_resolve(callee)->kind >= TY_DYN;
    }
    if (is_abstract)
        abandon(c->in, "call that no bound allows");
    report(c, expr->lhs->span, "call of what is no function");
    return skip_arguments(c, expr);
}

Type *finish_method_call(Checker *c, Node *call, Expected expected)
{
    select_body_obligations(c);
    if (has_error(c, adjusted_type(c->session, call->lhs)))
        return skip_arguments(c, call);
    Member method = find_method(c, call);
    if (!method.item)
        return skip_arguments(c, call);
    use_item(c, call, method.item, method.args, call->generics);
    tie_to_call(c, call, call);
    return check_arguments(c, call, call->name.span,
                           signature_of(c, method.item, find_typed(c->session, call)->args),
                           expected);
}

Type *check_method_call(Checker *c, Node *expr, Expected expected)
{
    check_expr(c, expr->lhs, ANY_TYPE);
    return finish_method_call(c, expr, expected);
}
