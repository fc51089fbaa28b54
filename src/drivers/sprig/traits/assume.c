/* What may be taken for granted: an item's own bounds, and those that come with a type. */
#include "traits/objects.h"
#include "types/proof_cache.h"

static bool is_about_self(const Type *predicate)
{
    if (predicate->kind != TY_EQUALS && predicate->kind != TY_IMPLEMENTS)
        return true;
    const Type *subject = subject_of(predicate);
    while (subject->kind == TY_PROJECTION)
        subject = type_arg(subject, 0);
    return subject->kind == TY_PARAM && !subject->def->index;
}

static bool add_new(Infer *in, Type *predicate, VfList *list)
{
    EACH (Type, earlier, *list)
        if (earlier->def == predicate->def && is_same_type(in, earlier, predicate))
            return false;
    vf_list_push(in->session->arena, list, predicate);
    return true;
}

/* `depth` ends the chain that `trait A where Self::B: A` would start. */
static void elaborate_within(Infer *in, Type *predicate, VfList *list, int depth)
{
    if (predicate->kind == TY_ERROR)
        abandon(in, "bound that has an error");
    if (!add_new(in, predicate, list) || predicate->kind != TY_IMPLEMENTS)
        return;
    step_in(in);
    VfList implied = lower_predicates(in->program, predicate->def);
    EACH (Type, super, implied) {
        if (!is_about_self(super))
            continue;
        Type *next = instantiate_rigid(in, super, predicate->args);
        bool is_nested = next->kind != TY_ERROR && subject_of(super)->kind == TY_PROJECTION;
        if (depth || !is_nested)
            elaborate_within(in, next, list, depth - is_nested);
    }
    step_out(in);
}

void elaborate(Infer *in, Type *predicate, VfList *list)
{
    elaborate_within(in, predicate, list, 2);
}

static void add_all(Infer *in, VfList written, VfList args, VfList *list)
{
    EACH (Type, predicate, written)
        elaborate(in, instantiate_rigid(in, predicate, args), list);
}

/* The bounds from that index on are normalised in the light of them all. */
static void normalize_assumed(Infer *in, guint from)
{
    guint pending = in->pending.len, count = in->assumed.len;
    VfList all = {0};
    forget_proofs(in, 0);
    for (guint i = from; i < count; i++)
        vf_list_push(in->session->arena, &all, normalized(in, in->assumed.at[i]));
    if (select_where_possible(in, pending) != HOLDS)
        abandon(in, "bound whose associated type is not known");
    in->assumed.len = from;
    forget_proofs(in, 0);
    EACH (Type, predicate, all)
        add_new(in, resolve_vars(in, predicate), &in->assumed);
}

static void add_inherited(Infer *in, const Def *item, VfList args)
{
    if (def_is_associated(item))
        add_inherited(in, item->parent, args);
    if (def_is(item, N_TRAIT))
        elaborate(in, type_new(in->session, TY_IMPLEMENTS, item, identity_args(in->session, item)),
                  &in->assumed);
    add_all(in, lower_predicates(in->program, item), args, &in->assumed);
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
    add_all(in, lower_predicates(in->program, item), args, &in->assumed);
    normalize_assumed(in, from);
}

VfList inherent_bounds(Infer *in, Type *self)
{
    VfList bounds = {0};
    if (self->kind == TY_DYN) {
        EACH (Type, predicate, self->args)
            elaborate(in, with_self(in, predicate, self), &bounds);
    }
    for (; self->kind == TY_PROJECTION; self = type_arg(self, 0)) {
        add_all(in, lower_alias_bounds(in->program, self->def), self->args, &bounds);
        VfList clauses = lower_predicates(in->program, self->def->parent);
        EACH (Type, clause, clauses)
            if (clause->args.len && subject_of(clause)->def == self->def)
                elaborate(in, instantiate_rigid(in, clause, self->args), &bounds);
    }
    if (self->kind == TY_OPAQUE)
        add_all(in, lower_opaque_bounds(in->program, self), self->args, &bounds);
    return bounds;
}
