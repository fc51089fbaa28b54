/* Bounds and where-clauses. */
#include "types/signature.h"

static Type *lower_trait(Program *p, Node *path, Type *self)
{
    if (path->flags & F_RELATIVE)
        return unknown_type(p, "path that names no trait");
    if (unusable(p, path->def))
        return unusable(p, path->def);
    if (!def_is(path->def, N_TRAIT))
        return unknown_type(p, "path that names no trait");
    Type *trait = type_around(p->session, TY_IMPLEMENTS, 0, self);
    trait->def = path->def;
    const char *why = written_args(p, path_segment(path, 0)->generics, path->def, &trait->args);
    if (why)
        return unknown_type(p, why);
    if (trait->args.len < trait->def->generics.len &&
        !written_default(p, trait->def->generics.at[trait->args.len]))
        return unknown_type(p, "wrong number of generic arguments");
    return trait;
}

Type *written_trait(Program *p, Node *path, Type *self)
{
    Typed *result = typed(p->session, path);
    if (result->type)
        return result->type;
    result->type = unknown_type(p, "bound that refers to itself");
    if (++p->depth <= MAX_NESTING)
        result->type = lower_trait(p, path, self);
    p->depth--;
    return result->type;
}

static void add_bindings(Program *p, Type *trait, const Node *arguments, VfList *predicates)
{
    Session *s = p->session;
    if (arguments->flags & F_PARENTHESIZED) {
        Type *output = project_written(p, trait, intern(s, "Output"), NULL);
        vf_list_push(s->arena, predicates,
                     type_pair(s, TY_EQUALS, output, written_type(p, arguments->type)));
    }
    EACH (Node, constraint, arguments->list) {
        if (constraint->kind != N_CONSTRAINT)
            continue;
        Type *projection = constrained_projection(p, trait, constraint);
        if (projection->kind != TY_PROJECTION)
            vf_list_push(s->arena, predicates, projection);
        else if (constraint->type)
            vf_list_push(s->arena, predicates,
                         type_pair(s, TY_EQUALS, projection, written_type(p, constraint->type)));
        else
            add_bounds(p, constraint->list, projection, predicates);
    }
}

void add_bounds(Program *p, VfList bounds, Type *self, VfList *predicates)
{
    EACH (Node, bound, bounds) {
        if (bound->kind != N_BOUND || bound->flags & F_MAYBE)
            continue;
        Type *trait = written_trait(p, bound->path, self);
        /* What is remembered has the Self of the first call. */
        if (trait->kind == TY_IMPLEMENTS && trait->args.at[0] != self) {
            Type *first = trait;
            trait = type_around(p->session, TY_IMPLEMENTS, 0, self);
            trait->def = first->def;
            for (guint i = 1; i < first->args.len; i++)
                vf_list_push(p->session->arena, &trait->args, first->args.at[i]);
        }
        vf_list_push(p->session->arena, predicates, trait);
        const Node *arguments = path_segment(bound->path, 0)->generics;
        if (arguments && trait->kind == TY_IMPLEMENTS)
            add_bindings(p, trait, arguments, predicates);
    }
}

static void add_clauses(Program *p, const Node *generics, VfList *predicates)
{
    EACH (Node, clause, generics->list) {
        if (clause->kind == N_TYPE_PARAM)
            add_bounds(p, clause->list, type_new(p->session, TY_PARAM, clause->def, (VfList){0}),
                       predicates);
        else if (clause->kind == N_PREDICATE && clause->type->kind != N_LIFETIME)
            add_bounds(p, clause->list, written_type(p, clause->type), predicates);
    }
}

VfList written_predicates(Program *p, const Def *item)
{
    Node *node = item->node;
    VfList predicates = typed(p->session, node)->args;
    if (predicates.len)
        return predicates;
    if (node->kind == N_TRAIT && node->type)
        add_bounds(p, node->type->list, written_self(p, item), &predicates);
    for (guint i = item->inherited; i < item->generics.len; i++) {
        const Def *parameter = item->generics.at[i];
        if (is_impl_parameter(parameter))
            add_bounds(p, parameter->node->list,
                       type_new(p->session, TY_PARAM, parameter, (VfList){0}), &predicates);
    }
    if (node->generics)
        add_clauses(p, node->generics, &predicates);
    if (node->kind == N_IMPL && node->lhs)
        add_derived_bounds(p, item, &predicates);
    return node->typed->args = predicates;
}
