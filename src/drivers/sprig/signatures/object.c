/* `dyn` types. */
#include "signatures/signature.h"

#define NOT_DYN_COMPATIBLE "dyn type of a trait that allows none"

static bool binds(VfList predicates, const Def *associated)
{
    EACH (Type, predicate, predicates)
        if (predicate->kind == TY_EQUALS && type_arg(predicate, 0)->def == associated)
            return true;
    return false;
}

static bool binds_all(Program *p, const Type *object, VfList traits)
{
    VfList predicates = list_copy(object->args);
    EACH (Def, trait, traits)
        add_bounds(p, supertrait_bounds(p, trait), lower_self(p, trait), &predicates);

    EACH (Def, trait, traits) {
        EACH (Node, item, trait->node->list) {
            if (item->kind != N_ALIAS || binds(predicates, node_def(p->session, item)))
                continue;
            if (!asks_sized_self(p, item))
                return false;
        }
    }
    return true;
}

/* The principal is the one trait that is no auto trait. */
static Type *check_principal(Program *p, Type *object, const Node *path)
{
    const Node *constraint = first_constraint(path_segment(path, 0));
    if (constraint && !constraint->type)
        return wrong_type(p, constraint->span, MISPLACED_CONSTRAINT);

    VfList traits = supertrait_defs(p, node_def(p->session, path));
    if (traits.len == MAX_SUPERTRAITS)
        return unknown_type(p, "supertrait limit");
    if (has_early_dyn_violation(p, traits))
        return wrong_type(p, path->span, NOT_DYN_COMPATIBLE);
    if (!binds_all(p, object, traits))
        return wrong_type(p, path->span, "dyn type that leaves an associated type open");
    if (!has_late_dyn_violation(p, traits))
        return object;

    if (is_in_body(p->session, object->expr))
        return wrong_type(p, path->span, NOT_DYN_COMPATIBLE);
    return wrong_type(p, object->expr->span, NOT_DYN_COMPATIBLE);
}

/* Returns the object, or the TY_ERROR or TY_UNKNOWN that takes its place. */
static Type *check_object(Program *p, Type *object, VfList bounds)
{
    const Node *principal = NULL;
    guint lifetimes = 0;
    EACH (Node, bound, bounds) {
        if (bound->kind == N_LIFETIME)
            lifetimes++;
        if (bound->kind == N_CAPTURES || bound->flags & F_MAYBE || lifetimes > 1)
            return unknown_type(p, "dyn type with such a bound");
        if (bound->kind != N_BOUND || node_def(p->session, bound->path)->node->flags & F_AUTO)
            continue;

        if (principal)
            return wrong_type(p, bound->path->span, "dyn type with several traits");
        principal = bound->path;
    }

    if (principal)
        return check_principal(p, object, principal);
    if (!object->args.len)
        return unknown_type(p, "dyn type with no trait");
    return object;
}

Type *lower_object(Program *p, Node *node)
{
    Session *s = p->session;
    VfList bounds = list_copy(node->list);
    Node bare_trait = {.kind = N_BOUND, .path = node->path};
    if (node->kind == N_TYPE_PATH)
        vf_list_push(s->arena, &bounds, &bare_trait);

    Type *object = type_named(s, TY_DYN, NULL);
    object->expr = node;
    add_bounds(p, bounds, type_unit(s), &object->args);
    EACH (Type, predicate, object->args)
        if (predicate->kind == TY_UNKNOWN || predicate->kind == TY_ERROR)
            return predicate;

    if (is_external_node(s, node))
        return object;
    return check_object(p, object, bounds);
}
