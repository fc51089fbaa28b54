/* Looks up methods and other associated items. Those of the library are out of sight, so it
 * answers only where none of them could come first. */
#include "traits/index.h"
#include "types/checker.h"

/* The prelude's traits give these to every type or to every reference. */
static const char universal_methods[] =
    "into try_into from try_from clone clone_from to_owned clone_into";

typedef struct {
    const Node *node;
    Symbol name;
    Type *type;     /* the receiver after adjustments, or the `T` of `T::name` */
    bool is_method; /* compare `type` with that of `self`, and not with `Self` */
} Query;

static bool holds(VfList list, const void *wanted)
{
    EACH (Def, element, list)
        if (element == wanted)
            return true;
    return false;
}

static Type *behind_references(Type *type)
{
    while (type->kind == TY_REF)
        type = type_arg(type, 0);
    return type;
}

static bool bind_candidate(Checker *c, const Query *query, Member *member)
{
    const Def *owner = member->item->parent;
    member->args = fresh_args(c->in, owner);
    Type *written = query->is_method
                        ? written_type(c->program, ((Node *)member->item->node->list.at[0])->type)
                        : written_self(c->program, owner);
    return unify(c->in, instantiate(c->in, written, member->args), query->type);
}

static bool applies(Checker *c, const Query *query, const Def *item)
{
    Snapshot before = snapshot(c->in);
    Member member = {item};
    bool fits = bind_candidate(c, query, &member);
    if (fits && def_is(item->parent, N_TRAIT))
        require(c->in, type_new(c->session, TY_IMPLEMENTS, item->parent, member.args));
    else if (fits)
        require_predicates(c->in, item->parent, member.args);
    fits = fits && settle(c->in, before.pending) != FAILS;
    roll_back(c->in, before);
    return fits;
}

/* A `dyn`, or a bound on a parameter, brings its trait's items along, as if they were inherent. */
static bool is_assumed(Checker *c, const Def *trait, Type *type)
{
    type = behind_references(type);
    if (type->kind != TY_PARAM && type->kind != TY_DYN)
        return false;
    VfList all = assumptions(c->in, type);
    EACH (Type, assumed, all)
        if (assumed->def == trait && type_arg(assumed, 0)->def == type->def)
            return true;
    return false;
}

static const Def *pick(Checker *c, const Query *query, bool inherent)
{
    const Def *found = NULL;
    VfList items = candidates_for(c->program, query->name,
                                  crate_associated(c->program->crate, query->name), query->type);
    EACH (Def, item, items) {
        const Def *owner = item->parent;
        bool in_trait = def_is(owner, N_TRAIT);
        if ((!in_trait && owner->node->path) || def_is(item, N_ALIAS) ||
            (query->is_method && !takes_self(item->node)))
            continue;

        if (inherent != (!in_trait || is_assumed(c, owner, query->type)) ||
            !applies(c, query, item))
            continue;
        if (found)
            abandon(c->in, "ambiguous associated item");
        if (!inherent && !holds(query->node->traits, owner))
            abandon(c->in, "trait that may not be in scope");
        if (!in_trait && !def_is_within(c->item, item->visible))
            abandon(c->in, "private associated item");
        found = item;
    }
    return found;
}

static bool find(Checker *c, const Query *query, Member *member)
{
    member->item = pick(c, query, true);
    if (!member->item)
        member->item = pick(c, query, false);
    return member->item && bind_candidate(c, query, member);
}

static G_NORETURN void abandon_to_library(Checker *c, Symbol name)
{
    abandon(c->in, vf_arena_printf(c->session->arena, "`%s`, which may be the library's", name));
}

static bool has_library_items(const Type *type)
{
    return type->kind != TY_ADT && type->kind != TY_DYN && type->kind != TY_PARAM &&
           type->kind != TY_PROJECTION && type->kind != TY_TUPLE && type->kind != TY_REF;
}

Member find_associated(Checker *c, const Node *path, Type *self)
{
    Query query = {path, path_segment(path, 0)->name.text, self};
    Member member;
    if (has_library_items(self) || !find(c, &query, &member))
        abandon_to_library(c, query.name);
    return member;
}

/* At each step of auto-deref: by value, then by `&`, then by `&mut`. */
static bool find_at_step(Checker *c, Node *call, Type *type, guint steps, Member *member)
{
    Query query = {call, call->name.text, type, true};
    if (find(c, &query, member)) {
        bool reborrows = type->kind == TY_REF;
        adjust_derefs(c, call->lhs, steps + reborrows);
        if (reborrows)
            adjust(c, call->lhs, ADJUST_BORROW, type);
        return true;
    }
    if (is_one_of(query.name, universal_methods))
        abandon_to_library(c, query.name);
    for (guint32 flags = 0; flags <= F_MUTABLE; flags += F_MUTABLE) {
        query.type = type_around(c->session, TY_REF, flags, type);
        if (!find(c, &query, member))
            continue;
        adjust_derefs(c, call->lhs, steps);
        adjust(c, call->lhs, ADJUST_BORROW, query.type);
        return true;
    }
    return false;
}

Member find_method(Checker *c, Node *call)
{
    Type *type = structure_of(c, without_parentheses(call->lhs)->typed->type), *innermost = type;
    while (innermost->kind == TY_REF)
        innermost = structure_of(c, type_arg(innermost, 0));
    Member member;
    for (guint steps = 0; type && !has_library_items(innermost); steps++) {
        if (find_at_step(c, call, type, steps, &member))
            return member;
        type = type->kind == TY_REF ? type_arg(type, 0) : NULL;
    }
    abandon_to_library(c, call->name.text);
}
