/* What may be taken for granted: an item's own bounds, and those that come with a type. */
#include "traits/objects.h"
#include "types/proof_cache.h"

enum {
    /* This ends the chain of bounds that `trait A where Self::B: A` would start. */
    MAX_NESTED_PROJECTIONS = 2
};

/* Whether a trait's predicate is about `Self`, or about one of its associated types. */
static bool is_about_self(const Type *predicate)
{
    if (!type_is_predicate(predicate))
        return true;

    const Type *subject = subject_of(predicate);
    while (subject->kind == TY_PROJECTION)
        subject = type_arg(subject, 0);
    return subject->kind == TY_PARAM && subject->def->index == 0;
}

bool has_same_type(Infer *in, VfList types, Type *type)
{
    EACH (Type, other, types)
        if (other->def == type->def && is_same_type(in, other, type))
            return true;
    return false;
}

static void elaborate_within(Infer *in, Type *predicate, VfList *list, int nested_left)
{
    if (predicate->kind == TY_ERROR) {
        in->lacks_bound = true;
        return;
    }
    if (has_same_type(in, *list, predicate))
        return;

    vf_list_push(in->session->arena, list, predicate);
    if (predicate->kind != TY_IMPLEMENTS)
        return;

    step_in(in);
    VfList written = lower_predicates(in->program, predicate->def);
    EACH (Type, super, written) {
        if (!is_about_self(super))
            continue;

        Type *implied = instantiate_rigid(in, super, predicate->args);
        bool is_nested = implied->kind != TY_ERROR && subject_of(super)->kind == TY_PROJECTION;
        if (!is_nested)
            elaborate_within(in, implied, list, nested_left);
        else if (nested_left > 0)
            elaborate_within(in, implied, list, nested_left - 1);
    }
    step_out(in);
}

void elaborate(Infer *in, Type *predicate, VfList *list)
{
    elaborate_within(in, predicate, list, MAX_NESTED_PROJECTIONS);
}

static void elaborate_all(Infer *in, VfList written, VfList args, VfList *list)
{
    EACH (Type, predicate, written)
        elaborate(in, instantiate_rigid(in, predicate, args), list);
}

/* The bounds from that index on are normalised in the light of them all. */
static void normalize_assumed(Infer *in, guint from)
{
    forget_proofs(in, 0);
    guint pending = in->pending.len;
    VfList bounds = {0};
    for (guint i = from; i < in->assumed.len; i++)
        vf_list_push(in->session->arena, &bounds, normalized(in, in->assumed.at[i]));

    Outcome outcome = select_where_possible(in, pending);
    if (outcome != HOLDS)
        abandon(in, "bound whose associated type is not known");

    in->assumed.len = from;
    forget_proofs(in, 0);
    EACH (Type, bound, bounds) {
        Type *resolved = resolve_vars(in, bound);
        if (!has_same_type(in, in->assumed, resolved))
            vf_list_push(in->session->arena, &in->assumed, resolved);
    }
}

static void add_inherited(Infer *in, const Def *item, VfList args)
{
    if (def_is_associated(item))
        add_inherited(in, item->parent, args);

    if (def_is(item, N_TRAIT)) {
        Type *itself = type_new(in->session, TY_IMPLEMENTS, item, identity_args(in->session, item));
        elaborate(in, itself, &in->assumed);
    }
    elaborate_all(in, lower_predicates(in->program, item), args, &in->assumed);
}

void assume_predicates(Infer *in, const Def *item, VfList args)
{
    guint from = in->assumed.len;
    add_inherited(in, item, args);
    normalize_assumed(in, from);
}

void assume_own_predicates(Infer *in, const Def *item, VfList args)
{
    guint from = in->assumed.len;
    elaborate_all(in, lower_predicates(in->program, item), args, &in->assumed);
    normalize_assumed(in, from);
}

/* Those of the associated type itself, and those that its trait's where-clauses put on it. */
static void add_item_bounds(Infer *in, const Type *projection, VfList *bounds)
{
    const Def *item = projection->def;
    elaborate_all(in, lower_alias_bounds(in->program, item), projection->args, bounds);

    VfList clauses = lower_predicates(in->program, item->parent);
    EACH (Type, clause, clauses)
        if (type_is_predicate(clause) && subject_of(clause)->def == item)
            elaborate(in, instantiate_rigid(in, clause, projection->args), bounds);
}

VfList inherent_bounds(Infer *in, Type *self)
{
    VfList bounds = {0};
    if (self->kind == TY_DYN) {
        EACH (Type, predicate, self->args)
            elaborate(in, with_self(in, predicate, self), &bounds);
    }

    /* The bounds of `T::A` may speak of `T::A::B`. */
    while (self->kind == TY_PROJECTION) {
        add_item_bounds(in, self, &bounds);
        self = type_arg(self, 0);
    }

    if (self->kind == TY_OPAQUE)
        elaborate_all(in, lower_opaque_bounds(in->program, self), self->args, &bounds);
    return bounds;
}

bool is_usable_bound(Infer *in, const Type *bound)
{
    if (bound->kind != TY_IMPLEMENTS || type_arg(bound, 0)->kind != TY_DYN)
        return true;

    Snapshot before = snapshot(in);
    for (guint i = 1; i < bound->args.len; i++)
        normalized(in, bound->args.at[i]);

    Outcome outcome = select_where_possible(in, before.pending);
    rollback_to(in, before);
    return outcome != FAILS;
}
