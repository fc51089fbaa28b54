/* One step of a proof: which bound, rule or impl a predicate follows from. */
#include "traits/builtin.h"
#include "traits/index.h"
#include "traits/knowable.h"
#include "traits/objects.h"
#include "traits/opaque.h"
#include "traits/unknown.h"
#include "types/proof_cache.h"

typedef struct {
    Outcome outcome;
    const Def *impl; /* NULL if a bound or a built-in rule proves it */
    VfList args;
} Selection;

/* The different bounds that fit a TY_IMPLEMENTS or a projection. */
typedef struct {
    guint count;
    Type *first;
} Assumptions;

static void add_if_it_fits(Infer *in, Assumptions *found, Type *bound, Type *goal)
{
    if (!can_unify(in, left_side(bound), goal))
        return;
    if (found->first && is_same_type(in, found->first, bound))
        return;

    if (!found->first)
        found->first = bound;
    found->count++;
}

/* A bound's Self is the goal's or is rigid; normalising that again would never end. */
static Type *normalized_but_for_self(Infer *in, const Type *bound)
{
    Type *rest = normalized(in, with_self(in, bound, type_unit(in->session)));
    return with_self(in, rest, subject_of(bound));
}

/* The item's own bounds go before those that come with the type. */
static Assumptions find_assumptions(Infer *in, Type *goal)
{
    Assumptions found = {0};
    EACH (Type, bound, in->assumed)
        if (left_side(bound)->def == goal->def)
            add_if_it_fits(in, &found, bound, goal);
    if (found.count)
        return found;

    Type *self = type_arg(goal, 0);
    VfList bounds = inherent_bounds(in, self);
    EACH (Type, bound, bounds) {
        if (left_side(bound)->def != goal->def || !can_unify(in, subject_of(bound), self))
            continue;
        if (is_usable_bound(in, bound))
            add_if_it_fits(in, &found, normalized_but_for_self(in, bound), goal);
    }
    return found;
}

Type *impl_trait(Infer *in, const Def *impl, VfList args)
{
    if (impl->unsupported)
        abandon(in, impl->unsupported);

    Type *written = lower_trait(in->program, impl->node->path, lower_self(in->program, impl));
    return instantiate(in, written, args);
}

/* Unifies the impl's header with the goal, and leaves its predicates pending. */
static Selection confirm_impl(Infer *in, const Def *impl, Type *goal)
{
    VfList args = fresh_args_for_item(in, impl);
    if (impl->node->flags & F_NEGATIVE)
        return (Selection){.outcome = FAILS};

    bool fits = unify(in, impl_trait(in, impl, args), goal);
    if (!fits)
        return (Selection){.outcome = FAILS};

    require_predicates(in, impl, args);
    return (Selection){.outcome = HOLDS, .impl = impl, .args = args};
}

static bool impl_may_apply(Infer *in, const Def *impl, Type *goal)
{
    Snapshot before = snapshot(in);
    Outcome outcome = confirm_impl(in, impl, goal).outcome;
    if (outcome == HOLDS)
        outcome = select_where_possible(in, before.pending);

    rollback_to(in, before);
    return outcome != FAILS;
}

/* Drops the impls that can't apply, until two are found that may. */
static VfList winnow(Infer *in, VfList impls, Type *goal)
{
    VfList left = {0};
    for (guint i = 0; i < impls.len && left.len < 2; i++)
        if (impl_may_apply(in, impls.at[i], goal))
            vf_list_push(in->session->arena, &left, impls.at[i]);
    return left;
}

/* Commits to the only impl that can apply. */
static Selection select_impl(Infer *in, Type *goal)
{
    /* Two of the number types are nearly always enough to show that a literal's is open. */
    if (is_variable(type_arg(goal, 0)) && winnow(in, possible_impls(in, goal, 2), goal).len > 1)
        return (Selection){.outcome = UNDECIDED};

    /* An impl that sprig doesn't know may apply where the only known one fails on its bounds. */
    VfList impls = possible_impls(in, goal, G_MAXUINT);
    if (impls.len > 1 || may_have_unknown_impl(in, goal))
        impls = winnow(in, impls, goal);
    if (impls.len > 1)
        return (Selection){.outcome = UNDECIDED};

    Selection chosen = {.outcome = FAILS};
    if (impls.len)
        chosen = confirm_impl(in, impls.at[0], goal);
    if (chosen.outcome == FAILS && may_have_unknown_impl(in, goal))
        abandon(in, "trait that an unknown impl may provide");
    return chosen;
}

static Selection select_rule_or_impl(Infer *in, Type *goal)
{
    Selection proof = {0};
    bool has_rule = solve_builtin(in, goal, &proof.outcome);
    if (has_rule)
        return proof;
    return select_impl(in, goal);
}

/* A bound such as `i32: Add<u8>`, which has no parameter in it. */
static bool is_global(Infer *in, Type *bound, const Type *self)
{
    if (self->kind == TY_DYN || type_is_abstract(self))
        return false;
    return !contains_kind(in, bound, TY_PARAM);
}

/* A bound goes before any impl, unless it is global. */
static Selection select_proof(Infer *in, Type *goal)
{
    Type *self = type_arg(goal, 0);
    if (self->kind == TY_VAR)
        return (Selection){.outcome = UNDECIDED};
    if (in->is_intercrate && !is_knowable(goal))
        return (Selection){.outcome = solve_unknowable(in, goal)};

    Assumptions assumed = find_assumptions(in, goal);
    if (!assumed.count)
        return select_rule_or_impl(in, goal);

    if (is_global(in, assumed.first, self)) {
        Selection proof = select_rule_or_impl(in, goal);
        if (proof.outcome != FAILS)
            return proof;
    }
    if (assumed.count > 1)
        return (Selection){.outcome = UNDECIDED};

    bool fits = unify(in, assumed.first, goal);
    return (Selection){.outcome = fits ? HOLDS : UNDECIDED};
}

bool resolve_instance(Infer *in, const Def **item, VfList *args)
{
    guint pending = in->pending.len;
    Selection proof = select_proof(in, parent_predicate(in, *item, *args));
    if (!proof.impl || select_where_possible(in, pending) != HOLDS)
        return false;

    const Def *own = crate_member(in->program->crate, proof.impl, (*item)->name, NS_VALUE);
    if (!own)
        return !def_is_external(proof.impl);

    *args = rebase_args(in, proof.args, *item, *args);
    *item = own;
    return true;
}

static Type *value_in_impl(Infer *in, const Selection *proof, Type *projection)
{
    if (projection->kind == TY_OPAQUE)
        return opaque_in_impl(in, projection, proof->impl, proof->args);

    const Def *declared = projection->def;
    const Def *item = crate_member(in->program->crate, proof->impl, declared->name, NS_TYPE);
    if (!item && declared->node->type)
        return instantiate_node(in, declared->node->type, projection->args);

    /* The impl has an error for it. */
    if (!item && !def_is_external(proof->impl) && !asks_sized_self(in->program, declared->node))
        return type_error(in->session);
    if (!item || item->unsupported)
        abandon(in, "impl without its associated type");

    VfList args = rebase_args(in, proof->args, declared, projection->args);
    return instantiate_node(in, item->node->type, args);
}

/* A projection that only a bound proves is rigid: it stands for itself. */
static Type *projection_value(Infer *in, const Selection *proof, Type *projection)
{
    if (proof->impl)
        return value_in_impl(in, proof, projection);

    Type *value = builtin_projection(in, projection);
    return value ? value : projection;
}

static Outcome solve_equality(Infer *in, Type *equality)
{
    Type *projection = type_arg(equality, 0);
    Assumptions assumed = find_assumptions(in, projection);
    if (assumed.count > 1)
        return UNDECIDED;
    if (assumed.count == 1)
        return equate_outcome(in, assumed.first, equality);

    Selection proof = select_proof(in, parent_predicate(in, projection->def, projection->args));
    if (proof.outcome != HOLDS)
        return proof.outcome;

    return equate_outcome(in, projection_value(in, &proof, projection), type_arg(equality, 1));
}

/* The same but for the names of their variables. */
static bool is_alike(Type *a, Type *b)
{
    a = shallow_resolve(a);
    b = shallow_resolve(b);
    if (a == b)
        return true;
    if (!have_same_head(a, b) || (!is_variable(a) && a->serial != b->serial))
        return false;

    for (guint i = 0; i < a->args.len; i++)
        if (!is_alike(a->args.at[i], b->args.at[i]))
            return false;
    return true;
}

/* The obligation that the proof has come back to, or NULL. */
static const Obligation *cycle_head(const Obligation *goal)
{
    const Obligation *outer = goal->parent;
    while (outer && !is_alike(outer->predicate, goal->predicate))
        outer = outer->parent;
    return outer;
}

/* Only the proof of an auto trait or of Sized may rest on itself. */
static bool is_coinductive(const Obligation *goal, const Obligation *head)
{
    for (const Obligation *outer = goal->parent; outer != head->parent; outer = outer->parent) {
        const Def *trait = outer->predicate->def;
        if (!trait || !(trait->node->flags & F_AUTO || is_lang(trait, "sized")))
            return false;
    }
    return true;
}

static Outcome solve_cycle(Infer *in, const Obligation *goal, const Obligation *head)
{
    if (is_coinductive(goal, head))
        return HOLDS;
    if (!contains_kind(in, goal->predicate, TY_VAR))
        abandon(in, "proof that rests on itself");
    return UNDECIDED;
}

/* rustc is silent on what follows from an error. */
static Outcome succeed_on_error(Infer *in, const Type *predicate)
{
    if (predicate->kind == TY_EQUALS)
        unify(in, type_arg(predicate, 1), type_error(in->session));
    return HOLDS;
}

/* What is required meanwhile is a condition of the goal. */
static Outcome solve_uncached(Infer *in, const Obligation *goal)
{
    Obligation outer = in->origin;
    in->origin = (Obligation){
        .parent = goal, .cause = goal->cause, .written = goal->written, .depth = goal->depth + 1};

    step_in(in);
    Outcome outcome;
    if (goal->predicate->kind == TY_EQUALS)
        outcome = solve_equality(in, goal->predicate);
    else
        outcome = select_proof(in, goal->predicate).outcome;
    step_out(in);

    in->origin = outer;
    return outcome;
}

Outcome solve(Infer *in, const Obligation *goal)
{
    Type *predicate = goal->predicate;
    if (contains_kind(in, predicate, TY_ERROR))
        return succeed_on_error(in, predicate);
    if (subject_of(predicate)->kind == TY_VAR)
        return UNDECIDED;

    const Obligation *head = cycle_head(goal);
    if (head)
        return solve_cycle(in, goal, head);

    guint hash = proof_hash(predicate);
    const Type *earlier = recall_proof(in, predicate, hash);
    if (earlier && predicate->kind == TY_EQUALS)
        return equate_outcome(in, type_arg(earlier, 1), type_arg(predicate, 1));

    /* A root is always tried itself, so that each place where it fails has its error. */
    if (earlier && goal->parent)
        return HOLDS;

    Outcome outcome = solve_uncached(in, goal);
    if (outcome == HOLDS && !earlier)
        remember_proof(in, predicate, hash);
    return outcome;
}
