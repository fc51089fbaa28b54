/* Bounds and where-clauses. */
#include "library/library.h"
#include "signatures/signature.h"

Type *simple_bound(Program *p, const Def *trait, Type *self)
{
    Type *predicate = type_new(p->session, TY_IMPLEMENTS, trait, (VfList){0});
    type_push_arg(p->session, predicate, self);
    return predicate;
}

static Type *lower_trait_uncached(Program *p, Node *path, Type *self)
{
    if (path->flags & F_RELATIVE)
        return unknown_type(p, "path that names no trait");

    const Def *def = node_def(p->session, path);
    Type *problem = unusable(p, def);
    if (problem)
        return problem;
    if (!def_is(def, N_TRAIT))
        return wrong_type(p, path->span, "path that names no trait");

    const Node *segment = path_segment(path, 0);
    Type *trait = simple_bound(p, def, self);
    const char *why = lower_args(p, segment->generics, def, &trait->args);
    if (why)
        return wrong_arguments(p, segment, why);
    if (lacks_arguments(p, def, trait->args.len))
        return wrong_arguments(p, segment, WRONG_ARGUMENT_COUNT);
    return trait;
}

Type *lower_trait(Program *p, Node *path, Type *self)
{
    Typed *result = typed(p->session, path);
    if (result->type)
        return result->type;

    result->type = unknown_type(p, "bound that refers to itself");
    if (p->depth >= MAX_NESTING)
        return result->type;

    p->depth++;
    result->type = lower_trait_uncached(p, path, self);
    p->depth--;
    return result->type;
}

Type *lowered_bound(const Session *session, const Node *bound)
{
    if (bound->kind != N_BOUND || bound->flags & F_MAYBE)
        return NULL;

    const Typed *known = find_typed(session, bound->path);
    return known ? known->type : NULL;
}

static void add_equality(Program *p, Type *projection, Node *value, VfList *predicates)
{
    Type *equality = type_pair(p->session, TY_EQUALS, projection, lower_type(p, value));
    vf_list_push(p->session->arena, predicates, equality);
}

/* `Output = result`, as `Fn() -> R` and `async fn` say it. */
static void add_output(Program *p, Type *trait, Node *result, VfList *predicates)
{
    Type *output = project_written(p, trait, intern(p->session, "Output"), NULL);
    add_equality(p, output, result, predicates);
}

static void add_constraints(Program *p, Type *trait, const Node *arguments, VfList *predicates)
{
    if (arguments->flags & F_PARENTHESIZED)
        add_output(p, trait, arguments->type, predicates);

    EACH (Node, constraint, arguments->list) {
        if (constraint->kind != N_CONSTRAINT)
            continue;

        Type *projection = constrained_projection(p, trait, constraint);
        if (projection->kind != TY_PROJECTION)
            vf_list_push(p->session->arena, predicates, projection);
        else if (constraint->type)
            add_equality(p, projection, constraint->type, predicates);
        else
            add_bounds(p, constraint->list, projection, predicates);
    }
}

static bool names_lang_item(const Session *session, const Node *bound, const char *names)
{
    const Def *trait = node_def(session, bound->path);
    return trait && trait->lang && vf_is_one_of(trait->lang, names);
}

/* `?Sized`, and the library's two ways to say it. */
static bool relaxes_sized(const Session *session, const Node *bound)
{
    return bound->flags & F_MAYBE || names_lang_item(session, bound, "meta_sized pointee_sized");
}

/* What lower_trait() remembers has the Self of its first call. */
static Type *lower_trait_for(Program *p, Node *path, Type *self)
{
    Type *first = lower_trait(p, path, self);
    if (first->kind != TY_IMPLEMENTS || first->args.at[0] == self)
        return first;

    Type *trait = simple_bound(p, first->def, self);
    for (guint i = 1; i < first->args.len; i++)
        type_push_arg(p->session, trait, first->args.at[i]);
    return trait;
}

void add_bounds(Program *p, VfList bounds, Type *self, VfList *predicates)
{
    EACH (Node, bound, bounds) {
        if (bound->kind != N_BOUND || relaxes_sized(p->session, bound))
            continue;
        if (names_lang_item(p->session, bound, "destruct"))
            continue;

        Type *trait = lower_trait_for(p, bound->path, self);
        vf_list_push(p->session->arena, predicates, trait);

        const Node *arguments = path_segment(bound->path, 0)->generics;
        if (arguments && trait->kind == TY_IMPLEMENTS)
            add_constraints(p, trait, arguments, predicates);
    }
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

static bool is_relaxed_by_clause(const Session *session, VfList clauses, const Def *parameter)
{
    EACH (Node, clause, clauses) {
        if (clause->kind != N_PREDICATE || named_by(session, clause->type) != parameter)
            continue;
        if (any_relaxes_sized(session, clause->list))
            return true;
    }
    return false;
}

static void add_clauses(Program *p, VfList clauses, VfList *predicates)
{
    EACH (Node, clause, clauses) {
        if (clause->kind == N_PREDICATE && clause->type->kind != N_LIFETIME)
            add_bounds(p, clause->list, lower_type(p, clause->type), predicates);
        if (clause->kind != N_TYPE_PARAM)
            continue;

        const Def *parameter = node_def(p->session, clause);
        Type *self = type_param(p->session, parameter);
        if (is_relaxed_by_clause(p->session, clauses, parameter))
            add_bounds(p, clause->list, self, predicates);
        else
            add_bounds_and_sized(p, clause->list, self, predicates);
    }
}

VfList lower_alias_bounds(Program *p, const Def *associated)
{
    VfList args = identity_args(p->session, associated);
    Type *self = type_new(p->session, TY_PROJECTION, associated, args);

    VfList predicates = {0};
    add_bounds_and_sized(p, associated->node->list, self, &predicates);
    return predicates;
}

static void add_future_bounds(Program *p, Type *self, const Node *function, VfList *predicates)
{
    add_bounds_and_sized(p, (VfList){0}, self, predicates);

    const Def *trait = library_lang_item(p->session, "future_trait");
    if (!trait)
        return;

    Type *future = simple_bound(p, trait, self);
    vf_list_push(p->session->arena, predicates, future);
    add_output(p, future, function->type, predicates);
}

VfList lower_opaque_bounds(Program *p, const Type *opaque)
{
    Session *s = p->session;
    Type *self = type_new(s, TY_OPAQUE, opaque->def, identity_args(s, opaque->def));
    self->expr = opaque->expr;
    self->serial = opaque->serial;

    VfList predicates = {0};
    if (opaque->expr->kind == N_FN)
        add_future_bounds(p, self, opaque->expr, &predicates);
    else
        add_bounds_and_sized(p, opaque->expr->list, self, &predicates);
    return predicates;
}

static void add_impl_parameter_bounds(Program *p, const Def *item, VfList *predicates)
{
    for (guint i = item->inherited; i < item->generics.len; i++) {
        const Def *parameter = item->generics.at[i];
        if (!is_impl_parameter(parameter))
            continue;

        Type *self = type_param(p->session, parameter);
        add_bounds_and_sized(p, parameter->node->list, self, predicates);
    }
}

VfList lower_predicates(Program *p, const Def *item)
{
    const Node *node = item->node;
    Typed *result = typed(p->session, node);
    if (result->args.len)
        return result->args;

    VfList predicates = {0};
    if (node->kind == N_TRAIT && node->type)
        add_bounds(p, node->type->list, lower_self(p, item), &predicates);
    add_impl_parameter_bounds(p, item, &predicates);
    add_clauses(p, list_of(node->generics), &predicates);
    if (item->derived_for)
        add_derived_bounds(p, item, &predicates);

    result->args = predicates;
    return predicates;
}
