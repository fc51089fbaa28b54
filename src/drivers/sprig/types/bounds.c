/* Bounds, where-clauses, and the associated types that they let a signature name. */
#include "types/signature.h"

enum {
    MAX_SUPERTRAIT_DEPTH = 64
};

static Type *unknown(Program *p, const char *construct)
{
    return type_named(p->session, TY_UNKNOWN, construct);
}

/* The projection `name` of a TY_IMPLEMENTS or of one of its supertraits, or NULL. */
static Type *find_projection(Program *p, Type *trait, Symbol name, int depth)
{
    if (trait->kind != TY_IMPLEMENTS || depth > MAX_SUPERTRAIT_DEPTH || --p->steps_left < 0)
        return NULL;
    const Def *item = crate_member(p->crate, trait->def, name, NS_TYPE);
    if (item)
        return unusable(p, item) ? unusable(p, item)
                                 : type_new(p->session, TY_PROJECTION, item, trait->args);
    const Node *supertraits = trait->def->node->type;
    if (!supertraits)
        return NULL;
    EACH (Node, bound, supertraits->list) {
        if (bound->kind != N_BOUND)
            continue;
        Type *super = written_trait(p, bound->path, written_self(p, trait->def));
        Type *found = find_projection(p, substitute(p, super, trait->args), name, depth + 1);
        if (found)
            return found;
    }
    return NULL;
}

static Type *lower_trait(Program *p, Node *path, Type *self)
{
    if (path->flags & F_RELATIVE)
        return unknown(p, "path that names no trait");
    if (unusable(p, path->def))
        return unusable(p, path->def);
    if (!def_is(path->def, N_TRAIT))
        return unknown(p, "path that names no trait");
    const Node *arguments = path_segment(path, 0)->generics;
    Type *trait = type_around(p->session, TY_IMPLEMENTS, 0, self);
    trait->def = path->def;
    const char *why = written_args(p, arguments, path->def, &trait->args);
    if (why)
        return unknown(p, why);
    if (trait->args.len < trait->def->generics.len &&
        !written_default(p, trait->def->generics.at[trait->args.len]))
        return unknown(p, "wrong number of generic arguments");
    if (!arguments)
        return trait;
    EACH (Node, constraint, arguments->list) {
        if (constraint->kind != N_CONSTRAINT)
            continue;
        Type *projection =
            find_projection(p, trait, path_segment(constraint->path, 0)->name.text, 0);
        if (!projection || projection->kind != TY_PROJECTION || !constraint->type)
            return unknown(p, node_describe(constraint));
        vf_list_push(
            p->session->arena, &typed(p->session, path)->args,
            type_pair(p->session, TY_EQUALS, projection, written_type(p, constraint->type)));
    }
    return trait;
}

Type *written_trait(Program *p, Node *path, Type *self)
{
    Typed *result = typed(p->session, path);
    if (result->type)
        return result->type;
    result->type = unknown(p, "bound that refers to itself");
    if (++p->depth <= MAX_NESTING)
        result->type = lower_trait(p, path, self);
    p->depth--;
    return result->type;
}

static bool names_self(const Node *node)
{
    if (!node)
        return false;
    if (node->kind == N_PATH && node->def && node->def->kind == DEF_PARAM && !node->def->node)
        return true;
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (names_self(node->children[i]))
            return true;
    EACH (Node, element, node->list)
        if (names_self(element))
            return true;
    return false;
}

static bool is_dispatchable(const Node *item)
{
    if (!takes_self(item) || item->def->generics.len > item->def->inherited ||
        item->flags & F_ASYNC)
        return false;
    return !names_self(&(Node){.type = item->type,
                               .generics = item->generics,
                               .list = {item->list.at + 1, item->list.len - 1}});
}

static bool is_plain_object(Program *p, const Def *trait, int depth)
{
    if (!def_is(trait, N_TRAIT) || depth > MAX_SUPERTRAIT_DEPTH || --p->steps_left < 0)
        return false;
    if (names_self(trait->node->type) || names_self(trait->node->generics))
        return false;
    EACH (Node, item, trait->node->list)
        if (!is_dispatchable(item))
            return false;
    VfList supertraits = trait->node->type ? trait->node->type->list : (VfList){0};
    EACH (Node, bound, supertraits)
        if (bound->kind == N_BOUND && !is_plain_object(p, bound->path->def, depth + 1))
            return false;
    return true;
}

Type *written_object(Program *p, Node *path)
{
    Type *trait = lower_trait(p, path, type_unit(p->session));
    if (trait->kind != TY_IMPLEMENTS)
        return trait;
    trait->kind = TY_DYN;
    return is_plain_object(p, trait->def, 0)
               ? trait
               : unknown(p, "dyn type of a trait with more than plain methods");
}

void add_bounds(Program *p, VfList bounds, Type *self, VfList *predicates)
{
    EACH (Node, bound, bounds) {
        if (bound->kind != N_BOUND)
            continue;
        vf_list_push(p->session->arena, predicates, written_trait(p, bound->path, self));
        EACH (Type, binding, bound->path->typed->args)
            vf_list_push(p->session->arena, predicates, binding);
    }
}

VfList written_predicates(Program *p, const Def *item)
{
    Node *node = item->node;
    Typed *result = typed(p->session, node);
    if (result->args.len)
        return result->args;
    if (node->kind == N_TRAIT && node->type)
        add_bounds(p, node->type->list, written_self(p, item), &result->args);
    EACH (Def, parameter, item->generics)
        if (is_impl_parameter(parameter))
            add_bounds(p, parameter->node->list,
                       type_new(p->session, TY_PARAM, parameter, (VfList){0}), &result->args);
    if (!node->generics)
        return result->args;
    EACH (Node, clause, node->generics->list) {
        if (clause->kind == N_TYPE_PARAM)
            add_bounds(p, clause->list, type_new(p->session, TY_PARAM, clause->def, (VfList){0}),
                       &result->args);
        else if (clause->kind == N_PREDICATE && clause->type->kind != N_LIFETIME)
            add_bounds(p, clause->list, written_type(p, clause->type), &result->args);
    }
    return result->args;
}

static bool constrains(const Node *clause, const Def *parameter)
{
    if (clause->kind != N_PREDICATE)
        return clause->def == parameter;
    const Node *path = clause->type->kind == N_TYPE_PATH ? clause->type->path : NULL;
    return path && path->def == parameter && !(path->flags & F_RELATIVE);
}

/* `T::name`, by the bounds that stand where T is declared. */
static Type *projection_of_parameter(Program *p, Type *self, Symbol name)
{
    const Def *owner = self->def->owner;
    Type *found = NULL;
    if (!self->def->node)
        found = find_projection(
            p, type_new(p->session, TY_IMPLEMENTS, owner, identity_args(p->session, owner)), name,
            0);
    if (found || !owner->node->generics)
        return found;
    EACH (Node, clause, owner->node->generics->list) {
        if (!constrains(clause, self->def))
            continue;
        EACH (Node, bound, clause->list) {
            Type *next = bound->kind == N_BOUND
                             ? find_projection(p, written_trait(p, bound->path, self), name, 0)
                             : NULL;
            if (found && next)
                return unknown(p, "ambiguous associated type");
            found = found ? found : next;
        }
    }
    return found;
}

Type *written_projection(Program *p, Node *path)
{
    Symbol name = path_segment(path, 0)->name.text;
    Type *self = written_qualifier(p, path, false), *found = NULL;
    const Def *impl = path->def && path->def->kind == DEF_SELF ? path->def->owner : NULL;
    Node *trait = impl ? impl->node->path : path->path;
    if (trait)
        found = find_projection(p, written_trait(p, trait, self), name, 0);
    else if (self->kind == TY_PARAM)
        found = projection_of_parameter(p, self, name);
    return found && !path_segment(path, 0)->generics
               ? found
               : unknown(p, "associated type of an unknown trait");
}
