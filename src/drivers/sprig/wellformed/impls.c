/* The items of an impl, against those of its trait. */
#include "wellformed/declaration.h"

#define UNLIKE_TRAIT "item that doesn't match its trait"

/* An item of the impl and that of the trait, each with the arguments for its parameters. */
typedef struct {
    const Def *own, *declared;
    VfList own_args, declared_args;
} ItemPair;

static Namespace namespace_of(const Node *item)
{
    return item->kind == N_ALIAS ? NS_TYPE : NS_VALUE;
}

/* With `_` for each `impl Trait` result of the trait's method. */
static Type *with_holes(Infer *in, Type *written)
{
    if (written->kind == TY_IMPL_RESULT)
        return type_named(in->session, TY_OMITTED, NULL);

    step_in(in);
    Type *copy = type_head(in->session, written);
    EACH (Type, arg, written->args)
        type_push_arg(in->session, copy, with_holes(in, arg));
    step_out(in);
    return copy;
}

static bool types_match(Infer *in, const ItemPair *pair, Node *own, Node *declared)
{
    Snapshot before = snapshot(in);
    Type *found = instantiate_node(in, own, pair->own_args);
    Type *written = with_holes(in, lower_type(in->program, declared));
    Type *wanted = instantiate(in, written, pair->declared_args);

    Outcome outcome = equate_outcome(in, found, wanted);
    if (outcome == HOLDS)
        outcome = select_where_possible(in, before.pending);
    rollback_to(in, before);

    if (outcome == UNDECIDED || (outcome == FAILS && !own))
        abandon(in, UNLIKE_TRAIT);
    return outcome == HOLDS;
}

/* A `self` without a type stands for its own. */
static Span type_span(const Node *parameter)
{
    bool is_short =
        parameter->flags & F_SELF && parameter->type->span.lo <= parameter->pat->name.span.lo;
    return is_short ? parameter->span : parameter->type->span;
}

static void compare_types(Infer *in, const ItemPair *pair)
{
    const Node *own = pair->own->node;
    const Node *declared = pair->declared->node;
    for (guint i = 0; i < own->list.len; i++) {
        const Node *parameter = own->list.at[i];
        const Node *wanted = declared->list.at[i];
        if (!types_match(in, pair, parameter->type, wanted->type)) {
            session_error(in->session, type_span(parameter),
                          "parameter that doesn't match its trait");
            return;
        }
    }

    /* One may be `async`, and the other return a future. */
    if ((own->flags & F_ASYNC) != (declared->flags & F_ASYNC))
        return;
    if (!types_match(in, pair, own->type, declared->type))
        session_error(in->session, own->type->span, "type that doesn't match its trait");
}

/* The impl's item may ask no more than the trait's. */
static void compare_bounds(Infer *in, const ItemPair *pair)
{
    lower_predicates(in->program, pair->own);

    VfList clauses = list_of(pair->own->node->generics);
    EACH (Node, clause, clauses) {
        EACH (Node, bound, clause->list) {
            Type *trait = lowered_bound(in->session, bound);
            if (!trait)
                continue;

            Snapshot before = snapshot(in);
            require(in, instantiate(in, trait, pair->own_args));
            bool holds = prove_or_report(in, before, bound->span);
            if (!holds)
                return;
        }
    }

    Snapshot before = snapshot(in);
    require_predicates(in, pair->own, pair->own_args);
    Outcome outcome = select_where_possible(in, before.pending);
    if (outcome != HOLDS)
        abandon(in, UNLIKE_TRAIT);
    rollback_to(in, before);
}

static void check_alias_bounds(Infer *in, const ItemPair *pair)
{
    Snapshot before = snapshot(in);
    VfList bounds = lower_alias_bounds(in->program, pair->declared);
    EACH (Type, bound, bounds)
        require(in, instantiate(in, bound, pair->declared_args));
    prove_or_report(in, before, pair->own->node->type->span);
}

static guint own_parameter_count(const Def *item)
{
    return item->generics.len - item->inherited;
}

static void report_generics(Infer *in, const Def *item)
{
    const char *message = "wrong number of generic parameters for its trait";
    if (explicit_generics(item) != item->generics.len)
        abandon(in, UNLIKE_TRAIT);

    /* Where the parameters would be. */
    if (!has_parameters(item->node)) {
        Span after_name = item->node->name.span;
        after_name.lo = after_name.hi;
        if (!after_name.hi)
            abandon(in, message);
        session_error_at_point(in->session, after_name, message);
        return;
    }

    EACH (Node, parameter, item->node->generics->list)
        if (parameter->kind != N_PREDICATE)
            session_error(in->session, parameter_span(parameter), message);
}

static void report_parameter_count(Infer *in, const Node *function)
{
    VfList parameters = function->list;
    if (!parameters.len)
        abandon(in, UNLIKE_TRAIT);

    Span first = type_span(parameters.at[0]);
    Span last = type_span(parameters.at[parameters.len - 1]);
    session_error(in->session, span_join(first, last), "wrong number of parameters for its trait");
}

/* False if a difference was reported. */
static bool compare_forms(Infer *in, const Def *item, const Def *declared)
{
    const Node *own = item->node;
    const Node *other = declared->node;
    if (item->unsupported || declared->unsupported)
        abandon(in, UNLIKE_TRAIT);
    if (own->kind != other->kind) {
        session_error(in->session, own->span, "item of another kind than in its trait");
        return false;
    }

    bool is_less_safe = own->flags & F_UNSAFE && !(other->flags & F_UNSAFE);
    if (takes_self(own) != takes_self(other) || is_less_safe) {
        report_or_abandon(in, header_span(in->session, own), UNLIKE_TRAIT);
        return false;
    }

    if (own_parameter_count(item) != own_parameter_count(declared)) {
        report_generics(in, item);
        return false;
    }
    if (own->kind == N_FN && own->list.len != other->list.len) {
        report_parameter_count(in, own);
        return false;
    }
    return true;
}

static void compare_impl_item(Infer *in, const Def *item, const Def *declared, const Type *trait)
{
    bool has_same_form = compare_forms(in, item, declared);
    if (!has_same_form)
        return;

    VfList args = identity_args(in->session, item);
    ItemPair pair = {
        .own = item,
        .declared = declared,
        .own_args = args,
        .declared_args = rebase_args(in, trait->args, item, args),
    };
    in->program->steps_left += (gint64)STEPS_PER_NODE * (item->node->list.len + 1);

    guint assumed = in->assumed.len;
    assume_own_predicates(in, declared, pair.declared_args);
    compare_bounds(in, &pair);
    if (def_is(item, N_ALIAS))
        check_alias_bounds(in, &pair);
    else
        compare_types(in, &pair);
    in->assumed.len = assumed;
}

static bool is_required(Infer *in, const Node *item, const Type *self)
{
    bool has_default = item->body || (item->kind == N_ALIAS && item->type);
    if (has_default)
        return false;

    /* An item that asks `Self: Sized` need not be given for a type that is not. */
    return !is_unsized(self) || !asks_sized_self(in->program, item);
}

static bool lacks_item(Infer *in, const Def *impl, const Type *trait)
{
    EACH (Node, item, trait->def->node->list) {
        if (!is_required(in, item, type_arg(trait, 0)))
            continue;
        const Def *given =
            crate_member(in->program->crate, impl, item->name.text, namespace_of(item));
        if (!def_is(given, item->kind))
            return true;
    }
    return false;
}

/* One about Self is blamed on the type, one about an associated type on its value in the impl, and
 * any other on the trait's path. */
static Span blamed_for_predicate(Infer *in, const Def *impl, const Type *trait, const Type *written)
{
    const Node *node = impl->node;
    if (!type_is_predicate(written))
        return node->path->span;

    const Type *subject = subject_of(written);
    if (subject->kind == TY_PARAM &&
        is_same_type(in, type_arg(trait, subject->def->index), type_arg(trait, 0)))
        return node->type->span;

    if (subject->kind == TY_PROJECTION &&
        subject->def->parent == node_def(in->session, node->path)) {
        const Def *item = crate_member(in->program->crate, impl, subject->def->name, NS_TYPE);
        if (item && item->node->type)
            return item->node->type->span;
    }
    return node->path->span;
}

/* What the trait asks of its arguments: its supertraits, and its where-clauses. */
static void check_trait_predicates(Infer *in, const Def *impl, const Type *trait)
{
    bool has_failed = false;
    VfList predicates = lower_predicates(in->program, trait->def);
    EACH (Type, written, predicates) {
        /* The `Item = T` of a bound that fails is not blamed again. */
        if (has_failed && written->kind == TY_EQUALS)
            continue;

        Snapshot before = snapshot(in);
        require(in, instantiate(in, written, trait->args));
        has_failed = !prove_or_report(in, before, blamed_for_predicate(in, impl, trait, written));
    }
}

void check_impl(Infer *in, const Def *impl, VfList args)
{
    const Node *node = impl->node;
    if (!node->path)
        return;

    const Type *trait = impl_trait(in, impl, args);
    const Node *constraint = first_constraint(path_segment(node->path, 0));
    if (constraint)
        session_error(in->session, constraint->span, MISPLACED_CONSTRAINT);

    check_trait_predicates(in, impl, trait);

    if (lacks_item(in, impl, trait))
        session_error(in->session, header_span(in->session, node),
                      "impl that lacks an item of its trait");

    EACH (Node, item, node->list) {
        const Def *declared =
            crate_member(in->program->crate, trait->def, item->name.text, namespace_of(item));
        if (declared)
            compare_impl_item(in, node_def(in->session, item), declared, trait);
        else
            session_error(in->session, item->span, "item that its trait doesn't have");
    }
}
