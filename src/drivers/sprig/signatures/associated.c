/* Finds the trait behind `T::Name` and `Trait<Name = …>`. */
#include "signatures/signature.h"

#define AMBIGUOUS "ambiguous associated type"

enum {
    MAX_SUPERTRAIT_DEPTH = 64
};

static void push_trait_bounds(Program *p, VfList bounds, VfList *found)
{
    EACH (Node, bound, bounds)
        if (bound->kind == N_BOUND && !(bound->flags & F_MAYBE))
            vf_list_push(p->session->arena, found, bound);
}

/* What a parameter's declaration or a where-clause puts its bounds on, or NULL. */
static const Def *bounded_by(const Session *session, const Node *clause)
{
    if (clause->kind == N_PREDICATE)
        return named_by(session, clause->type);
    return node_def(session, clause);
}

static void push_bounds_on(Program *p, const Def *item, const Def *parameter, VfList *found)
{
    VfList clauses = list_of(item->node->generics);
    EACH (Node, clause, clauses)
        if (bounded_by(p->session, clause) == parameter)
            push_trait_bounds(p, clause->list, found);
}

VfList supertrait_bounds(Program *p, const Def *trait)
{
    VfList found = {0};
    push_trait_bounds(p, list_of(trait->node->type), &found);
    if (trait->generics.len)
        push_bounds_on(p, trait, trait->generics.at[0], &found);
    return found;
}

const Def *associated_type(Program *p, const Def *trait, Symbol name)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)trait);

    for (guint i = 0; i < queue->len && p->steps_left > 0; i++) {
        p->steps_left--;
        const Def *next = queue->pdata[i];
        if (!def_is(next, N_TRAIT) || g_hash_table_contains(seen, next))
            continue;
        g_hash_table_add(seen, (void *)next);

        const Def *item = crate_member(p->crate, next, name, NS_TYPE);
        if (item)
            return item;

        VfList bounds = supertrait_bounds(p, next);
        EACH (Node, bound, bounds)
            g_ptr_array_add(queue, node_def(p->session, bound->path));
    }
    return NULL;
}

static bool are_alike(const Type *a, const Type *b)
{
    if (a == b)
        return true;
    if (!have_same_head(a, b))
        return false;

    for (guint i = 0; i < a->args.len; i++)
        if (!are_alike(a->args.at[i], b->args.at[i]))
            return false;
    return true;
}

static Type *find_projection(Program *p, Type *trait, Symbol name, int depth);

/* NULL if none of the bounds has the name. Only those that have it are read, since the others may
 * mention the projection. `args`, if there are any, go in for the parameters in the bounds. */
static Type *find_in_bounds(Program *p, VfList bounds, Type *self, VfList args, Symbol name,
                            int depth)
{
    Type *found = NULL;
    EACH (Node, bound, bounds) {
        const Def *def = node_def(p->session, bound->path);
        if (def_is(def, N_TRAIT) && !associated_type(p, def, name))
            continue;

        Type *trait = lower_trait(p, bound->path, self);
        if (args.len)
            trait = substitute(p, trait, args);

        Type *next = find_projection(p, trait, name, depth);
        if (!next)
            continue;
        if (next->kind != TY_PROJECTION)
            return next;

        if (!found)
            found = next;
        else if (!are_alike(found, next))
            return unknown_type(p, AMBIGUOUS);
    }
    return found;
}

/* In the trait or its supertraits. NULL if none has the name. */
static Type *find_projection(Program *p, Type *trait, Symbol name, int depth)
{
    if (trait->kind != TY_IMPLEMENTS)
        return trait;

    p->steps_left--;
    if (depth > MAX_SUPERTRAIT_DEPTH || p->steps_left < 0)
        return unknown_type(p, "supertrait limit");

    const Def *item = crate_member(p->crate, trait->def, name, NS_TYPE);
    if (!item) {
        VfList bounds = supertrait_bounds(p, trait->def);
        return find_in_bounds(p, bounds, lower_self(p, trait->def), trait->args, name, depth + 1);
    }

    Type *problem = unusable(p, item);
    if (problem)
        return problem;
    return type_new(p->session, TY_PROJECTION, item, trait->args);
}

static Type *with_own_args(Program *p, Type *projection, const Node *segment)
{
    if (!projection)
        return unknown_type(p, "associated type of an unknown trait");
    if (projection->kind != TY_PROJECTION)
        return projection;

    const Def *item = projection->def;
    bool is_generic = item->generics.len > item->inherited;
    if (is_generic && projection->args.len < item->inherited)
        return unknown_type(p, "generic associated type of a trait with a default argument");
    if (!segment)
        return has_parameters(item->node) ? unknown_type(p, WRONG_ARGUMENT_COUNT) : projection;

    /* In an expression's path, the arguments may be inferred. */
    if (!segment->generics && has_parameters(item->node)) {
        if (is_in_body(p->session, segment))
            return unknown_type(p, WRONG_ARGUMENT_COUNT);
        return wrong_arguments(p, segment, WRONG_ARGUMENT_COUNT);
    }

    const char *why = lower_args(p, segment->generics, item, &projection->args);
    if (why)
        return wrong_arguments(p, segment, why);
    if (is_generic && projection->args.len < item->generics.len)
        return wrong_arguments(p, segment, WRONG_ARGUMENT_COUNT);
    return projection;
}

Type *project_written(Program *p, Type *trait, Symbol name, const Node *segment)
{
    return with_own_args(p, find_projection(p, trait, name, 0), segment);
}

Type *constrained_projection(Program *p, Type *trait, Node *constraint)
{
    if (constraint->path->list.len != 1)
        return unknown_type(p, node_describe(constraint));

    /* It is lowered anew for each use, and its error is reported once. */
    Typed *known = typed(p->session, constraint->path);
    if (known->type)
        return known->type;

    const Node *segment = path_segment(constraint->path, 0);
    Type *found = find_projection(p, trait, segment->name.text, 0);
    if (!found && p->steps_left > 0 && !trait->def->open)
        found = wrong_type(p, segment->name.span, "associated type that the trait doesn't have");

    found = with_own_args(p, found, segment);
    if (found->kind == TY_ERROR)
        known->type = found;
    return found;
}

/* `T::name`, by the bounds of the item that says so and of its parent. */
static Type *projection_of_parameter(Program *p, const Def *item, Type *self, Symbol name)
{
    const Def *owner = self->def->owner;
    bool is_trait_self = !self->def->node;
    if (is_trait_self && associated_type(p, owner, name)) {
        Type *trait = type_new(p->session, TY_IMPLEMENTS, owner, identity_args(p->session, owner));
        return find_projection(p, trait, name, 0);
    }

    VfList bounds = {0};
    if (item && item != owner)
        push_bounds_on(p, item, self->def, &bounds);
    push_bounds_on(p, owner, self->def, &bounds);
    return find_in_bounds(p, bounds, self, (VfList){0}, name, 0);
}

/* `<T as Trait>::Name`, which must be that trait's own. */
static Type *lower_qualified(Program *p, Node *path, Type *self)
{
    const Node *segment = path_segment(path, 0);
    Type *found = find_projection(p, lower_trait(p, path->path, self), segment->name.text, 0);
    if (found && found->kind == TY_PROJECTION &&
        found->def->parent != node_def(p->session, path->path))
        found = NULL;
    return with_own_args(p, found, segment);
}

/* What the part of the path before its last segment is the name of, or NULL. */
static const Def *qualifier_def(const Session *session, const Node *path)
{
    if (path->type)
        return named_by(session, path->type);
    return node_def(session, path);
}

Type *lower_projection(Program *p, Node *path)
{
    Type *self = lower_qualifier(p, path, /*optional=*/false);
    if (path->path)
        return lower_qualified(p, path, self);

    const Node *segment = path_segment(path, 0);
    Symbol name = segment->name.text;
    const Def *base = qualifier_def(p->session, path);
    Type *found = NULL;
    if (base && base->kind == DEF_SELF && base->owner->node->path)
        found = find_projection(p, lower_trait(p, base->owner->node->path, self), name, 0);
    else if (base && base->kind == DEF_PARAM && self->kind == TY_PARAM)
        found = projection_of_parameter(p, node_owner(p->session, path), self, name);
    else if (self->kind == TY_ERROR || self->kind == TY_UNKNOWN)
        return self;
    else if (self->kind == TY_ADT && !def_is(self->def, N_STRUCT))
        return unknown_type(p, "associated type of an unknown trait");
    else
        return wrong_type(p, path->span, AMBIGUOUS);

    if (!found && p->steps_left > 0)
        return wrong_type(p, segment->name.span, "associated type that no bound has");
    return with_own_args(p, found, segment);
}
