/* `dyn` types, and which traits may have them. */
#include "library/library.h"
#include "signatures/signature.h"

enum {
    MAX_SUPERTRAITS = 256
};

static bool is_self(const Session *session, const Node *path)
{
    return node_def(session, path) && node_def(session, path)->kind == DEF_PARAM &&
           !node_def(session, path)->node;
}

/* Whether the syntax has `Self` other than as the start of a projection. */
static bool names_self(const Session *session, const Node *node)
{
    if (!node)
        return false;
    if (node->kind == N_PATH && is_self(session, node) && !(node->flags & F_RELATIVE))
        return true;
    bool is_projection = node->kind == N_PATH && node->type && node->type->kind == N_TYPE_PATH &&
                         is_self(session, node->type->path);
    for (int i = 0; i < NODE_CHILDREN && !is_projection; i++)
        if (names_self(session, node->children[i]))
            return true;
    EACH (Node, element, node->list)
        if (names_self(session, element))
            return true;
    return false;
}

static bool has_impl_type(const Node *node)
{
    if (!node || node->kind == N_TYPE_IMPL)
        return node;
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (has_impl_type(node->children[i]))
            return true;
    EACH (Node, element, node->list)
        if (has_impl_type(element))
            return true;
    return false;
}

/* Adds the trait and its supertraits, each once. */
static void add_family(Program *p, const Def *trait, VfList *family)
{
    EACH (Def, member, *family)
        if (member == trait)
            return;
    if (!def_is(trait, N_TRAIT) || family->len >= MAX_SUPERTRAITS)
        return;
    vf_list_push(p->session->arena, family, trait);
    VfList bounds = supertrait_bounds(p, trait);
    EACH (Node, bound, bounds)
        add_family(p, node_def(p->session, bound->path), family);
}

/* The traits that the item's where-clauses ask of `Self`, with their supertraits. */
static VfList asked_of_self(Program *p, const Node *item)
{
    VfList family = {0}, clauses = item->generics ? item->generics->list : (VfList){0};
    EACH (Node, clause, clauses) {
        if (clause->kind != N_PREDICATE || clause->type->kind != N_TYPE_PATH ||
            !is_self(p->session, clause->type->path) || clause->type->path->flags & F_RELATIVE)
            continue;
        EACH (Node, bound, clause->list)
            if (bound->kind == N_BOUND)
                add_family(p, node_def(p->session, bound->path), &family);
    }
    return family;
}

static bool has_sized(VfList traits)
{
    EACH (Def, trait, traits)
        if (same_text(trait->lang, "sized"))
            return true;
    return false;
}

bool asks_sized_self(Program *p, const Node *item)
{
    return has_sized(asked_of_self(p, item));
}

static bool suits_objects(Program *p, const Node *item)
{
    VfList asked = asked_of_self(p, item);
    if (has_sized(asked))
        return true;
    if (item->kind == N_ALIAS)
        return !has_parameters(item);
    EACH (Def, trait, asked)
        if (!(trait->node->flags & F_AUTO))
            return false;
    if (!takes_self(item) ||
        node_def(p->session, item)->generics.len > node_def(p->session, item)->inherited ||
        item->flags & F_ASYNC || has_impl_type(item->type))
        return false;
    return !names_self(
        p->session, &(Node){.type = item->type, .list = {item->list.at + 1, item->list.len - 1}});
}

/* Whether `Self` is an argument of the bound, as it is by default in `PartialEq`. */
static bool passes_self(const Session *session, const Node *bound)
{
    const Node *arguments = path_segment(bound->path, 0)->generics;
    VfList given = arguments ? arguments->list : (VfList){0};
    guint count = 1;
    EACH (Node, argument, given) {
        if (argument->kind != N_CONSTRAINT && names_self(session, argument))
            return true;
        count += argument->kind != N_CONSTRAINT && argument->kind != N_LIFETIME;
    }
    const Def *trait = node_def(session, bound->path);
    for (guint i = count; def_is(trait, N_TRAIT) && i < trait->generics.len; i++)
        if (names_self(session, ((const Def *)trait->generics.at[i])->node->type))
            return true;
    return false;
}

/* rustc finds these two faults as it reads the trait's name, and the rest later. */
static bool has_early_fault(Program *p, VfList family)
{
    EACH (Def, trait, family) {
        VfList bounds = supertrait_bounds(p, trait);
        EACH (Node, bound, bounds)
            if (passes_self(p->session, bound))
                return true;
        EACH (Node, item, trait->node->list)
            if (item->kind == N_ALIAS && !suits_objects(p, item))
                return true;
    }
    return false;
}

static bool has_late_fault(Program *p, VfList family)
{
    EACH (Def, trait, family)
        EACH (Node, item, trait->node->list)
            if (!suits_objects(p, item))
                return true;
    return has_sized(family);
}

static bool is_in_body(const Session *session, const Node *type)
{
    const Node *body = node_owner(session, type) ? node_owner(session, type)->node->body : NULL;
    return body && body->span.lo <= type->span.lo && type->span.hi <= body->span.hi;
}

static bool binds(VfList predicates, const Def *associated)
{
    EACH (Type, predicate, predicates)
        if (predicate->kind == TY_EQUALS && type_arg(predicate, 0)->def == associated)
            return true;
    return false;
}

static bool binds_all(Program *p, const Type *object, VfList family)
{
    VfList predicates = list_copy(object->args);
    EACH (Def, trait, family)
        add_bounds(p, supertrait_bounds(p, trait), lower_self(p, trait), &predicates);
    EACH (Def, trait, family)
        EACH (Node, item, trait->node->list)
            if (item->kind == N_ALIAS && !binds(predicates, node_def(p->session, item)) &&
                !asks_sized_self(p, item))
                return false;
    return true;
}

/* What is wrong with the type, or NULL. `blamed` is set if rustc's span is known. */
static const char *object_fault(Program *p, const Type *object, VfList bounds, Span *blamed)
{
    const Node *main = NULL;
    guint lifetimes = 0;
    EACH (Node, bound, bounds) {
        lifetimes += bound->kind == N_LIFETIME;
        if (bound->kind == N_CAPTURES || bound->flags & F_MAYBE || lifetimes > 1)
            return "dyn type with such a bound";
        if (bound->kind != N_BOUND || node_def(p->session, bound->path)->node->flags & F_AUTO)
            continue;
        if (main) {
            *blamed = bound->path->span;
            return "dyn type with several traits";
        }
        main = bound;
    }
    if (!main)
        return object->args.len ? NULL : "dyn type with no trait";
    const Node *constraint = first_constraint(path_segment(main->path, 0));
    if (constraint && !constraint->type) {
        *blamed = constraint->span;
        return MISPLACED_CONSTRAINT;
    }
    VfList family = {0};
    add_family(p, node_def(p->session, main->path), &family);
    if (family.len == MAX_SUPERTRAITS)
        return "supertrait limit";
    *blamed = main->path->span;
    if (has_early_fault(p, family))
        return "dyn type of a trait that allows none";
    if (!binds_all(p, object, family))
        return "dyn type that leaves an associated type open";
    if (!is_in_body(p->session, object->expr))
        *blamed = object->expr->span;
    return has_late_fault(p, family) ? "dyn type of a trait that allows none" : NULL;
}

Type *lower_object(Program *p, Node *node)
{
    Node bare = {N_BOUND, .path = node->path}, *only = &bare;
    VfList bounds = node->kind == N_TYPE_PATH ? (VfList){(void **)&only, 1, 1} : node->list;
    Type *object = type_named(p->session, TY_DYN, NULL);
    object->expr = node;
    add_bounds(p, bounds, type_unit(p->session), &object->args);
    EACH (Type, predicate, object->args)
        if (predicate->kind == TY_UNKNOWN || predicate->kind == TY_ERROR)
            return predicate;
    Span blamed = {0};
    const char *fault =
        node_owner(p->session, node) && def_is_external(node_owner(p->session, node))
            ? NULL
            : object_fault(p, object, bounds, &blamed);
    if (!fault)
        return object;
    return blamed.hi ? wrong_type(p, blamed, fault) : unknown_type(p, fault);
}
