/* The rules for an item's signature. sprig doesn't know the spans that rustc blames for these, so
 * a signature that breaks one is named in a placeholder. */
#include "traits/impls.h"
#include "types/checker.h"

static void require_bounds(Infer *in, Type *written, VfList args)
{
    Type *type = known(instantiate(in, written, args));
    if (type->kind == TY_ADT || type->kind == TY_IMPLEMENTS)
        require_predicates(in, type->def, type->args);
    if (is_pointer_like(type) || type->kind == TY_FN_POINTER || type->kind == TY_PROJECTION)
        return;
    for (guint i = type->kind == TY_IMPLEMENTS; i < type->args.len; i++)
        if (is_unsized(type_arg(type, i)))
            abandon(in, "unsized type as an argument");
}

static bool is_type(const Node *node)
{
    return node->kind >= N_TYPE_PATH && node->kind <= N_TYPE_FN;
}

static void check_types(Infer *in, Node *node, VfList args)
{
    if (!node || node->kind >= N_PAT_BINDING)
        return;
    in->program->steps_left += STEPS_PER_NODE;
    if (is_type(node))
        require_bounds(in, written_type(in->program, node), args);
    if (node->kind == N_PATH && node->typed)
        require_bounds(in, node->typed->type, args);
    for (int i = 0; i < NODE_CHILDREN; i++)
        check_types(in, node->children[i], args);
    EACH (Node, element, node->list)
        if (!node_is_item(element))
            check_types(in, element, args);
}

static void check_order(Infer *in, const Def *item)
{
    bool after_type = false, after_default = false;
    EACH (Node, node, item->node->generics->list) {
        if (node->kind == N_PREDICATE)
            continue;
        bool is_lifetime = node->kind == N_LIFETIME_PARAM,
             has_default = !is_lifetime && written_default(in->program, node->def);
        if ((is_lifetime && after_type) || (after_default && !has_default))
            abandon(in, "generic parameters in the wrong order");
        if (has_default && (def_is(item, N_FN) || def_is(item, N_IMPL)))
            abandon(in, "default that is not allowed here");
        if (is_one_of(node->name.text, "'static '_"))
            abandon(in, "reserved lifetime as a parameter");
        after_type |= !is_lifetime;
        after_default |= has_default;
    }
}

static bool mentions(const Node *node, const Node *parameter)
{
    if (!node)
        return false;
    if (node->kind == N_LIFETIME ? node->name.text == parameter->name.text
                                 : node->kind == N_PATH && node->def == parameter->def)
        return true;
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (mentions(node->children[i], parameter))
            return true;
    EACH (Node, element, node->list)
        if (mentions(element, parameter))
            return true;
    return false;
}

static bool is_bound_by_equality(const Node *node, const Node *parameter)
{
    if (!node || node->kind == N_CONSTRAINT)
        return mentions(node, parameter);
    EACH (Node, element, node->list)
        if (is_bound_by_equality(element, parameter))
            return true;
    return is_bound_by_equality(node->path, parameter) ||
           is_bound_by_equality(node->generics, parameter);
}

static void check_parameters_used(Infer *in, const Node *item)
{
    bool is_impl = item->kind == N_IMPL;
    EACH (Node, parameter, item->generics->list) {
        if (parameter->kind != N_TYPE_PARAM &&
            parameter->kind != (is_impl ? N_CONST_PARAM : N_LIFETIME_PARAM))
            continue;
        bool used = is_impl ? mentions(item->type, parameter) || mentions(item->path, parameter)
                            : mentions(&(Node){.list = item->list}, parameter);
        if (!used && !is_bound_by_equality(item->generics, parameter))
            abandon(in, "generic parameter that is never used");
    }
}

static void check_finite(Infer *in, const Type *type);

static void check_fields_finite(Infer *in, const Node *owner, const Type *adt)
{
    EACH (Node, member, owner->list) {
        if (member->kind == N_VARIANT)
            check_fields_finite(in, member, adt);
        else
            check_finite(
                in, known(instantiate(in, written_type(in->program, member->type), adt->args)));
    }
}

/* A type with no arguments is walked once in all. */
static void check_finite(Infer *in, const Type *type)
{
    if (in->depth > MAX_NESTING / 2)
        abandon(in, "type that may hold itself");
    step_in(in);
    if (type->kind == TY_ADT && !typed(in->session, type->def->node)->is_finite) {
        check_fields_finite(in, type->def->node, type);
        type->def->node->typed->is_finite = !type->args.len;
    } else if (type->kind == TY_TUPLE || type->kind == TY_ARRAY) {
        EACH (Type, part, type->args)
            check_finite(in, known(part));
    }
    step_out(in);
}

static void check_all(Infer *in, const Def *item)
{
    Node *node = item->node;
    VfList args = identity_args(in->session, item);
    if (abi_of(node) && !is_one_of(abi_of(node), "C system C-unwind system-unwind"))
        abandon(in, "ABI that depends on the target");
    if (node->flags & F_FOREIGN && item->generics.len)
        abandon(in, "generic item in an extern block");
    assume_predicates(in, item, args);
    if (def_is(item, N_IMPL))
        check_impl(in, item, args);
    /* The bounds of a free alias are checked where it is used. */
    if (def_is(item, N_ALIAS) && !def_is_associated(item))
        instantiate(in, written_type(in->program, node->type), args);
    else
        check_types(in, node, args);
    if (node->generics)
        check_order(in, item);
    if (node->generics && (def_is_adt(item) || def_is(item, N_IMPL)))
        check_parameters_used(in, node);
    if (def_is_adt(item))
        check_finite(in, written_self(in->program, item));
    if (settle(in, 0) != HOLDS)
        abandon(in, "bound that doesn't hold");
}

static void run(Infer *in, const Def *item)
{
    if (!setjmp(in->abandoned))
        check_all(in, item);
}

const char *check_signature(Program *program, const Def *item)
{
    Infer in = {program, program->session};
    run(&in, item);
    return in.unsupported;
}
