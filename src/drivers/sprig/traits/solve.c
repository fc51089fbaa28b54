/* One step of a proof: which bound, rule or impl a predicate follows from. */
#include "traits/builtin.h"
#include "traits/index.h"
#include "traits/objects.h"
#include "traits/opaque.h"
#include "types/proof_cache.h"

typedef struct {
    Outcome outcome;
    const Def *impl; /* NULL if a bound or a built-in rule proves it */
    VfList args;
} Selection;

static Type *left_side(Type *bound)
{
    return bound->kind == TY_EQUALS ? type_arg(bound, 0) : bound;
}

static bool is_generic(Infer *in, Type *type)
{
    return contains_kind(in, type, TY_PARAM);
}

/* How many different bounds fit a TY_IMPLEMENTS or a projection. `found` is the first. */
static guint find_bound(Infer *in, VfList bounds, bool are_normal, Type *goal, Type **found)
{
    guint count = 0;
    EACH (Type, bound, bounds) {
        if (left_side(bound)->def != goal->def)
            continue;
        if (!are_normal) {
            /* Its Self is the goal's or is rigid; normalising that again would never end. */
            if (!can_unify(in, subject_of(bound), type_arg(goal, 0)))
                continue;
            Type *rest = normalized(in, with_self(in, bound, type_unit(in->session)));
            bound = with_self(in, rest, subject_of(bound));
        }
        if (!can_unify(in, left_side(bound), goal) || (count && is_same_type(in, *found, bound)))
            continue;
        if (!count++)
            *found = bound;
    }
    return count;
}

/* The item's own bounds go before those that come with the type. */
static guint find_assumption(Infer *in, Type *goal, Type **found)
{
    guint count = find_bound(in, in->assumed, true, goal, found);
    return count ? count
                 : find_bound(in, inherent_bounds(in, type_arg(goal, 0)), false, goal, found);
}

Type *impl_trait(Infer *in, const Def *impl, VfList args)
{
    if (impl->unsupported)
        abandon(in, impl->unsupported);
    return instantiate(
        in, lower_trait(in->program, impl->node->path, lower_self(in->program, impl)), args);
}

static bool apply_impl(Infer *in, const Def *impl, Type *goal, VfList *args)
{
    *args = fresh_args_for_item(in, impl);
    if (impl->node->flags & F_NEGATIVE || !unify(in, impl_trait(in, impl, *args), goal))
        return false;
    require_predicates(in, impl, *args);
    return true;
}

/* Drops the impls that can't apply, until two are found that may. */
static VfList winnowed(Infer *in, VfList impls, Type *goal)
{
    VfList left = {0}, args;
    for (guint i = 0; i < impls.len && left.len < 2; i++) {
        Snapshot before = snapshot(in);
        bool may_apply = apply_impl(in, impls.at[i], goal, &args) &&
                         select_where_possible(in, before.pending) != FAILS;
        rollback_to(in, before);
        if (may_apply)
            vf_list_push(in->session->arena, &left, impls.at[i]);
    }
    return left;
}

/* Commits to the only impl that can apply, and leaves its own predicates pending. */
static Selection select_impl(Infer *in, Type *goal)
{
    /* Two of the number types are nearly always enough to show that a literal's is open. */
    if (is_variable(type_arg(goal, 0)) && winnowed(in, possible_impls(in, goal, 2), goal).len > 1)
        return (Selection){UNDECIDED};
    VfList impls = possible_impls(in, goal, G_MAXUINT);
    if (impls.len > 1)
        impls = winnowed(in, impls, goal);
    if (impls.len > 1)
        return (Selection){UNDECIDED};
    Selection chosen = {HOLDS, impls.len ? impls.at[0] : NULL};
    if (chosen.impl && apply_impl(in, chosen.impl, goal, &chosen.args))
        return chosen;
    if (in->program->crate->has_unknown_impls)
        abandon(in, "trait that an unknown impl may provide");
    return (Selection){FAILS};
}

/* A bound goes before any impl, unless it has no parameter in it. */
static Selection select_proof(Infer *in, Type *goal)
{
    Type *self = type_arg(goal, 0), *assumed = NULL;
    if (self->kind == TY_VAR)
        return (Selection){UNDECIDED};
    guint count = find_assumption(in, goal, &assumed);
    Selection proof = {FAILS};
    bool is_global = count && !is_generic(in, assumed) && self->kind != TY_DYN &&
                     self->kind != TY_OPAQUE && self->kind != TY_PROJECTION;
    if ((!count || is_global) && !solve_builtin(in, goal, &proof.outcome))
        proof = select_impl(in, goal);
    if (count && proof.outcome == FAILS)
        proof.outcome = count == 1 && unify(in, assumed, goal) ? HOLDS : UNDECIDED;
    return proof;
}

static Type *value_in_impl(Infer *in, const Selection *proof, Type *projection)
{
    if (projection->kind == TY_OPAQUE)
        return opaque_in_impl(in, projection, proof->impl, proof->args);
    const Def *declared = projection->def,
              *item = crate_member(in->program->crate, proof->impl, declared->name, NS_TYPE);
    if (!item && declared->node->type)
        return instantiate(in, lower_type(in->program, declared->node->type), projection->args);
    if (!item || item->unsupported)
        abandon(in, "impl without its associated type");
    VfList args = list_copy(proof->args);
    for (guint i = declared->inherited; i < projection->args.len; i++)
        vf_list_push(in->session->arena, &args, projection->args.at[i]);
    return instantiate(in, lower_type(in->program, item->node->type), args);
}

static Outcome solve_equality(Infer *in, Type *projection, Type *wanted)
{
    if (type_arg(projection, 0)->kind == TY_VAR)
        return UNDECIDED;
    Type *assumed = NULL;
    guint count = find_assumption(in, projection, &assumed);
    if (count > 1)
        return UNDECIDED;
    if (count)
        return unify(in, assumed, type_pair(in->session, TY_EQUALS, projection, wanted)) ? HOLDS
                                                                                         : FAILS;
    const Def *trait = projection->def->parent;
    guint arity = trait->generics.len;
    Selection proof = select_proof(in, type_new(in->session, TY_IMPLEMENTS, trait,
                                                (VfList){projection->args.at, arity, arity}));
    if (proof.outcome != HOLDS)
        return proof.outcome;
    Type *value =
        proof.impl ? value_in_impl(in, &proof, projection) : builtin_projection(in, projection);
    return unify(in, value ? value : projection, wanted) ? HOLDS : FAILS;
}

/* The same but for the names of their variables. */
static bool is_alike(Type *a, Type *b)
{
    a = shallow_resolve(a);
    b = shallow_resolve(b);
    bool alike = a->kind == b->kind && a->def == b->def && a->name == b->name &&
                 a->flags == b->flags && a->args.len == b->args.len &&
                 (is_variable(a) || a->serial == b->serial);
    for (guint i = 0; alike && a != b && i < a->args.len; i++)
        alike = is_alike(a->args.at[i], b->args.at[i]);
    return alike;
}

/* Whether the proof has come back to where it was. Only an auto trait may rest on itself. */
static bool is_cycle(Infer *in, const Obligation *goal, Outcome *outcome)
{
    Type *predicate = goal->predicate;
    bool is_coinductive = true;
    for (const Obligation *outer = goal->parent; outer; outer = outer->parent) {
        const Def *trait = outer->predicate->def;
        is_coinductive &= trait && (trait->node->flags & F_AUTO || is_lang(trait, "sized"));
        if (!is_alike(outer->predicate, predicate))
            continue;
        *outcome = is_coinductive ? HOLDS : UNDECIDED;
        if (!is_coinductive && !contains_kind(in, predicate, TY_VAR))
            abandon(in, "proof that rests on itself");
        return true;
    }
    return false;
}

/* rustc is silent on what follows from an error. */
static Outcome succeed_on_error(Infer *in, const Type *predicate)
{
    if (predicate->kind == TY_EQUALS)
        unify(in, type_arg(predicate, 1), type_named(in->session, TY_ERROR, NULL));
    return HOLDS;
}

Outcome solve(Infer *in, const Obligation *goal)
{
    Type *predicate = goal->predicate;
    Outcome outcome = UNDECIDED;
    if (contains_kind(in, predicate, TY_ERROR))
        return succeed_on_error(in, predicate);
    if (subject_of(predicate)->kind == TY_VAR || is_cycle(in, goal, &outcome))
        return outcome;
    /* A root is always tried itself, so that each place where it fails has its error. */
    guint hash = proof_hash(predicate);
    const Type *earlier = recall_proof(in, predicate, hash);
    if (earlier && predicate->kind == TY_EQUALS)
        return unify(in, type_arg(earlier, 1), type_arg(predicate, 1)) ? HOLDS : FAILS;
    if (earlier && goal->parent)
        return HOLDS;
    Obligation outer = in->origin;
    in->origin = (Obligation){
        .parent = goal, .cause = goal->cause, .written = goal->written, .depth = goal->depth + 1};
    step_in(in);
    outcome = predicate->kind == TY_EQUALS
                  ? solve_equality(in, type_arg(predicate, 0), type_arg(predicate, 1))
                  : select_proof(in, predicate).outcome;
    step_out(in);
    in->origin = outer;
    if (outcome == HOLDS && !earlier)
        remember_proof(in, predicate, hash);
    return outcome;
}
