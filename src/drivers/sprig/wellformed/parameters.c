/* The rules for an item's generic parameters: their order, their types, and that each is used. */
#include "wellformed/declaration.h"

static void check_order(Infer *in, const Def *item)
{
    bool after_type = false;
    const Node *defaulted = NULL;
    EACH (Node, node, item->node->generics->list) {
        if (node->kind == N_PREDICATE)
            continue;

        bool is_lifetime = node->kind == N_LIFETIME_PARAM;
        bool has_default = !is_lifetime && lower_default(in->program, node_def(in->session, node));
        if (is_lifetime && after_type)
            session_error(in->session, node->name.span, "lifetime after a type parameter");
        else if (defaulted && !has_default)
            session_error(in->session, defaulted->name.span, "default that is not among the last");

        if (has_default && (def_is(item, N_FN) || def_is(item, N_IMPL)))
            abandon(in, "default that is not allowed here");
        if (vf_is_one_of(node->name.text, "'static '_"))
            session_error(in->session, node->name.span, "reserved lifetime as a parameter");

        if (!is_lifetime)
            after_type = true;
        if (has_default)
            defaulted = node;
    }
}

static void check_const_parameter(Infer *in, const Node *parameter)
{
    TypeKind kind = shallow_resolve(instantiate_node(in, parameter->type, (VfList){0}))->kind;
    if (kind != TY_INT && kind != TY_BOOL && kind != TY_CHAR && kind != TY_ERROR)
        session_error(in->session, parameter->type->span, "type that no const parameter may have");
}

static bool may_stand_for_anything(const Session *session, const Node *node)
{
    return node->kind == N_UNSUPPORTED || path_starts_with(session, node, DEF_UNKNOWN) ||
           path_starts_with(session, node, DEF_ERROR);
}

/* `wanted` is the parameter's declaration. */
static bool mentions(const Session *session, const Node *node, const void *wanted)
{
    const Node *parameter = wanted;
    if (!node)
        return false;
    if (node->kind == N_LIFETIME)
        return node->name.text == parameter->name.text;
    if (node->kind == N_PATH && node_def(session, node) == node_def(session, parameter))
        return true;
    return may_stand_for_anything(session, node) || any_child(session, node, mentions, wanted);
}

/* As `T` is by `I: Iterator<Item = T>` or `F: Fn() -> T`. */
static bool is_bound_by_equality(const Session *session, const Node *node, const void *parameter)
{
    if (!node)
        return false;
    if (node->kind == N_CONSTRAINT)
        return mentions(session, node, parameter);
    if (node->kind == N_ARGUMENTS && mentions(session, node->type, parameter))
        return true;

    return any_node(session, node->list, is_bound_by_equality, parameter) ||
           is_bound_by_equality(session, node->path, parameter) ||
           is_bound_by_equality(session, node->generics, parameter);
}

static bool is_constrained_by_impl(const Session *session, const Node *impl, const Node *parameter)
{
    if (mentions(session, impl->type, parameter) || mentions(session, impl->path, parameter))
        return true;
    if (parameter->kind != N_LIFETIME_PARAM)
        return false;

    /* A lifetime needs to be constrained only if an associated type has it. */
    EACH (Node, member, impl->list)
        if (member->kind == N_ALIAS && mentions(session, member->type, parameter))
            return false;
    return true;
}

static bool is_used(const Session *session, const Node *item, const Node *parameter)
{
    if (is_bound_by_equality(session, item->generics, parameter))
        return true;
    if (item->kind == N_IMPL)
        return is_constrained_by_impl(session, item, parameter);
    return parameter->kind == N_CONST_PARAM || any_node(session, item->list, mentions, parameter);
}

static bool has_projection(const Session *session, const Node *node, const void *unused)
{
    if (node->kind == N_PATH && node->flags & F_RELATIVE)
        return true;
    return any_child(session, node, has_projection, unused);
}

static bool is_argument_of_bound(const Session *session, const Node *generics,
                                 const Node *parameter)
{
    EACH (Node, clause, generics->list)
        if (any_node(session, clause->list, mentions, parameter))
            return true;
    return false;
}

static void check_used(Infer *in, const Node *item, const Node *parameter)
{
    if (is_used(in->session, item, parameter))
        return;

    /* `T::Item` uses the arguments of its trait. */
    if (item->kind != N_IMPL && any_node(in->session, item->list, has_projection, NULL)) {
        if (is_argument_of_bound(in->session, item->generics, parameter))
            return;
        abandon(in, "generic parameter that may never be used");
    }
    session_error(in->session, parameter_span(parameter), "generic parameter that is never used");
}

void check_generic_parameters(Infer *in, const Def *item)
{
    if (!item->node->generics)
        return;

    check_order(in, item);

    VfList clauses = item->node->generics->list;
    EACH (Node, clause, clauses)
        if (clause->kind == N_CONST_PARAM)
            check_const_parameter(in, clause);

    if (!def_is_adt(item) && !def_is(item, N_IMPL))
        return;
    EACH (Node, clause, clauses)
        if (clause->kind != N_PREDICATE)
            check_used(in, item->node, clause);
}
