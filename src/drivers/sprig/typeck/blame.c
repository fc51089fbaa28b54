/* Where rustc reports a bound that doesn't hold. A function that returns a span gives NULL where
 * sprig isn't sure of it. */
#include "typeck/common.h"
#include "types/proof_cache.h"

Cause *blame_on(Checker *c, Node *node, const Def *item)
{
    Cause *earlier = c->in->origin.cause;
    Cause *cause = NULL;
    if (node) {
        cause = VF_NEW(c->session->arena, Cause);
        *cause = (Cause){.node = node, .item = item, .span = node->span};
    }

    c->in->origin.cause = cause;
    return earlier;
}

static bool mentions(const Type *written, const Def *parameter)
{
    EACH (Type, arg, written->args)
        if (mentions(arg, parameter))
            return true;
    return written->def == parameter;
}

/* The first generic parameter in the type whose index is in [from, to), or NULL. */
static const Def *first_parameter(const Type *written, guint from, guint to)
{
    if (written->kind == TY_PARAM || written->kind == TY_IMPL) {
        guint index = written->def->index;
        return index >= from && index < to ? written->def : NULL;
    }

    EACH (Type, arg, written->args) {
        const Def *found = first_parameter(arg, from, to);
        if (found)
            return found;
    }
    return NULL;
}

static Type *input_type(Checker *c, const Def *function, guint index)
{
    const Node *input = function->node->list.at[index];
    return lower_type(c->program, input->type);
}

/* The generic argument that the path or the method call writes for the parameter, or NULL. */
static const Node *explicit_argument(const Cause *cause, const Def *parameter)
{
    const Node *node = cause->node;
    const Node *arguments = node->generics;
    if (node->kind != N_METHOD_CALL)
        arguments = path_segment(node->path, 0)->generics;
    if (!arguments)
        return NULL;

    guint index = cause->item->inherited;
    EACH (Node, argument, arguments->list) {
        if (argument->kind == N_LIFETIME)
            continue;
        if (index == parameter->index)
            return argument;
        index++;
    }
    return NULL;
}

/* The call's arguments, its receiver too, that have the parameter in their type. */
static VfList arguments_with(Checker *c, const Cause *cause, const Def *parameter)
{
    VfList found = {0};
    const Node *call = cause->call;
    if (!call)
        return found;

    VfList all = {0};
    if (call->kind == N_METHOD_CALL)
        push(c, &all, call->receiver);
    EACH (Node, argument, call->list)
        push(c, &all, argument);

    guint count = MIN(all.len, cause->item->node->list.len);
    for (guint i = 0; i < count; i++)
        if (mentions(input_type(c, cause->item, i), parameter))
            push(c, &found, all.at[i]);
    return found;
}

/* rustc looks inside these for the part that an impl's condition is about. */
static bool has_parts(const Checker *c, const Node *expr)
{
    if (expr->kind != N_CALL)
        return expr->kind == N_TUPLE || expr->kind == N_BORROW || expr->kind == N_STRUCT_LITERAL;

    const Typed *callee = find_typed(c->session, expr->callee);
    return callee && (def_is(callee->target, N_STRUCT) || def_is(callee->target, N_VARIANT));
}

static const Span *span_of_argument(const Checker *c, const Obligation *failed, Node *argument)
{
    const Node *bare = without_parentheses(argument);
    if (bare->kind == N_CLOSURE || bare->kind == N_BLOCK || argument->span.mark)
        return NULL;
    if (failed->parent && has_parts(c, bare))
        return NULL;
    return &argument->span;
}

/* For a bound on a parameter that was inferred. */
static const Span *span_by_arguments(Checker *c, const Obligation *failed, const Def *parameter)
{
    const Cause *cause = failed->cause;
    VfList arguments = arguments_with(c, cause, parameter);
    if (arguments.len == 1)
        return span_of_argument(c, failed, arguments.at[0]);

    if (cause->node->kind == N_METHOD_CALL)
        return &cause->node->name.span;
    if (arguments.len > 1)
        return &cause->node->span;
    return cause->call ? &cause->call->span : NULL;
}

/* For a bound on the parameters of a method's impl or trait, if no argument has one in its type. */
static const Span *span_by_receiver(Checker *c, const Cause *cause)
{
    if (cause->node->kind != N_METHOD_CALL)
        return NULL;

    const Def *method = cause->item;
    for (guint i = 1; i < method->node->list.len; i++)
        if (first_parameter(input_type(c, method, i), 0, method->inherited))
            return NULL;
    return &cause->node->name.span;
}

/* For a bound that the function's signature writes. */
static const Span *span_of_written_bound(Checker *c, const Obligation *failed)
{
    const Cause *cause = failed->cause;
    if (failed->written->kind != TY_IMPLEMENTS)
        return NULL;

    const Def *parameter = first_parameter(failed->written, cause->item->inherited, G_MAXUINT);
    if (!parameter)
        return span_by_receiver(c, cause);

    const Node *given = explicit_argument(cause, parameter);
    if (!given)
        return span_by_arguments(c, failed, parameter);
    return given->kind == N_TYPE_INFER ? NULL : &given->span;
}

/* For the `Self: Trait` that a use of a trait's function implies. */
static const Span *span_of_own_trait(Checker *c, const Obligation *failed)
{
    const Cause *cause = failed->cause;
    bool has_only_self = cause->item->inherited == 1;
    if (cause->node->kind == N_METHOD_CALL || !has_only_self)
        return span_by_receiver(c, cause);

    const Node *path = cause->node->path;
    bool is_fully_qualified = path->type && path->path;
    if (is_fully_qualified)
        return &path->type->span;
    if (def_is(node_def(c->session, path), N_TRAIT))
        return span_by_arguments(c, failed, cause->item->generics.at[0]);
    return NULL;
}

/* For a bound of the item that a path or a method call names. */
static const Span *span_in_use(Checker *c, const Obligation *failed)
{
    const Cause *cause = failed->cause;
    if (!def_is(cause->item, N_FN))
        return NULL;
    if (cause->node->kind != N_METHOD_CALL && cause->node->kind != N_NAME)
        return NULL;

    if (failed->written)
        return span_of_written_bound(c, failed);
    return span_of_own_trait(c, failed);
}

static const Span *blamed_span(Checker *c, const Obligation *failed)
{
    const Type *predicate = failed->predicate;
    const Cause *cause = failed->cause;

    /* rustc merges the errors of one cause. */
    if (!cause || cause->reported)
        return NULL;

    /* Each of these draws further errors. */
    if (is_lang(predicate->def, "sized") || subject_of(predicate)->kind == TY_CLOSURE)
        return NULL;
    if (c->in->meets_own_opaque)
        return NULL;

    if (!cause->item)
        return &cause->span;
    if (predicate->kind != TY_IMPLEMENTS)
        return NULL;
    return span_in_use(c, failed);
}

static const Type *root_of(const Obligation *obligation)
{
    while (obligation->parent)
        obligation = obligation->parent;
    return obligation->predicate;
}

static bool is_already_reported(Checker *c, const Obligation *failed)
{
    const Cause *cause = failed->cause;
    if (!cause || !cause->reported)
        return false;
    if (!cause->item || root_of(failed)->kind == TY_EQUALS)
        return true;
    return is_same_type(c->in, cause->reported, failed->predicate);
}

static void report_failure(Checker *c, const Obligation *failed)
{
    const Span *span = blamed_span(c, failed);
    const Type *root = root_of(failed);
    const Def *trait = root->def;
    if (!trait)
        trait = type_arg(root, 0)->def->parent;

    const char *message =
        vf_arena_printf(c->session->arena, "bound `%s` that doesn't hold", trait->name);
    if (!span || span->mark || span->lo == span->hi)
        abandon(c->in, message);

    failed->cause->reported = failed->predicate;
    report(c, *span, message);
}

/* What has an error is left out of all further errors. */
static void taint_results(Checker *c, const Obligation *failed)
{
    for (; failed; failed = failed->parent)
        if (failed->predicate->kind == TY_EQUALS)
            unify(c->in, type_arg(failed->predicate, 1), error_type(c));
}

Outcome select_body_obligations(Checker *c)
{
    for (;;) {
        Outcome outcome = select_where_possible(c->in, 0);
        if (outcome != FAILS)
            return outcome;

        const Obligation *failed = c->in->failed;
        if (!is_already_reported(c, failed))
            report_failure(c, failed);
        taint_results(c, failed);
        forget_proofs(c->in, 0);
    }
}
