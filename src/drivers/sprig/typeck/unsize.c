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

/* Follows the proof as far as it is about unsizing, and leaves the rest of it pending. */
static bool prove_unsizing(Checker *c, Type *goal)
{
    Infer *in = c->in;
    guint first = in->pending.len, kept = first;
    require(in, goal);
    for (guint i = first; i < in->pending.len; i++) {
        Obligation *next = in->pending.at[i];
        const Type *predicate = next->predicate;
        bool is_unsize = is_lang(predicate->def, "unsize");
        if (is_unsize || is_lang(predicate->def, "coerce_unsized")) {
            Outcome outcome = solve(in, next);
            if (outcome == HOLDS)
                continue;
            Type *from = type_arg(predicate, 0);
            if (outcome == FAILS || !is_unsize || from->kind != TY_VAR ||
                type_arg(predicate, 1)->kind != TY_DYN || !is_known_sized(c, from))
                return false;
        }
        in->pending.at[kept++] = next;
    }
    in->pending.len = kept;
    return true;
}

static bool may_be_unsized(const Type *type)
{
    return is_unsized(type) || (type->kind == TY_ADT && type->args.len);
}

bool coerce_unsized(Checker *c, Node *expr, Type *source, Type *target)
{
    Infer *in = c->in;
    bool are_pointers = is_pointer_like(source) && is_pointer_like(target);
    if (!(are_pointers
              ? may_be_unsized(type_arg(target, 0))
              : source->kind == TY_ADT && source->def == target->def &&
                    (contains_kind(in, target, TY_DYN) || contains_kind(in, target, TY_SLICE))))
        return false;
    Snapshot before = snapshot(in);
    Cause *outer = blame_on(c, expr, NULL);
    bool holds = prove_unsizing(
        c, are_pointers ? trait_predicate(in, lang_item(in, "unsize"), type_arg(source, 0),
                                          type_arg(target, 0))
                        : trait_predicate(in, lang_item(in, "coerce_unsized"), source, target));
    in->origin.cause = outer;
    if (!holds) {
        rollback_to(in, before);
        return false;
    }
    if (source->kind == TY_REF) {
        adjust_derefs(c, expr, 1);
        adjust(c, expr, ADJUST_BORROW,
               type_around(c->session, target->kind, target->flags, type_arg(source, 0)));
    }
    if (!is_same_type(in, adjusted_type(c->session, expr), target))
        adjust(c, expr, ADJUST_UNSIZE, target);
    return true;
}
