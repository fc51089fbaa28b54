/* A second assignment to an immutable variable (E0384), any other assignment to what is immutable
 * (E0594), and a mutable borrow of it (E0596); and the lint `unused_mut`. */
#include "borrowck/dataflow.h"
#include "lint_levels/levels.h"

typedef enum {
    MUTABLE_LOCAL,   /* because its variable is `mut` */
    MUTABLE_POINTEE, /* because a pointer on the way to it is */
    IMMUTABLE_LOCAL, /* because its variable is not `mut` */
    IMMUTABLE        /* whatever its variable is */
} Mutability;

static Mutability mutability_of_variable(const Local *local, bool is_behind_reference)
{
    if (is_behind_reference)
        return MUTABLE_POINTEE;
    if (local->is_mutable)
        return MUTABLE_LOCAL;
    return IMMUTABLE_LOCAL;
}

/* Of the place that a closure captures. Whether it could be captured so is judged outside. */
static Mutability mutability_of_capture(Flow *flow, const MirPlace *place, bool is_behind_reference)
{
    if (flow->body->kind == KIND_FN)
        return IMMUTABLE;

    for (; place->base; place = place->base)
        if (is_pointer_target(place))
            is_behind_reference = true;

    Mutability mutability = mutability_of_variable(place->local, is_behind_reference);
    return mutability == IMMUTABLE_LOCAL ? IMMUTABLE : mutability;
}

static Mutability mutability_of(Flow *flow, const Statement *statement)
{
    const Place *capture = statement->capture;
    guint root_depth = capture ? capture->projections.len : 0;

    /* A closure's own body answers for the variable's `mut`. */
    bool is_behind_reference = statement->kind == MIR_CAPTURE_MUT;
    const MirPlace *place = statement->place;
    for (; place->depth > root_depth; place = place->base) {
        if (!is_pointer_target(place))
            continue;
        if (!is_mutable_pointer(place->base->type))
            return IMMUTABLE;
        if (place->base->type->kind == TY_POINTER)
            return MUTABLE_POINTEE;
        is_behind_reference = true;
    }

    if (capture)
        return mutability_of_capture(flow, place, is_behind_reference);
    return mutability_of_variable(place->local, is_behind_reference);
}

static bool initialises_local(const Statement *statement)
{
    return statement->kind == MIR_ASSIGN && !move_path(statement->place)->base;
}

static FlowStep visit_after_assignment(Flow *flow, const Statement *statement,
                                       G_GNUC_UNUSED void *data)
{
    if (statement->kind == MIR_DECLARE)
        return FLOW_STOP;

    facts_of(flow, statement)->follows_assignment = true;
    return FLOW_ON;
}

static void follow_assignments(Flow *flow, const Local *local)
{
    VfList assignments = {0};
    EACH (Statement, statement, local->statements)
        if (initialises_local(statement) && is_reachable(flow, statement))
            push(flow->c, &assignments, statement);
    follow(flow, local, assignments, visit_after_assignment, NULL);
}

/* Until a variable has had a value, it is being initialised, or else its use is the error. */
static bool changes_value(Flow *flow, const Statement *statement)
{
    StatementKind kind = statement->kind;
    if (kind != MIR_ASSIGN && kind != MIR_BORROW_MUT && kind != MIR_CAPTURE_MUT)
        return false;
    return !statement->place->local->is_deferred || facts_of(flow, statement)->follows_assignment;
}

/* Whether adding `mut` to the binding would do. */
static bool can_be_made_mutable(Flow *flow, const Local *local)
{
    const Node *binding = local->variable->node;
    if (typed_of(flow->c, binding)->mode & F_BY_REF)
        return false;

    bool is_self = same_text(local->variable->name, "self");
    return !is_self || shallow_resolve(local->variable->type)->kind != TY_REF;
}

/* Several mutable borrows of one variable are one error, at its binding. */
static void report_borrows(Flow *flow, const Local *local, VfList borrows)
{
    const char *problem = "mutable borrow of an immutable variable";
    const Statement *first = borrows.at[0];
    if (borrows.len > 1 && can_be_made_mutable(flow, local)) {
        report_place(flow, local->variable->node->span, first->place, problem);
        return;
    }

    EACH (Statement, borrow, borrows)
        report_place(flow, borrow->span, borrow->place, problem);
}

static void check_local(Flow *flow, Local *local)
{
    if (local->is_deferred)
        follow_assignments(flow, local);

    VfList borrows = {0};
    EACH (Statement, statement, local->statements) {
        if (!changes_value(flow, statement))
            continue;

        Mutability mutability = mutability_of(flow, statement);
        bool is_allowed = mutability == MUTABLE_LOCAL || mutability == MUTABLE_POINTEE;
        if (is_allowed || !is_reachable(flow, statement))
            continue;

        const MirPlace *place = statement->place;
        if (statement->kind == MIR_ASSIGN)
            report_place(flow, blamed_span(flow, statement), place,
                         "assignment to what is immutable");
        else if (mutability == IMMUTABLE_LOCAL)
            push(flow->c, &borrows, statement);
        else
            report_place(flow, statement->span, place, "mutable borrow of what is immutable");
    }

    if (borrows.len)
        report_borrows(flow, local, borrows);
}

static bool needs_mut(Flow *flow, const Local *local)
{
    EACH (Statement, statement, local->statements)
        if (changes_value(flow, statement) && mutability_of(flow, statement) == MUTABLE_LOCAL)
            return true;
    return local->is_changed_elsewhere;
}

/* rustc takes a change of `{ x }` for one of `x`. */
static void credit_moved_variables(Flow *flow, const Local *temporary)
{
    if (temporary->variable || !needs_mut(flow, temporary))
        return;

    for (guint i = temporary->initializer; i < temporary->first; i++) {
        const Statement *statement = statement_at(flow->body, i);
        if (statement->kind == MIR_MOVE)
            statement->place->local->is_changed_elsewhere = true;
    }
}

static void check_unused_mut(Flow *flow, const Local *local)
{
    if (!local->variable || !local->is_mutable || local->variable->name[0] == '_')
        return;

    bool is_needed = needs_mut(flow, local);
    if (local->outer) {
        local->outer->is_changed_elsewhere |= is_needed;
        return;
    }
    if (is_needed || !is_reachable(flow, local->statements.at[0]))
        return;

    const Node *binding = local->variable->node;
    if (flow->c->has_errors)
        lint_doubt(flow->c->session, binding, "unused_mut");
    else
        lint_report(flow->c->session, binding, "unused_mut",
                    span_join(binding->span, binding->name.span));
}

void check_mutability(Flow *flow)
{
    EACH (Local, local, flow->body->locals)
        check_local(flow, local);

    if (lint_is_denied_anywhere(flow->c->session, "unused_mut")) {
        EACH (Local, local, flow->body->locals)
            credit_moved_variables(flow, local);
        EACH (Local, local, flow->body->locals)
            check_unused_mut(flow, local);
    }
}
