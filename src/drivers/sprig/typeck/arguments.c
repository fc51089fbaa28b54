/* The arguments of a call, against the callee's signature. */
#include "traits/objects.h"
#include "typeck/common.h"

typedef struct {
    const Node *call;
    Type *signature;
    const Type *guides; /* the signature, as the expected result suggests it */
    guint first;        /* the parameter that the first argument is for: 1 after a receiver */
    guint parameter_count;
    guint wrong_count;
    Node *last_wrong;
} Arguments;

Type *guided_by(Checker *c, Type *inputs, Type *result, Expected expected)
{
    if (!is_firm(expected))
        return inputs;

    Snapshot before = snapshot(c->in);
    Type *guided = inputs;
    if (unify(c->in, expected.type, result))
        guided = resolve_vars(c->in, inputs);
    rollback_to(c->in, before);
    return guided;
}

static bool check_argument(Checker *c, Node *argument, Type *formal, Type *guide)
{
    /* No value has an unsized type, so such a guide can't be coerced to. */
    bool is_hint = is_unsized(tail_of(c->in, guide));
    check_expr(c, argument, (Expected){.type = guide, .hint = is_hint});

    if (is_hint)
        return try_coerce(c, argument, formal);
    if (!try_coerce(c, argument, guide))
        return false;
    return unify(c->in, formal, guide);
}

static bool is_promoted_by_c(const Type *type)
{
    if (type->kind == TY_INT || type->kind == TY_FLOAT)
        return vf_is_one_of(type->name, "i8 u8 i16 u16 f32");
    return type->kind == TY_BOOL || type->kind == TY_FN_DEF;
}

static void check_extra_argument(Checker *c, Node *argument, const Type *signature)
{
    const Type *type = check_expr(c, argument, ANY_TYPE);
    if ((signature->flags & F_VARIADIC) && is_promoted_by_c(type))
        abandon(c->in, "variadic argument that C would promote");
}

/* Checks either the arguments that are closures, or the others. */
static void check_some(Checker *c, Arguments *arguments, bool wants_closures)
{
    VfList list = arguments->call->list;
    for (guint i = 0; i < list.len; i++) {
        Node *argument = list.at[i];
        bool is_closure = without_parentheses(argument)->kind == N_CLOSURE;
        if (is_closure != wants_closures)
            continue;

        guint parameter = arguments->first + i;
        if (parameter >= arguments->parameter_count) {
            check_extra_argument(c, argument, arguments->signature);
            continue;
        }

        Type *formal = type_arg(arguments->signature, parameter);
        Type *guide = type_arg(arguments->guides, parameter);
        if (!check_argument(c, argument, formal, guide)) {
            arguments->last_wrong = argument;
            arguments->wrong_count++;
        }
    }
    select_body_obligations(c);
}

static bool has_right_count(const Arguments *arguments)
{
    guint given = arguments->first + arguments->call->list.len;
    if (arguments->signature->flags & F_VARIADIC)
        return given >= arguments->parameter_count;
    return given == arguments->parameter_count;
}

Type *check_arguments(Checker *c, const Node *call, Span callee, Type *signature, Expected expected)
{
    select_body_obligations(c);
    guint parameter_count = signature->args.len - 1;
    Type *result = type_arg(signature, parameter_count);
    Arguments arguments = {
        .call = call,
        .signature = signature,
        .guides = guided_by(c, signature, result, expected),
        .first = call->kind == N_METHOD_CALL ? 1 : 0,
        .parameter_count = parameter_count,
    };

    /* Closures come last, when the most is known. */
    check_some(c, &arguments, /*wants_closures=*/false);
    check_some(c, &arguments, /*wants_closures=*/true);

    Node *wrong = arguments.last_wrong;
    if (!has_right_count(&arguments) || arguments.wrong_count > 1)
        report(c, callee, "wrong arguments");
    else if (wrong)
        mismatch(c, span_within(wrong->span, call->span.mark));
    return result;
}

Type *skip_arguments(Checker *c, const Node *call)
{
    EACH (Node, argument, call->list)
        check_expr(c, argument, expect_type(error_type(c)));
    return error_type(c);
}
