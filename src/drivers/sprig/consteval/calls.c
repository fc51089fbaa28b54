/* Calls: of constructors, of `const fn`s, and of a few of the standard library's. */
#include "consteval/machine.h"
#include "library/library.h"

/* The receiver comes first. */
static Value evaluate_arguments(Machine *m, const Node *call)
{
    guint first = call->kind == N_METHOD_CALL ? 1 : 0;
    Value arguments = aggregate(m, NULL, first + call->list.len);
    if (call->kind == N_METHOD_CALL)
        arguments.fields[0] = evaluate(m, call->receiver);

    for (guint i = 0; i < call->list.len; i++)
        arguments.fields[first + i] = evaluate(m, call->list.at[i]);
    return arguments;
}

static Value call_integer_method(Machine *m, Symbol name, const Type *self, Value arguments)
{
    if (arguments.count != 1 && arguments.count != 2)
        give_up(m);

    Int128 receiver = scalar_of(m, &arguments.fields[0]);
    Int128 other = arguments.count == 2 ? scalar_of(m, &arguments.fields[1]) : 0;
    Int128 result;
    if (!apply_integer_method(name, self, receiver, other, &result))
        give_up(m);
    return scalar(result);
}

/* Of a slice or a `str`. */
static Value call_slice_method(Machine *m, Symbol name, Value arguments)
{
    if (!vf_is_one_of(name, "len is_empty as_bytes as_slice"))
        give_up(m);

    const Value *slice = referent(m, &arguments.fields[0]);
    if (slice->kind != VALUE_AGGREGATE)
        give_up(m);
    if (same_text(name, "len"))
        return scalar(slice->count);
    if (same_text(name, "is_empty"))
        return scalar(slice->count == 0);
    return arguments.fields[0];
}

/* Their bodies rest on intrinsics, and the snapshot doesn't have them. */
static Value call_library(Machine *m, const Def *function, VfList args, Value arguments)
{
    if (function == library_item(m->session, "core::mem::size_of", NS_VALUE))
        return scalar(layout_of(m, args.at[0]).size);
    if (function == library_item(m->session, "core::mem::align_of", NS_VALUE))
        return scalar(layout_of(m, args.at[0]).align);
    if (!def_is(function->parent, N_IMPL))
        give_up(m);

    const Type *self = lower_self(m->program, function->parent);
    if (self->kind == TY_INT)
        return call_integer_method(m, function->name, self, arguments);
    if (self->kind == TY_SLICE || self->kind == TY_STR || self->kind == TY_ARRAY)
        return call_slice_method(m, function->name, arguments);
    give_up(m);
}

static Value call_function(Machine *m, const Node *call, const Def *function, VfList args,
                           Value arguments)
{
    const Node *node = function->node;
    if (!(node->flags & F_CONST) || node->list.len != arguments.count)
        give_up(m);
    require_sound_body(m, function);

    Frame frame = {.caller = m->frame, .call = call, .args = args};
    m->frame = &frame;
    for (guint i = 0; i < arguments.count; i++) {
        const Node *parameter = node->list.at[i];
        matches(m, parameter->pat, &arguments.fields[i]);
    }

    Value result = evaluate_function_body(m, node->body);
    m->frame = frame.caller;
    return result;
}

Value evaluate_call(Machine *m, Node *call)
{
    const Node *name = call->kind == N_CALL ? without_parentheses(call->callee) : call;
    if (name->kind != N_NAME && name != call)
        give_up(m);

    const Typed *callee = find_typed(m->session, name);
    const Def *function = callee->target;
    Value arguments = evaluate_arguments(m, call);
    if (def_is(function, N_STRUCT) || def_is(function, N_VARIANT)) {
        arguments.variant = function;
        return arguments;
    }
    if (!def_is(function, N_FN))
        give_up(m);

    VfList args = concrete_args(m, callee->args);
    if (def_is_standard(function))
        return call_library(m, function, args, arguments);
    return call_function(m, call, function, args, arguments);
}
