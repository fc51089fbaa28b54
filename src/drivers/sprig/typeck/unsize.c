/* The coercion of a pointer to one whose target is unsized. */
#include "typeck/coerce.h"

static bool is_known_sized(Checker *c, Type *variable)
{
    VfList bounds = expected_bounds(c, variable);
    EACH (Type, bound, bounds)
        if (is_lang(bound->def, "sized"))
            return true;
    return false;
}

/* A variable that must be Sized can only be unsized to a `dyn`, whatever it turns out to be. */
static bool is_sure_to_unsize(Checker *c, const Type *predicate)
{
    if (!is_lang(predicate->def, "unsize"))
        return false;

    Type *from = type_arg(predicate, 0);
    const Type *to = type_arg(predicate, 1);
    return from->kind == TY_VAR && to->kind == TY_DYN && is_known_sized(c, from);
}

static bool is_about_unsizing(const Type *predicate)
{
    return is_lang(predicate->def, "unsize") || is_lang(predicate->def, "coerce_unsized");
}

/* Follows the proof as far as it is about unsizing, and leaves the rest of it pending. */
static bool prove_unsizing(Checker *c, Type *goal)
{
    Infer *in = c->in;
    guint first = in->pending.len;
    guint kept = first;
    require(in, goal);

    /* Each step of the proof may add to the list. */
    for (guint i = first; i < in->pending.len; i++) {
        Obligation *next = in->pending.at[i];
        const Type *predicate = next->predicate;
        if (is_about_unsizing(predicate)) {
            Outcome outcome = solve(in, next);
            if (outcome == HOLDS)
                continue;
            if (outcome == FAILS || !is_sure_to_unsize(c, predicate))
                return false;
        }
        in->pending.at[kept++] = next;
    }

    in->pending.len = kept;
    return true;
}

/* What must hold for the coercion. NULL where the types rule it out at a glance. */
static Type *unsizing_goal(Infer *in, Type *source, Type *target)
{
    if (is_pointer_like(source) && is_pointer_like(target)) {
        Type *referent = type_arg(target, 0);
        bool may_have_tail = referent->kind == TY_ADT && referent->args.len > 0;
        if (!is_unsized(referent) && !may_have_tail)
            return NULL;
        return trait_predicate(in, lang_item(in, "unsize"), type_arg(source, 0), referent);
    }

    if (source->kind != TY_ADT || source->def != target->def)
        return NULL;
    if (!contains_kind(in, target, TY_DYN) && !contains_kind(in, target, TY_SLICE))
        return NULL;
    return trait_predicate(in, lang_item(in, "coerce_unsized"), source, target);
}

bool coerce_unsized(Checker *c, Node *expr, Type *source, Type *target)
{
    Snapshot before = snapshot(c->in);
    Type *goal = unsizing_goal(c->in, source, target);
    if (!goal)
        return false;

    Cause *outer = blame_on(c, expr, NULL);
    bool holds = prove_unsizing(c, goal);
    restore_blame(c, outer);
    if (!holds) {
        rollback_to(c->in, before);
        return false;
    }

    /* A reference is first reborrowed as the target's kind of pointer. */
    if (source->kind == TY_REF) {
        Type *reborrowed =
            type_around(c->session, target->kind, target->flags, type_arg(source, 0));
        adjust_derefs(c, expr, 1);
        adjust(c, expr, ADJUST_BORROW, reborrowed);
    }
    if (!is_same_type(c->in, adjusted_type(c->session, expr), target))
        adjust(c, expr, ADJUST_UNSIZE, target);
    return true;
}
