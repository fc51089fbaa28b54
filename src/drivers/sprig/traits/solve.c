#include "traits/solve.h"

#include "traits/index.h"

void require(Infer *in, Type *predicate)
{
    if (predicate->kind != TY_ERROR)
        vf_list_push(in->session->arena, &in->pending, predicate);
}

void require_predicates(Infer *in, const Def *item, VfList args)
{
    if (def_is(item->parent, N_TRAIT)) {
        guint count = item->inherited;
        require(in, type_new(in->session, TY_IMPLEMENTS, item->parent,
                             (VfList){args.at, count, count}));
    } else if (def_is(item->parent, N_IMPL)) {
        require_predicates(in, item->parent, args);
    }
    VfList predicates = written_predicates(in->program, item);
    EACH (Type, predicate, predicates)
        require(in, instantiate(in, predicate, args));
}

static bool is_same(Infer *in, Type *a, Type *b)
{
    Snapshot before = snapshot(in);
    bool same = unify(in, a, b) && in->trail.len == before.trail;
    roll_back(in, before);
    return same;
}

static bool is_about_self(const Type *predicate)
{
    if (predicate->kind == TY_EQUALS)
        predicate = type_arg(predicate, 0);
    return predicate->args.len && type_arg(predicate, 0)->kind == TY_PARAM &&
           !type_arg(predicate, 0)->def->index;
}

/* Adds the predicate and its supertraits to `list`. */
static void elaborate(Infer *in, Type *predicate, VfList *list)
{
    if (predicate->kind == TY_ERROR)
        abandon(in, "bound that has an error");
    EACH (Type, earlier, *list)
        if (is_same(in, earlier, predicate))
            return;
    vf_list_push(in->session->arena, list, predicate);
    if (predicate->kind != TY_IMPLEMENTS)
        return;
    step_in(in);
    VfList implied = written_predicates(in->program, predicate->def);
    EACH (Type, super, implied)
        if (is_about_self(super))
            elaborate(in, instantiate(in, super, predicate->args), list);
    step_out(in);
}

void assume_predicates(Infer *in, const Def *item, VfList args)
{
    if (def_is_associated(item))
        assume_predicates(in, item->parent, args);
    if (def_is(item, N_TRAIT))
        elaborate(in, type_new(in->session, TY_IMPLEMENTS, item, identity_args(in->session, item)),
                  &in->assumed);
    assume_own_predicates(in, item, args);
}

void assume_own_predicates(Infer *in, const Def *item, VfList args)
{
    /* Equalities first, since the projections in the others may need them. */
    VfList predicates = written_predicates(in->program, item);
    EACH (Type, predicate, predicates)
        if (predicate->kind == TY_EQUALS)
            elaborate(in, instantiate(in, predicate, args), &in->assumed);
    EACH (Type, predicate, predicates)
        if (predicate->kind != TY_EQUALS)
            elaborate(in, instantiate(in, predicate, args), &in->assumed);
}

Type *object_predicate(Infer *in, const Type *object, Type *self)
{
    Type *predicate = type_around(in->session, TY_IMPLEMENTS, 0, self);
    predicate->def = object->def;
    for (guint i = 1; i < object->args.len; i++)
        vf_list_push(in->session->arena, &predicate->args, object->args.at[i]);
    return predicate;
}

VfList assumptions(Infer *in, Type *self)
{
    VfList all = list_copy(in->assumed), bounds = {0};
    if (self->kind == TY_DYN)
        elaborate(in, object_predicate(in, self, self), &all);
    if (self->kind != TY_PROJECTION)
        return all;
    Type *declared =
        type_new(in->session, TY_PROJECTION, self->def, identity_args(in->session, self->def));
    add_bounds(in->program, self->def->node->list, declared, &bounds);
    EACH (Type, bound, bounds)
        elaborate(in, instantiate(in, bound, self->args), &all);
    return all;
}

/* How many assumptions fit a TY_IMPLEMENTS or a projection. `found` is the last. */
static guint find_assumption(Infer *in, Type *goal, Type **found)
{
    guint count = 0;
    VfList all = assumptions(in, type_arg(goal, 0));
    EACH (Type, assumed, all) {
        Snapshot before = snapshot(in);
        if (unify(in, assumed->kind == TY_EQUALS ? type_arg(assumed, 0) : assumed, goal)) {
            *found = assumed;
            count++;
        }
        roll_back(in, before);
    }
    return count;
}

Type *impl_trait(Infer *in, const Def *impl, VfList args)
{
    if (impl->unsupported)
        abandon(in, impl->unsupported);
    return instantiate(
        in, written_trait(in->program, impl->node->path, written_self(in->program, impl)), args);
}

static bool apply_impl(Infer *in, const Def *impl, Type *goal, VfList *args)
{
    *args = fresh_args(in, impl);
    if (!unify(in, impl_trait(in, impl, *args), goal))
        return false;
    require_predicates(in, impl, *args);
    return true;
}

typedef struct {
    Outcome outcome;
    const Def *impl; /* NULL if an assumption proves it */
    VfList args;
} Selection;

/* Commits to the only impl that can apply, and leaves its own predicates pending. */
static Selection select_impl(Infer *in, Type *goal)
{
    Selection chosen = {FAILS};
    VfList impls = candidates_for(in->program, goal->def, goal->def->impls, type_arg(goal, 0));
    EACH (Def, impl, impls) {
        Snapshot before = snapshot(in);
        bool may_apply =
            apply_impl(in, impl, goal, &chosen.args) && settle(in, before.pending) != FAILS;
        roll_back(in, before);
        if (may_apply && chosen.impl)
            return (Selection){UNDECIDED};
        if (may_apply)
            chosen.impl = impl;
    }
    if (chosen.impl && apply_impl(in, chosen.impl, goal, &chosen.args))
        chosen.outcome = HOLDS;
    return chosen;
}

/* An assumption goes before any impl. */
static Selection select_proof(Infer *in, Type *goal)
{
    if (type_arg(goal, 0)->kind == TY_VAR)
        return (Selection){UNDECIDED};
    Type *assumed = NULL;
    guint count = find_assumption(in, goal, &assumed);
    if (!count)
        return select_impl(in, goal);
    return (Selection){count == 1 && unify(in, assumed, goal) ? HOLDS : UNDECIDED};
}

static Outcome solve_equality(Infer *in, Type *projection, Type *wanted)
{
    if (type_arg(projection, 0)->kind == TY_VAR)
        return UNDECIDED;
    Type *assumed = NULL, *value = projection;
    guint count = find_assumption(in, projection, &assumed);
    if (count > 1)
        return UNDECIDED;
    if (count)
        return unify(in, assumed, type_pair(in->session, TY_EQUALS, projection, wanted)) ? HOLDS
                                                                                         : FAILS;

    Selection proof = select_proof(
        in, type_new(in->session, TY_IMPLEMENTS, projection->def->parent, projection->args));
    if (proof.outcome != HOLDS)
        return proof.outcome;
    if (proof.impl) {
        const Def *item =
            crate_member(in->program->crate, proof.impl, projection->def->name, NS_TYPE);
        if (!item || item->unsupported)
            abandon(in, "impl without its associated type");
        value = instantiate(in, written_type(in->program, item->node->type), proof.args);
    }
    return unify(in, value, wanted) ? HOLDS : FAILS;
}

static Outcome solve(Infer *in, Type *goal)
{
    if (contains_kind(in, goal, TY_ERROR))
        abandon(in, "bound on a type that has an error");
    step_in(in);
    Outcome outcome = goal->kind == TY_EQUALS
                          ? solve_equality(in, type_arg(goal, 0), type_arg(goal, 1))
                          : select_proof(in, goal).outcome;
    step_out(in);
    return outcome;
}

Outcome settle(Infer *in, guint from)
{
    for (bool progress = true; progress;) {
        progress = false;
        for (guint i = from; i < in->pending.len;) {
            Outcome outcome = solve(in, in->pending.at[i]);
            if (outcome == FAILS)
                return FAILS;
            if (outcome == HOLDS)
                in->pending.at[i] = in->pending.at[--in->pending.len];
            else
                i++;
            progress |= outcome == HOLDS;
        }
    }
    return in->pending.len > from ? UNDECIDED : HOLDS;
}

Type *normalize(Infer *in, Type *projection)
{
    Type *result = fresh(in, TY_VAR);
    Type *goal = type_pair(in->session, TY_EQUALS, projection, result);
    if (solve(in, goal) != HOLDS)
        require(in, goal);
    return result;
}
