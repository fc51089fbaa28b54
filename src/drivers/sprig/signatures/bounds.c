/* Bounds and where-clauses. */
#include "library/library.h"
#include "signatures/signature.h"

static Type *lower_trait_uncached(Program *p, Node *path, Type *self)
{
    if (path->flags & F_RELATIVE)
        return unknown_type(p, "path that names no trait");
    if (unusable(p, node_def(p->session, path)))
        return unusable(p, node_def(p->session, path));
    if (!def_is(node_def(p->session, path), N_TRAIT))
        return wrong_type(p, path->span, "path that names no trait");
    Type *trait = type_around(p->session, TY_IMPLEMENTS, 0, self);
    trait->def = node_def(p->session, path);
    const char *why =
        lower_args(p, path_segment(path, 0)->generics, node_def(p->session, path), &trait->args);
    if (why)
        return wrong_arguments(p, path_segment(path, 0), why);
    if (trait->args.len < trait->def->generics.len &&
        !lower_default(p, trait->def->generics.at[trait->args.len]))
        return wrong_arguments(p, path_segment(path, 0), WRONG_ARGUMENT_COUNT);
    return trait;
}

Type *lower_trait(Program *p, Node *path, Type *self)
{
    Typed *result = typed(p->session, path);
    if (result->type)
        return result->type;
    result->type = unknown_type(p, "bound that refers to itself");
    if (++p->depth <= MAX_NESTING)
        result->type = lower_trait_uncached(p, path, self);
    p->depth--;
    return result->type;
}

static void add_bindings(Program *p, Type *trait, const Node *arguments, VfList *predicates)
{
    Session *s = p->session;
    if (arguments->flags & F_PARENTHESIZED) {
        Type *output = project_written(p, trait, intern(s, "Output"), NULL);
        vf_list_push(s->arena, predicates,
                     type_pair(s, TY_EQUALS, output, lower_type(p, arguments->type)));
    }
    EACH (Node, constraint, arguments->list) {
        if (constraint->kind != N_CONSTRAINT)
            continue;
        Type *projection = constrained_projection(p, trait, constraint);
        if (projection->kind != TY_PROJECTION)
            vf_list_push(s->arena, predicates, projection);
        else if (constraint->type)
            vf_list_push(s->arena, predicates,
                         type_pair(s, TY_EQUALS, projection, lower_type(p, constraint->type)));
        else
            add_bounds(p, constraint->list, projection, predicates);
    }
}

/* `?Sized`, and the library's two ways to say it. */
static bool relaxes_sized(const Session *session, const Node *bound)
{
    const char *lang = node_def(session, bound->path) ? node_def(session, bound->path)->lang : NULL;
    return bound->flags & F_MAYBE || same_text(lang, "meta_sized") ||
           same_text(lang, "pointee_sized");
}

void add_bounds(Program *p, VfList bounds, Type *self, VfList *predicates)
{
    EACH (Node, bound, bounds) {
        if (bound->kind != N_BOUND || relaxes_sized(p->session, bound) ||
            (node_def(p->session, bound->path) &&
             same_text(node_def(p->session, bound->path)->lang, "destruct")))
            continue;
        Type *trait = lower_trait(p, bound->path, self);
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

Type *simple_bound(Program *p, const Def *trait, Type *self)
{
    Type *predicate = type_around(p->session, TY_IMPLEMENTS, 0, self);
    predicate->def = trait;
    return predicate;
}

static bool any_relaxes_sized(const Session *session, VfList bounds)
{
    EACH (Node, bound, bounds)
        if (bound->kind == N_BOUND && relaxes_sized(session, bound))
            return true;
    return false;
}

static void add_bounds_and_sized(Program *p, VfList bounds, Type *self, VfList *predicates)
{
    const Def *sized = library_lang_item(p->session, "sized");
    if (sized && !any_relaxes_sized(p->session, bounds))
        vf_list_push(p->session->arena, predicates, simple_bound(p, sized, self));
    add_bounds(p, bounds, self, predicates);
}

static bool is_relaxed_by_clause(const Session *session, const Node *generics, const Def *parameter)
{
    EACH (Node, clause, generics->list)
        if (clause->kind == N_PREDICATE && named_by(session, clause->type) == parameter &&
            any_relaxes_sized(session, clause->list))
            return true;
    return false;
}

static void add_clauses(Program *p, const Node *generics, VfList *predicates)
{
    EACH (Node, clause, generics->list) {
        if (clause->kind == N_PREDICATE && clause->type->kind != N_LIFETIME)
            add_bounds(p, clause->list, lower_type(p, clause->type), predicates);
        if (clause->kind != N_TYPE_PARAM)
            continue;
        Type *self = type_new(p->session, TY_PARAM, node_def(p->session, clause), (VfList){0});
        if (is_relaxed_by_clause(p->session, generics, node_def(p->session, clause)))
            add_bounds(p, clause->list, self, predicates);
        else
            add_bounds_and_sized(p, clause->list, self, predicates);
    }
}

VfList lower_alias_bounds(Program *p, const Def *associated)
{
    VfList predicates = {0};
    Type *self =
        type_new(p->session, TY_PROJECTION, associated, identity_args(p->session, associated));
    add_bounds_and_sized(p, associated->node->list, self, &predicates);
    return predicates;
}

Type *lower_result(Program *p, const Def *function)
{
    if (!(function->node->flags & F_ASYNC))
        return lower_type(p, function->node->type);
    Type *future = type_new(p->session, TY_OPAQUE, function, identity_args(p->session, function));
    future->expr = function->node;
    return future;
}

VfList lower_opaque_bounds(Program *p, const Type *opaque)
{
    Session *s = p->session;
    VfList predicates = {0};
    Type *self = type_new(s, TY_OPAQUE, opaque->def, identity_args(s, opaque->def));
    self->expr = opaque->expr;
    self->serial = opaque->serial;
    bool is_future = opaque->expr->kind == N_FN;
    add_bounds_and_sized(p, is_future ? (VfList){0} : opaque->expr->list, self, &predicates);
    const Def *trait = is_future ? library_lang_item(s, "future_trait") : NULL;
    if (!trait)
        return predicates;
    Type *future = simple_bound(p, trait, self);
    vf_list_push(s->arena, &predicates, future);
    vf_list_push(s->arena, &predicates,
                 type_pair(s, TY_EQUALS, project_written(p, future, intern(s, "Output"), NULL),
                           lower_type(p, opaque->expr->type)));
    return predicates;
}

VfList lower_predicates(Program *p, const Def *item)
{
    Node *node = item->node;
    VfList predicates = typed(p->session, node)->args;
    if (predicates.len)
        return predicates;
    if (node->kind == N_TRAIT && node->type)
        add_bounds(p, node->type->list, lower_self(p, item), &predicates);
    for (guint i = item->inherited; i < item->generics.len; i++) {
        const Def *parameter = item->generics.at[i];
        if (is_impl_parameter(parameter))
            add_bounds_and_sized(p, parameter->node->list,
                                 type_new(p->session, TY_PARAM, parameter, (VfList){0}),
                                 &predicates);
    }
    if (node->generics)
        add_clauses(p, node->generics, &predicates);
    if (node->kind == N_IMPL && node->lhs)
        add_derived_bounds(p, item, &predicates);
    return find_typed(p->session, node)->args = predicates;
}
