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

    in->woken = MIN(in->woken, obligation->number);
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

static bool is_stalled(const Obligation *obligation)
{
    EACH (Type, variable, obligation->awaited)
        if (variable->value)
            return false;
    return obligation->awaited.len;
}

static Outcome attempt(Infer *in, Obligation *obligation)
{
    if (is_stalled(obligation))
        return UNDECIDED;
    if (obligation->depth > MAX_PROOF_DEPTH)
        abandon(in, "proof that is too deep");
    Outcome outcome = solve(in, obligation);
    obligation->awaited.len = 0;
    if (outcome == UNDECIDED)
        collect_variables(in, obligation->predicate, &obligation->awaited);
    EACH (Type, variable, obligation->awaited)
        if (!variable->waiter || obligation->number < variable->waiter)
            variable->waiter = obligation->number;
    return outcome;
}

/* Where a pass over all that is pending has to start. */
static guint take_woken(Infer *in)
{
    guint first = in->pending.len;
    while (first && ((Obligation *)in->pending.at[first - 1])->number >= in->woken)
        first--;
    in->woken = G_MAXUINT;
    return first;
}

Outcome select_where_possible(Infer *in, guint from)
{
    const Obligation *failed = NULL;
    for (bool progress = true; progress && !failed;) {
        guint kept = from ? from : take_woken(in), decided = in->trail.len;
        for (guint i = kept; i < in->pending.len; i++) {
            Obligation *obligation = in->pending.at[i];
            Outcome outcome = failed ? UNDECIDED : attempt(in, obligation);
            if (outcome == UNDECIDED)
                in->pending.at[kept++] = obligation;
            else if (outcome == FAILS)
                failed = obligation;
        }
        in->pending.len = kept;
        progress = in->trail.len > decided;
    }
    in->failed = failed;
    if (failed && !from)
        in->woken = 0;
    if (failed)
        return FAILS;
    return in->pending.len > from ? UNDECIDED : HOLDS;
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
    Obligation *pending = in->pending.at[--in->pending.len];
    if (attempt(in, pending) != HOLDS)
        vf_list_push(in->session->arena, &in->pending, pending);
    return result;
}
