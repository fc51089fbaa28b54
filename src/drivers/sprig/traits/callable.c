/* The Fn and AsyncFn traits, which functions, function pointers and closures implement. */
#include "traits/rules.h"

static const char *abi_of_function(const Def *function)
{
    if (function->node->flags & F_FOREIGN)
        return abi_of(function->block);
    return abi_of(function->node);
}

static Type *result_type(Infer *in, const Def *function, VfList args)
{
    if (def_is(function, N_FN))
        return instantiate(in, lower_result(in->program, function), args);
    if (def_is(function, N_VARIANT))
        return type_new(in->session, TY_ADT, function->parent, args);
    return type_new(in->session, TY_ADT, function, args);
}

Type *function_signature(Infer *in, const Def *function, VfList args)
{
    Type *pointer = type_named(in->session, TY_FN_POINTER, abi_of_function(function));
    if (is_unsafe_item(function->node))
        pointer->flags |= F_UNSAFE;

    EACH (Node, parameter, function->node->list) {
        if (parameter->flags & F_VARIADIC)
            pointer->flags |= F_VARIADIC;
        else
            type_push_arg(in->session, pointer, instantiate_node(in, parameter->type, args));
    }
    type_push_arg(in->session, pointer, result_type(in, function, args));
    return pointer;
}

/* A TY_FN_POINTER, or NULL. */
static Type *signature_behind(Infer *in, Type *self)
{
    switch (self->kind) {
    case TY_CLOSURE:
        return type_arg(self, CLOSURE_SIGNATURE);
    case TY_FN_DEF:
        return function_signature(in, self->def, self->args);
    case TY_FN_POINTER:
        return self;
    default:
        return NULL;
    }
}

ClosureKind kind_of_trait(const Def *trait)
{
    if (is_lang(trait, "fn") || is_lang(trait, "async_fn"))
        return KIND_FN;
    if (is_lang(trait, "fn_mut") || is_lang(trait, "async_fn_mut"))
        return KIND_FN_MUT;
    if (is_lang(trait, "fn_once") || is_lang(trait, "async_fn_once"))
        return KIND_FN_ONCE;
    return KIND_UNKNOWN;
}

static RuleAnswer closure_has_kind(const Type *closure, ClosureKind wanted)
{
    ClosureKind kind = closure_kind(closure);
    if (wanted == KIND_FN_ONCE || kind == KIND_FN || kind == wanted)
        return RULE_HOLDS;
    if (kind == KIND_UNKNOWN)
        return RULE_UNDECIDED;
    return RULE_FAILS;
}

RuleAnswer solve_fn_trait(Infer *in, Type *goal, Type *self)
{
    const Type *signature = signature_behind(in, self);
    if (!signature)
        return RULE_ASKS_IMPLS;

    bool has_rust_abi = !signature->name;
    if (!has_rust_abi || signature->flags & (F_UNSAFE | F_VARIADIC))
        return RULE_FAILS;

    VfList inputs = list_prefix(signature->args, signature->args.len - 1);
    bool inputs_fit = unify(in, type_new(in->session, TY_TUPLE, NULL, inputs), type_arg(goal, 1));
    if (!inputs_fit)
        return RULE_FAILS;

    if (self->kind == TY_CLOSURE)
        return closure_has_kind(self, kind_of_trait(goal->def));
    return RULE_HOLDS;
}

RuleAnswer solve_async_fn(Infer *in, Type *goal, Type *self)
{
    const Type *signature = signature_behind(in, self);
    RuleAnswer answer = solve_fn_trait(in, goal, self);
    if (answer == RULE_HOLDS)
        require(in, lang_predicate(in, "future_trait", type_last_arg(signature)));
    return answer;
}

Type *callable_projection(Infer *in, const Type *projection)
{
    const Type *signature = signature_behind(in, type_arg(projection, 0));
    if (!signature)
        return NULL;

    Type *result = type_last_arg(signature);
    if (!is_lang(projection->def, "async_fn_once_output"))
        return result;

    Type *output = type_around(in->session, TY_PROJECTION, 0, result);
    output->def = lang_item(in, "future_output");
    return normalize(in, output);
}
