/* Looks up methods and other associated items, in rustc's order. */
#include "traits/index.h"
#include "typeck/trait_uses.h"

typedef struct {
    const Def *item;
    Type *self; /* the type whose bound or impl it comes from; NULL for a trait in scope */
} Candidate;

typedef struct {
    Checker *c;
    const Node *node;
    Symbol name;
    bool is_method; /* compare a type with that of `self`, and not with `Self` */
    VfList inherent, in_scope;
    const Def *private_item; /* one that was passed over */
    bool met_unstable;
} Probe;

static void add_candidate(Probe *probe, VfList *list, const Def *item, Type *self)
{
    if (!item || def_is(item, N_ALIAS) || (probe->is_method && !takes_self(item->node)))
        return;
    EACH (Candidate, earlier, *list)
        if (earlier->item == item && (earlier->self == self || def_is(item->parent, N_IMPL)))
            return;
    Candidate *candidate = VF_NEW(probe->c->session->arena, Candidate);
    *candidate = (Candidate){item, self};
    vf_list_push(probe->c->session->arena, list, candidate);
}

static const Def *item_of(const Probe *probe, const Def *trait)
{
    return crate_member(probe->c->program->crate, trait, probe->name, NS_VALUE);
}

/* A `dyn`, or a bound on a parameter, brings its trait's items along, as if they were inherent. */
static void add_inherent(Probe *probe, Type *type)
{
    Checker *c = probe->c;
    VfList own = candidates_for(c->program, probe->name,
                                crate_associated(c->program->crate, probe->name), type);
    EACH (Def, item, own)
        if (def_is(item->parent, N_IMPL) && !item->parent->node->path &&
            (type->kind == TY_ADT || type->kind == TY_DYN))
            add_candidate(probe, &probe->inherent, item, type);
    Head head = library_head(type);
    VfList external = head.builtin || (head.def && def_is_external(head.def))
                          ? library_inherent(c->session, head, probe->name)
                          : (VfList){0};
    EACH (Def, item, external)
        add_candidate(probe, &probe->inherent, item, type);
    if (type->kind != TY_PARAM && type->kind != TY_DYN)
        return;
    VfList bounds = type->kind == TY_DYN ? inherent_bounds(c->in, type) : c->in->assumed;
    EACH (Type, bound, bounds)
        if (bound->kind == TY_IMPLEMENTS && is_same_type(c->in, type_arg(bound, 0), type))
            add_candidate(probe, &probe->inherent, item_of(probe, bound->def), type);
}

static void add_traits(Probe *probe, VfList traits)
{
    EACH (Def, trait, traits)
        add_candidate(probe, &probe->in_scope, item_of(probe, trait), NULL);
}

static bool bind_candidate(const Probe *probe, const Candidate *candidate, Type *type,
                           Member *member)
{
    Checker *c = probe->c;
    const Def *item = candidate->item, *owner = item->parent;
    *member = (Member){item, fresh_args_for_item(c->in, owner)};
    if (candidate->self && def_is(owner, N_TRAIT))
        member->args.at[0] = candidate->self;
    Type *written = probe->is_method
                        ? lower_type(c->program, ((Node *)item->node->list.at[0])->type)
                        : lower_self(c->program, owner);
    return unify(c->in, instantiate(c->in, written, member->args), type);
}

/* Older editions don't see `into_iter` on an array or a boxed slice. */
static bool is_hidden_by_edition(const Probe *probe, const Def *trait, const Type *self)
{
    int edition = probe->c->session->edition;
    bool is_boxed_slice = self->kind == TY_ADT && is_lang(self->def, "owned_box") &&
                          type_arg(self, 0)->kind == TY_SLICE;
    return probe->is_method &&
           ((self->kind == TY_ARRAY && edition < 2021) || (is_boxed_slice && edition < 2024)) &&
           node_attribute(trait->node, "rustc_skip_during_method_dispatch");
}

static bool applies(const Probe *probe, const Candidate *candidate, Type *type)
{
    Infer *in = probe->c->in;
    const Def *owner = candidate->item->parent;
    Snapshot before = snapshot(in);
    Member member;
    bool fits = bind_candidate(probe, candidate, type, &member);
    if (fits && def_is(owner, N_TRAIT)) {
        fits = !is_hidden_by_edition(probe, owner, shallow_resolve(member.args.at[0]));
        require(in, type_new(in->session, TY_IMPLEMENTS, owner, member.args));
    } else if (fits) {
        require_predicates(in, owner, member.args);
    }
    fits = fits && select_where_possible(in, before.pending) != FAILS;
    rollback_to(in, before);
    return fits;
}

static bool is_unstable(const Def *item)
{
    return def_is_external(item) && !node_attribute(item->node, "stable") &&
           node_attribute(item->node, "unstable");
}

static const Candidate *pick(Probe *probe, VfList candidates, Type *type)
{
    const Candidate *found = NULL;
    EACH (Candidate, candidate, candidates) {
        const Def *item = candidate->item;
        if (!applies(probe, candidate, type))
            continue;
        if (def_is(item->parent, N_IMPL) && item->visible &&
            !def_is_within(probe->c->item, item->visible))
            probe->private_item = item;
        else if (is_unstable(item))
            probe->met_unstable = true;
        else if (found && found->item != item)
            abandon(probe->c->in, "ambiguous associated item");
        else if (!found)
            found = candidate;
    }
    return found;
}

static bool find(Probe *probe, Type *type, Member *member)
{
    const Candidate *found = pick(probe, probe->inherent, type);
    if (!found)
        found = pick(probe, probe->in_scope, type);
    return found && bind_candidate(probe, found, type, member);
}

/* No item, once the error has been reported. */
static Member not_found(const Probe *probe, Span name)
{
    Checker *c = probe->c;
    bool is_open = c->program->crate->has_unknown_impls || !library_lang_item(c->session, "sized");
    for (const Def *scope = c->item; scope; scope = scope->parent)
        is_open |= scope->open != NULL;
    if (is_open || probe->met_unstable || name.mark || name.lo == name.hi)
        abandon(c->in,
                vf_arena_printf(c->session->arena, "`%s`, which was not found", probe->name));
    /* rustc goes on with the private item, and may find more. */
    if (probe->private_item && !probe->is_method)
        abandon(c->in, "private associated item");
    report(c, name, probe->private_item ? "private method" : "no such associated item");
    return (Member){0};
}

Member find_associated(Checker *c, const Node *path, Type *self)
{
    const Ident *name = &path_segment(path, 0)->name;
    Probe probe = {c, path, name->text};
    add_inherent(&probe, self);
    add_traits(&probe, traits_in_scope(c->session, path));
    Member member;
    return find(&probe, self, &member) ? member : not_found(&probe, name->span);
}

/* One step of auto-deref. After the last, an array is tried as a slice. */
typedef struct {
    Type *type;
    guint derefs;
    bool unsizes;
} Step;

static bool find_by_reference(Probe *probe, Node *receiver, Step step, Member *member)
{
    Checker *c = probe->c;
    for (guint32 flags = 0; flags <= F_MUTABLE; flags += F_MUTABLE) {
        Type *reference = type_around(c->session, TY_REF, flags, step.type);
        if (!find(probe, reference, member))
            continue;
        adjust_derefs(c, receiver, step.derefs);
        adjust_borrow(c, receiver, flags);
        if (step.unsizes)
            adjust(c, receiver, ADJUST_UNSIZE, reference);
        return true;
    }
    return false;
}

/* By value, then by `&`, then by `&mut`, then as a `*const`. */
static bool find_at_step(Probe *probe, Node *receiver, Step step, Member *member)
{
    Checker *c = probe->c;
    Type *type = step.type;
    if (!step.unsizes && find(probe, type, member)) {
        adjust_derefs(c, receiver, step.derefs + (type->kind == TY_REF));
        if (type->kind == TY_REF)
            adjust_borrow(c, receiver, type->flags);
        return true;
    }
    if (find_by_reference(probe, receiver, step, member))
        return true;
    if (type->kind != TY_POINTER || !type->flags)
        return false;
    Type *constant = type_around(c->session, TY_POINTER, 0, type_arg(type, 0));
    add_inherent(probe, constant);
    if (!find(probe, constant, member))
        return false;
    adjust_derefs(c, receiver, step.derefs);
    adjust(c, receiver, ADJUST_MUT_TO_CONST, constant);
    return true;
}

Member find_method(Checker *c, Node *call)
{
    Probe probe = {c, call, call->name.text, true};
    VfList types = {0};
    Type *type = adjusted_type(c->session, call->lhs), *last = NULL;
    for (guint steps = 0; type; type = next_deref(c, last, &steps)) {
        last = structurally_resolve(c, type);
        if (last->kind == TY_ERROR)
            return (Member){0};
        vf_list_push(c->session->arena, &types, last);
        add_inherent(&probe, last);
    }
    Type *slice =
        last->kind == TY_ARRAY ? type_around(c->session, TY_SLICE, 0, type_arg(last, 0)) : NULL;
    if (slice)
        add_inherent(&probe, slice);
    add_traits(&probe, traits_in_scope(c->session, call));
    Member member;
    for (guint i = 0; i < types.len; i++)
        if (find_at_step(&probe, call->lhs, (Step){types.at[i], i}, &member))
            return member;
    if (slice && find_at_step(&probe, call->lhs, (Step){slice, types.len - 1, true}, &member))
        return member;
    return not_found(&probe, call->name.span);
}
