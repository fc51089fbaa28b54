/* The items of an impl, against those of its trait. */
#include "wellformed/declaration.h"

static Namespace namespace_of(const Node *item)
{
    return item->kind == N_ALIAS ? NS_TYPE : NS_VALUE;
}

/* With a variable for each `impl Trait` result of the trait's method. */
static Type *with_holes(Infer *in, Type *written)
{
    if (written->kind == TY_IMPL_RESULT)
        return type_named(in->session, TY_OMITTED, NULL);
    Type *copy = VF_NEW(in->session->arena, Type);
    *copy = *written;
    copy->args = (VfList){0};
    step_in(in);
    EACH (Type, arg, written->args)
        vf_list_push(in->session->arena, &copy->args, with_holes(in, arg));
    step_out(in);
    return copy;
}

/* An item of the impl and that of the trait, each with the arguments for its parameters. */
typedef struct {
    const Node *node, *declared;
    VfList own, args;
} Pair;

static bool same_type(Infer *in, const Pair *pair, Node *own, Node *declared)
{
    Snapshot before = snapshot(in);
    Type *found = instantiate(in, lower_type(in->program, own), pair->own);
    Type *wanted = instantiate(in, with_holes(in, lower_type(in->program, declared)), pair->args);
    Outcome outcome = unify(in, found, wanted) ? select_where_possible(in, before.pending) : FAILS;
    rollback_to(in, before);
    if (outcome == UNDECIDED || (outcome == FAILS && !own))
        abandon(in, "item that doesn't match its trait");
    return outcome == HOLDS;
}

/* A `self` without a type stands for its own. */
static Span type_span(const Node *parameter)
{
    bool is_short =
        parameter->flags & F_SELF && parameter->type->span.lo <= parameter->pat->name.span.lo;
    return is_short ? parameter->span : parameter->type->span;
}

static void compare_types(Infer *in, const Pair *pair)
{
    const Node *node = pair->node, *declared = pair->declared;
    for (guint i = 0; i < node->list.len; i++) {
        const Node *own = node->list.at[i], *other = declared->list.at[i];
        if (!same_type(in, pair, own->type, other->type)) {
            session_error(in->session, type_span(own), "parameter that doesn't match its trait");
            return;
        }
    }
    /* One may be `async`, and the other return a future. */
    if (!((node->flags ^ declared->flags) & F_ASYNC) &&
        !same_type(in, pair, node->type, declared->type))
        session_error(in->session, node->type->span, "type that doesn't match its trait");
}

/* The impl's item may ask no more than the trait's. */
static void compare_bounds(Infer *in, const Pair *pair)
{
    VfList clauses = pair->node->generics ? pair->node->generics->list : (VfList){0};
    EACH (Node, clause, clauses) {
        EACH (Node, bound, clause->list) {
            if (bound->kind != N_BOUND || bound->flags & F_MAYBE ||
                !find_typed(in->session, bound->path))
                continue;
            Snapshot before = snapshot(in);
            require(in, instantiate(in, find_typed(in->session, bound->path)->type, pair->own));
            if (!prove_or_report(in, before, bound->span))
                return;
        }
    }
    Snapshot before = snapshot(in);
    require_predicates(in, node_def(in->session, pair->node), pair->own);
    if (select_where_possible(in, before.pending) != HOLDS)
        abandon(in, "item that doesn't match its trait");
    rollback_to(in, before);
}

static void check_alias_bounds(Infer *in, const Pair *pair)
{
    Snapshot before = snapshot(in);
    VfList bounds = lower_alias_bounds(in->program, node_def(in->session, pair->declared));
    EACH (Type, bound, bounds)
        require(in, instantiate(in, bound, pair->args));
    prove_or_report(in, before, pair->node->type->span);
}

static Span parameters_span(const Node *function)
{
    const Node *first = function->list.at[0], *last = function->list.at[function->list.len - 1];
    return span_join(type_span(first), type_span(last));
}

static void report_generics(Infer *in, const Def *item)
{
    if (explicit_generics(item) != item->generics.len || item->generics.len == item->inherited)
        abandon(in, "item that doesn't match its trait");
    for (guint i = item->inherited; i < item->generics.len; i++) {
        const Node *parameter = ((const Def *)item->generics.at[i])->node;
        session_error(in->session,
                      parameter->kind == N_CONST_PARAM ? parameter->span : parameter->name.span,
                      "wrong number of generic parameters for its trait");
    }
}

/* False if a difference was reported. */
static bool compare_forms(Infer *in, const Def *item, const Def *declared)
{
    const Node *node = item->node, *other = declared->node;
    if (item->unsupported || declared->unsupported || node->kind != other->kind ||
        node->flags & (F_UNSAFE | F_CONST) & ~(other->flags & F_UNSAFE) ||
        takes_self(node) != takes_self(other))
        abandon(in, "item that doesn't match its trait");
    if (item->generics.len - item->inherited != declared->generics.len - declared->inherited) {
        report_generics(in, item);
        return false;
    }
    if (node->kind != N_FN || node->list.len == other->list.len)
        return true;
    if (!node->list.len)
        abandon(in, "item that doesn't match its trait");
    session_error(in->session, parameters_span(node), "wrong number of parameters for its trait");
    return false;
}

static void compare(Infer *in, const Def *item, const Def *declared, const Type *trait)
{
    if (!compare_forms(in, item, declared))
        return;
    Pair pair = {item->node, declared->node, identity_args(in->session, item),
                 list_copy(trait->args)};
    for (guint i = item->inherited; i < pair.own.len; i++)
        vf_list_push(in->session->arena, &pair.args, pair.own.at[i]);
    in->program->steps_left += (gint64)STEPS_PER_NODE * (item->node->list.len + 1);
    guint assumed = in->assumed.len;
    assume_own_predicates(in, declared, pair.args);
    lower_predicates(in->program, item);
    compare_bounds(in, &pair);
    if (def_is(item, N_ALIAS))
        check_alias_bounds(in, &pair);
    else
        compare_types(in, &pair);
    in->assumed.len = assumed;
}

/* An item that asks `Self: Sized` need not be given for a type that is not. */
static bool lacks_item(Infer *in, const Def *impl, const Type *trait)
{
    EACH (Node, node, trait->def->node->list) {
        if (node->body || (node->kind == N_ALIAS && node->type) ||
            crate_member(in->program->crate, impl, node->name.text, namespace_of(node)))
            continue;
        if (!is_unsized(type_arg(trait, 0)) || !asks_sized_self(in->program, node))
            return true;
    }
    return false;
}

void check_impl(Infer *in, const Def *impl, VfList args)
{
    if (!impl->node->path)
        return;
    const Type *trait = impl_trait(in, impl, args);
    const Node *constraint = first_constraint(path_segment(impl->node->path, 0));
    if (constraint)
        session_error(in->session, constraint->span, MISPLACED_CONSTRAINT);
    Snapshot before = snapshot(in);
    require_predicates(in, trait->def, trait->args);
    prove_or_report(in, before, impl->node->type->span);
    if (lacks_item(in, impl, trait))
        session_error(in->session, header_span(in->session, impl->node),
                      "impl that lacks an item of its trait");
    EACH (Node, node, impl->node->list) {
        const Def *declared =
            crate_member(in->program->crate, trait->def, node->name.text, namespace_of(node));
        if (declared)
            compare(in, node_def(in->session, node), declared, trait);
        else
            session_error(in->session, node->span, "item that its trait doesn't have");
    }
}
