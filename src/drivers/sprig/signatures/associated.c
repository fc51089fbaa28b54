/* Finds the trait behind `T::Name` and `Trait<Name = …>`. */
#include "signatures/signature.h"

enum {
    MAX_SUPERTRAIT_DEPTH = 64
};

const Def *named_by(const Session *session, const Node *type)
{
    return type->kind == N_TYPE_PATH && !(type->path->flags & F_RELATIVE)
               ? node_def(session, type->path)
               : NULL;
}

static void push_trait_bounds(Program *p, VfList bounds, VfList *found)
{
    EACH (Node, bound, bounds)
        if (bound->kind == N_BOUND && !(bound->flags & F_MAYBE))
            vf_list_push(p->session->arena, found, bound);
}

static void push_bounds_on(Program *p, const Def *item, const Def *parameter, VfList *found)
{
    if (!item->node->generics)
        return;
    EACH (Node, clause, item->node->generics->list)
        if ((clause->kind == N_PREDICATE ? named_by(p->session, clause->type)
                                         : node_def(p->session, clause)) == parameter)
            push_trait_bounds(p, clause->list, found);
}

VfList supertrait_bounds(Program *p, const Def *trait)
{
    VfList found = {0};
    if (trait->node->type)
        push_trait_bounds(p, trait->node->type->list, &found);
    if (trait->generics.len)
        push_bounds_on(p, trait, trait->generics.at[0], &found);
    return found;
}

const Def *associated_type(Program *p, const Def *trait, Symbol name)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)trait);
    for (guint i = 0; i < queue->len && --p->steps_left >= 0; i++) {
        const Def *next = queue->pdata[i];
        if (!def_is(next, N_TRAIT) || !g_hash_table_add(seen, (void *)next))
            continue;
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
    bool alike = a->kind == b->kind && a->def == b->def && a->name == b->name &&
                 a->flags == b->flags && a->args.len == b->args.len;
    for (guint i = 0; alike && a != b && i < a->args.len; i++)
        alike = are_alike(a->args.at[i], b->args.at[i]);
    return alike;
}

static Type *find_projection(Program *p, Type *trait, Symbol name, int depth);

/* NULL if none of the bounds has the name. Only those that have it are read, since the others may
 * mention the projection. `args`, if there are any, go in for the parameters in the bounds. */
static Type *find_in_bounds(Program *p, VfList bounds, Type *self, VfList args, Symbol name,
                            int depth)
{
    Type *found = NULL;
    EACH (Node, bound, bounds) {
        if (def_is(node_def(p->session, bound->path), N_TRAIT) &&
            !associated_type(p, node_def(p->session, bound->path), name))
            continue;
        Type *trait = lower_trait(p, bound->path, self);
        Type *next = find_projection(p, args.len ? substitute(p, trait, args) : trait, name, depth);
        if (next && next->kind != TY_PROJECTION)
            return next;
        if (found && next && !are_alike(found, next))
            return unknown_type(p, "ambiguous associated type");
        found = found ? found : next;
    }
    return found;
}

static Type *find_projection(Program *p, Type *trait, Symbol name, int depth)
{
    if (trait->kind != TY_IMPLEMENTS)
        return trait;
    if (depth > MAX_SUPERTRAIT_DEPTH || --p->steps_left < 0)
        return unknown_type(p, "supertrait limit");
    const Def *item = crate_member(p->crate, trait->def, name, NS_TYPE);
    if (item)
        return unusable(p, item)
                   ? unusable(p, item)
                   : type_new(p->session, TY_PROJECTION, item, list_copy(trait->args));
    return find_in_bounds(p, supertrait_bounds(p, trait->def), lower_self(p, trait->def),
                          trait->args, name, depth + 1);
}

static Type *with_own_args(Program *p, Type *projection, const Node *arguments)
{
    if (!projection)
        return unknown_type(p, "associated type of an unknown trait");
    if (projection->kind != TY_PROJECTION)
        return projection;
    const Def *item = projection->def;
    bool is_generic = item->generics.len > item->inherited;
    if (is_generic && projection->args.len < item->inherited)
        return unknown_type(p, "generic associated type of a trait with a default argument");
    if (!arguments && has_parameters(item->node))
        return unknown_type(p, "wrong number of generic arguments");
    const char *why = lower_args(p, arguments, item, &projection->args);
    if (!why && is_generic && projection->args.len < item->generics.len)
        why = "wrong number of generic arguments";
    return why ? unknown_type(p, why) : projection;
}

Type *project_written(Program *p, Type *trait, Symbol name, const Node *arguments)
{
    return with_own_args(p, find_projection(p, trait, name, 0), arguments);
}

Type *constrained_projection(Program *p, Type *trait, Node *constraint)
{
    const Node *segment = path_segment(constraint->path, 0);
    return constraint->path->list.len == 1
               ? project_written(p, trait, segment->name.text, segment->generics)
               : unknown_type(p, node_describe(constraint));
}

/* `T::name`, by the bounds of the item that says so and of its parent. */
static Type *projection_of_parameter(Program *p, const Def *item, Type *self, Symbol name)
{
    const Def *owner = self->def->owner;
    if (!self->def->node && associated_type(p, owner, name))
        return find_projection(
            p, type_new(p->session, TY_IMPLEMENTS, owner, identity_args(p->session, owner)), name,
            0);
    VfList bounds = {0};
    if (item && item != owner)
        push_bounds_on(p, item, self->def, &bounds);
    push_bounds_on(p, owner, self->def, &bounds);
    return find_in_bounds(p, bounds, self, (VfList){0}, name, 0);
}

Type *lower_projection(Program *p, Node *path)
{
    const Node *segment = path_segment(path, 0);
    Type *self = lower_qualifier(p, path, false), *found = NULL;
    const Def *base = path->type ? named_by(p->session, path->type) : node_def(p->session, path);
    Node *trait = path->path;
    if (!trait && base && base->kind == DEF_SELF)
        trait = base->owner->node->path;
    if (trait)
        found = find_projection(p, lower_trait(p, trait, self), segment->name.text, 0);
    else if (self->kind == TY_PARAM && base && base->kind == DEF_PARAM)
        found = projection_of_parameter(p, node_owner(p->session, path), self, segment->name.text);
    else if (self->kind == TY_ERROR || self->kind == TY_UNKNOWN)
        return self;
    else if (self->kind != TY_ADT || def_is(self->def, N_STRUCT))
        return wrong_type(p, path->span, "ambiguous associated type");
    if (!found && !path->path && (trait || self->kind == TY_PARAM) && p->steps_left > 0)
        return wrong_type(p, segment->name.span, "associated type that no bound has");
    if (found && path->path && found->kind == TY_PROJECTION &&
        found->def->parent != node_def(p->session, trait))
        found = NULL;
    return with_own_args(p, found, segment->generics);
}
