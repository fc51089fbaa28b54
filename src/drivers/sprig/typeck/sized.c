/* Variables, arguments and results must be Sized. */
#include "traits/builtin.h"
#include "typeck/common.h"

#define UNSIZED_VALUE "value of an unsized type"

static bool is_known_unsized(Checker *c, Type *type)
{
    type = shallow_resolve(type);
    if (is_plainly_sized(type) || type->kind == TY_ERROR)
        return false;
    return outcome_of(c->in, lang_predicate(c->in, "sized", type)) == FAILS;
}

static void require_sized(Checker *c, Type *type, Span span)
{
    if (!is_known_unsized(c, type) || has_failed_bound_at(c, span))
        return;
    if (span.mark || c->in->meets_own_opaque)
        abandon(c->in, UNSIZED_VALUE);
    report(c, span, UNSIZED_VALUE);
}

bool check_result_is_sized(Checker *c, Type *result)
{
    const Node *written = c->item->node->type;
    if (!written || !is_known_unsized(c, result))
        return true;

    report(c, written->span, UNSIZED_VALUE);
    return false;
}

/* The pattern as a whole is blamed only where no type is written. */
static void require_sized_parameters(Checker *c, const Node *function)
{
    EACH (Node, parameter, function->list) {
        Typed *pattern = typed_of(c, parameter->pat);
        if (!pattern || !pattern->type)
            continue;

        bool has_type = parameter->type && parameter->type->span.lo >= parameter->pat->span.hi;
        require_sized(c, pattern->type, has_type ? parameter->type->span : parameter->pat->span);
        pattern->is_parameter = true;
    }
}

static void require_sized_arguments(Checker *c, const Node *call)
{
    EACH (Node, argument, call->list) {
        const Typed *result = typed_of(c, without_parentheses(argument));
        if (!result)
            continue;

        /* A variable has had its error. */
        bool is_variable_name = result->target && result->target->kind == DEF_LOCAL;
        if (!is_variable_name)
            require_sized(c, adjusted_type(c->session, argument), argument->span);
    }
}

static void require_sized_node(Checker *c, const Node *node)
{
    const Typed *result = typed_of(c, node);
    switch (node->kind) {
    case N_PAT_BINDING:
        if (!(result->mode & F_BY_REF))
            require_sized(c, result->type, node->span);
        break;
    case N_CALL:
    case N_METHOD_CALL:
        require_sized_arguments(c, node);
        break;
    case N_STRUCT_LITERAL:
    case N_TUPLE:
        require_sized(c, result->type, node->span);
        break;
    default:
        break;
    }
}

void require_sized_values(Checker *c)
{
    if (!c->constant && def_is(c->item, N_FN))
        require_sized_parameters(c, c->item->node);
    EACH (Node, closure, c->closures)
        if (closure->kind == N_CLOSURE)
            require_sized_parameters(c, closure);

    EACH (Node, node, c->checked)
        if (!typed_of(c, node)->is_parameter)
            require_sized_node(c, node);

    /* A call's result is blamed only in a body that has no other error. */
    EACH (Node, node, c->checked) {
        bool is_call = node->kind == N_CALL || node->kind == N_METHOD_CALL;
        if (is_call && !c->has_errors)
            require_sized(c, typed_of(c, node)->type, node->span);
    }
}
