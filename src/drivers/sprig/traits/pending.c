/* The predicates that wait for a proof. */
#include "library/library.h"
#include "traits/builtin.h"

enum {
    MAX_PROOF_DEPTH = 128 /* rustc's default */
};

const Def *lang_item(Infer *in, const char *name)
{
    const Def *item = library_lang_item(in->session, name);
    if (!item)
        abandon(in, vf_arena_printf(in->session->arena, "`%s` without the library", name));
    return item;
}

Type *trait_predicate(Infer *in, const Def *trait, Type *self, Type *argument)
{
    Type *predicate = simple_bound(in->program, trait, self);
    if (argument)
        type_push_arg(in->session, predicate, argument);
    return predicate;
}

Type *lang_predicate(Infer *in, const char *lang, Type *self)
{
    return simple_bound(in->program, lang_item(in, lang), self);
}

Type *parent_predicate(Infer *in, const Def *item, VfList args)
{
    return type_new(in->session, TY_IMPLEMENTS, item->parent, list_prefix(args, item->inherited));
}

void require(Infer *in, Type *predicate)
{
    if (predicate->kind == TY_ERROR)
        return;
    if (is_lang(predicate->def, "sized") && is_plainly_sized(type_arg(predicate, 0)))
        return;

    in->obligations++;
    Obligation *obligation = VF_NEW(in->session->arena, Obligation);
    *obligation = in->origin;
    obligation->predicate = predicate;
    obligation->number = in->obligations;
    vf_list_push(in->session->arena, &in->pending, obligation);
}

void require_predicates(Infer *in, const Def *item, VfList args)
{
    if (def_is(item->parent, N_TRAIT))
        require(in, parent_predicate(in, item, args));
    else if (def_is(item->parent, N_IMPL))
        require_predicates(in, item->parent, args);

    Obligation outer = in->origin;
    VfList predicates = lower_predicates(in->program, item);
    EACH (Type, predicate, predicates) {
        if (!outer.parent) {
            in->origin.written = predicate;
        } else if (def_is(item, N_IMPL)) {
            in->origin.impl = item;
            in->origin.condition = predicate;
        }
        require(in, instantiate(in, predicate, args));
    }
    in->origin = outer;
}

static void collect_variables(Infer *in, Type *type, VfList *variables)
{
    type = shallow_resolve(type);
    if (is_variable(type))
        vf_list_push(in->session->arena, variables, type);
    EACH (Type, arg, type->args)
        collect_variables(in, arg, variables);
}

/* Whether it was undecided, and none of its variables has got a value since. */
static bool has_no_news(const Obligation *obligation)
{
    EACH (Type, variable, obligation->awaited)
        if (variable->value)
            return false;
    return obligation->awaited.len > 0;
}

static Outcome attempt(Infer *in, Obligation *obligation)
{
    if (has_no_news(obligation))
        return UNDECIDED;
    if (obligation->depth > MAX_PROOF_DEPTH)
        abandon(in, "proof that is too deep");

    Outcome outcome = solve(in, obligation);
    obligation->awaited.len = 0;
    if (outcome == UNDECIDED)
        collect_variables(in, obligation->predicate, &obligation->awaited);
    return outcome;
}

/* Tries each once, those that it adds too, and keeps the undecided. It stops at one that fails. */
static const Obligation *attempt_each(Infer *in, guint from)
{
    const Obligation *failed = NULL;
    guint kept = from;
    for (guint i = from; i < in->pending.len; i++) {
        Obligation *obligation = in->pending.at[i];
        Outcome outcome = failed ? UNDECIDED : attempt(in, obligation);
        if (outcome == UNDECIDED)
            in->pending.at[kept++] = obligation;
        else if (outcome == FAILS)
            failed = obligation;
    }

    in->pending.len = kept;
    return failed;
}

Outcome select_where_possible(Infer *in, guint from)
{
    guint decided;
    do {
        decided = in->trail.len;
        in->failed = attempt_each(in, from);
    } while (!in->failed && in->trail.len > decided);

    if (in->failed)
        return FAILS;
    return in->pending.len > from ? UNDECIDED : HOLDS;
}

static void stall(Infer *in, Obligation *obligation)
{
    VfArena *arena = in->session->arena;
    obligation->is_stalled = true;
    in->stalled_count++;
    vf_list_push(arena, &in->stalled, obligation);

    EACH (Type, variable, obligation->awaited) {
        if (!variable->waiters)
            variable->waiters = VF_NEW(arena, VfList);
        vf_list_push(arena, variable->waiters, obligation);
    }
}

/* One whose variable got a value later in the same pass stays pending. */
static void stall_pending(Infer *in)
{
    guint kept = 0;
    EACH (Obligation, obligation, in->pending) {
        if (has_no_news(obligation) || !obligation->awaited.len)
            stall(in, obligation);
        else
            in->pending.at[kept++] = obligation;
    }
    in->pending.len = kept;
}

static int compare_numbers(const void *left, const void *right)
{
    const Obligation *a = *(Obligation *const *)left;
    const Obligation *b = *(Obligation *const *)right;
    return (int)a->number - (int)b->number;
}

static void sort_obligations(VfList obligations)
{
    if (obligations.len > 1)
        qsort((void *)obligations.at, obligations.len, sizeof(void *), compare_numbers);
}

static void wake(Infer *in, VfList obligations)
{
    EACH (Obligation, obligation, obligations) {
        if (!obligation->is_stalled)
            continue;

        obligation->is_stalled = false;
        in->stalled_count--;
        vf_list_push(in->session->arena, &in->pending, obligation);
    }
}

void wake_all(Infer *in)
{
    wake(in, in->stalled);
    in->stalled.len = 0;
    sort_obligations(in->pending);
}

Outcome select_all(Infer *in)
{
    in->failed = NULL;
    while (in->pending.len || in->woken.len) {
        EACH (Type, variable, in->woken)
            wake(in, *variable->waiters);
        in->woken.len = 0;
        sort_obligations(in->pending);

        in->failed = attempt_each(in, 0);
        if (in->failed)
            return FAILS;
        stall_pending(in);
    }
    return in->stalled_count ? UNDECIDED : HOLDS;
}

static void add_about(Infer *in, VfList obligations, const Type *self, VfList *found)
{
    EACH (Obligation, obligation, obligations)
        if (subject_of(obligation->predicate) == self)
            vf_list_push(in->session->arena, found, obligation);
}

VfList obligations_for_self(Infer *in, const Type *variable)
{
    VfList found = {0};
    add_about(in, in->pending, variable, &found);
    if (variable->waiters)
        add_about(in, *variable->waiters, variable, &found);
    EACH (Type, other, in->woken)
        add_about(in, *other->waiters, variable, &found);

    sort_obligations(found);
    return found;
}

Outcome outcome_of(Infer *in, Type *predicate)
{
    Snapshot before = snapshot(in);
    require(in, predicate);
    Outcome outcome = select_where_possible(in, before.pending);
    rollback_to(in, before);
    return outcome;
}

Type *normalize(Infer *in, Type *projection)
{
    Type *result = next_var(in, TY_VAR);
    require(in, type_pair(in->session, TY_EQUALS, projection, result));

    /* It is tried at once, and stays only if that doesn't prove it. */
    in->pending.len--;
    Obligation *obligation = in->pending.at[in->pending.len];
    Outcome outcome = attempt(in, obligation);
    if (outcome != HOLDS)
        vf_list_push(in->session->arena, &in->pending, obligation);
    return result;
}
