/* Which traits may have a `dyn` type. */
#include "signatures/signature.h"

static bool starts_with_self(const Session *session, const Node *path)
{
    return path_starts_with(session, path, DEF_PARAM) && !node_def(session, path)->node;
}

static bool is_self_type(const Session *session, const Node *type)
{
    return named_by(session, type) && starts_with_self(session, type->path);
}

/* Whether the syntax has `Self` other than as the start of a projection. */
static bool names_self(const Session *session, const Node *node, const void *unused)
{
    if (!node)
        return false;
    if (starts_with_self(session, node) && !(node->flags & F_RELATIVE))
        return true;

    bool is_qualified = node->kind == N_PATH && node->type && node->type->kind == N_TYPE_PATH;
    if (is_qualified && starts_with_self(session, node->type->path))
        return any_node(session, node->list, names_self, unused);
    return any_child(session, node, names_self, unused);
}

static void add_supertraits(Program *p, const Def *trait, VfList *traits)
{
    if (!def_is(trait, N_TRAIT) || traits->len >= MAX_SUPERTRAITS)
        return;
    EACH (Def, earlier, *traits)
        if (earlier == trait)
            return;

    vf_list_push(p->session->arena, traits, trait);
    VfList bounds = supertrait_bounds(p, trait);
    EACH (Node, bound, bounds)
        add_supertraits(p, node_def(p->session, bound->path), traits);
}

VfList supertrait_defs(Program *p, const Def *trait)
{
    VfList traits = {0};
    add_supertraits(p, trait, &traits);
    return traits;
}

/* The traits that the item's where-clauses ask of `Self`, with their supertraits. */
static VfList asked_of_self(Program *p, const Node *item)
{
    VfList traits = {0};
    VfList clauses = list_of(item->generics);
    EACH (Node, clause, clauses) {
        if (clause->kind != N_PREDICATE || !is_self_type(p->session, clause->type))
            continue;
        EACH (Node, bound, clause->list)
            if (bound->kind == N_BOUND)
                add_supertraits(p, node_def(p->session, bound->path), &traits);
    }
    return traits;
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

/* Whether a vtable can have the method. */
static bool is_dispatchable(const Session *session, const Node *method)
{
    const Def *def = node_def(session, method);
    if (!takes_self(method) || def->generics.len > def->inherited)
        return false;
    if (method->flags & F_ASYNC || holds_node_kind(method->type, N_TYPE_IMPL))
        return false;

    for (guint i = 1; i < method->list.len; i++)
        if (names_self(session, method->list.at[i], NULL))
            return false;
    return !names_self(session, method->type, NULL);
}

static bool is_dyn_compatible_item(Program *p, const Node *item)
{
    VfList asked = asked_of_self(p, item);
    if (has_sized(asked))
        return true;
    if (item->kind == N_ALIAS)
        return !has_parameters(item);

    EACH (Def, trait, asked)
        if (!(trait->node->flags & F_AUTO))
            return false;
    return is_dispatchable(p->session, item);
}

/* Whether `Self` is an argument of the bound, as it is by default in `PartialEq`. */
static bool passes_self(const Session *session, const Node *bound)
{
    VfList arguments = list_of(path_segment(bound->path, 0)->generics);
    guint given = 1;
    EACH (Node, argument, arguments) {
        if (argument->kind == N_CONSTRAINT || argument->kind == N_LIFETIME)
            continue;
        if (names_self(session, argument, NULL))
            return true;
        given++;
    }

    const Def *trait = node_def(session, bound->path);
    if (!def_is(trait, N_TRAIT))
        return false;

    for (guint i = given; i < trait->generics.len; i++) {
        const Def *parameter = trait->generics.at[i];
        if (names_self(session, parameter->node->type, NULL))
            return true;
    }
    return false;
}

bool has_early_dyn_violation(Program *p, VfList traits)
{
    EACH (Def, trait, traits) {
        VfList bounds = supertrait_bounds(p, trait);
        EACH (Node, bound, bounds)
            if (passes_self(p->session, bound))
                return true;

        EACH (Node, item, trait->node->list)
            if (item->kind == N_ALIAS && !is_dyn_compatible_item(p, item))
                return true;
    }
    return false;
}

bool has_late_dyn_violation(Program *p, VfList traits)
{
    EACH (Def, trait, traits)
        EACH (Node, item, trait->node->list)
            if (!is_dyn_compatible_item(p, item))
                return true;
    return has_sized(traits);
}
