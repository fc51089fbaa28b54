/* The lints `unused_variables` and `unused_assignments`: values that nothing reads. */
#include "borrowck/dataflow.h"
#include "lint_levels/levels.h"

#define UNUSED_VARIABLES "unused_variables"
#define UNUSED_ASSIGNMENTS "unused_assignments"

/* A write to a part counts, unless it goes through a pointer, which it has to read. */
static bool is_write(const Statement *statement)
{
    if (statement->kind == MIR_BIND || statement->kind == MIR_DECLARE)
        return true;
    if (statement->kind != MIR_ASSIGN)
        return false;

    for (const MirPlace *place = statement->place; place; place = place->base)
        if (place->kind == PLACE_DEREF)
            return false;
    return true;
}

/* The read in `x += 1`, which serves only `x` itself. */
static bool is_self_update(const Flow *flow, const Statement *statement)
{
    if (statement->kind != MIR_COPY || !statement->node)
        return false;
    return statement->node->kind == N_COMPOUND_ASSIGN &&
           is_write(statement_at(flow->body, statement->index + 1));
}

static bool is_capture(const Statement *statement)
{
    const Node *node = statement->node;
    return node && (node->kind == N_CLOSURE || node->kind == N_BLOCK);
}

/* The destructor of a guard reads what is written to its fields. */
static bool is_write_into_guard(const Flow *flow, const Statement *statement)
{
    const MirPlace *place = statement->place;
    if (statement->kind != MIR_ASSIGN || !place->base)
        return false;

    while (place->base)
        place = place->base;
    return has_destructor(flow->c, place->type);
}

static bool is_read(const Flow *flow, const Statement *statement)
{
    if (is_write_into_guard(flow, statement))
        return true;
    return !is_write(statement) && !is_self_update(flow, statement);
}

/* The closures that capture it have been checked already. */
static bool is_ever_read(Flow *flow, const Local *local)
{
    EACH (Statement, statement, local->statements) {
        if (!is_read(flow, statement) || !is_reachable(flow, statement))
            continue;
        if (!is_capture(statement) || local->is_read_in_closure)
            return true;
    }
    return local->is_named_elsewhere;
}

static bool is_only_bound(const Local *local)
{
    EACH (Statement, statement, local->statements)
        if (statement->kind != MIR_BIND && statement->kind != MIR_DECLARE)
            return false;
    return true;
}

static bool is_captured(const Local *local)
{
    EACH (Statement, statement, local->statements)
        if (is_capture(statement))
            return true;
    return false;
}

/* Whether the destructor may be what the variable is for, which rustc takes for a use. */
static bool may_be_drop_guard(Flow *flow, const Local *local)
{
    return needs_drop(flow->c, local->variable->type);
}

static Span binding_span(const Node *binding)
{
    return span_join(binding->span, binding->name.span);
}

static void report_unused_variable(Flow *flow, const Local *local)
{
    Session *session = flow->c->session;
    bool is_sure = is_only_bound(local) || (!is_captured(local) && !may_be_drop_guard(flow, local));

    if (!is_reachable(flow, statement_at(flow->body, local->initializer)))
        return;

    EACH (Statement, statement, local->statements) {
        if (statement->kind != MIR_BIND && statement->kind != MIR_DECLARE)
            continue;

        if (is_sure)
            lint_report(session, statement->node, UNUSED_VARIABLES, binding_span(statement->node));
        else
            lint_doubt(session, statement->node, UNUSED_VARIABLES);
    }
}

static FlowStep look_for_read(Flow *flow, const Statement *statement, void *data)
{
    bool *is_live = data;
    if (is_read(flow, statement))
        *is_live = true;

    bool overwrites = is_write(statement) && !statement->place->base;
    bool is_update = statement->node && statement->node->kind == N_COMPOUND_ASSIGN;
    if (*is_live || (overwrites && !is_update))
        return FLOW_STOP;
    return FLOW_ON;
}

static bool is_live_after(Flow *flow, const Statement *write)
{
    bool is_live = false;
    follow_from(flow, write, look_for_read, &is_live);
    return is_live;
}

/* rustc has further rules for closures, for destructors and for borrowed variables. */
static bool is_plain_variable(Flow *flow, const Local *local)
{
    if (local->outer || local->is_named_elsewhere || is_captured(local))
        return false;

    EACH (Statement, statement, local->statements)
        if (statement->kind == MIR_BORROW_MUT)
            return false;
    return !may_be_drop_guard(flow, local);
}

static void report_dead_write(Flow *flow, const Statement *write, bool is_sure)
{
    Session *session = flow->c->session;
    if (is_sure)
        lint_report(session, write->place->local->variable->node, UNUSED_ASSIGNMENTS, write->span);
    else
        lint_doubt(session, write->place->local->variable->node, UNUSED_ASSIGNMENTS);
}

static void report_dead_writes(Flow *flow, const Local *local, bool is_used)
{
    if (is_only_bound(local))
        return;

    bool is_plain = is_plain_variable(flow, local);
    EACH (Statement, statement, local->statements) {
        if (!is_write(statement) || statement->kind == MIR_DECLARE)
            continue;

        /* The first value of an unused variable is for the other lint. */
        if (statement->kind == MIR_BIND && (!is_used || local->is_named_elsewhere))
            continue;

        /* What a closure borrows may be read after it, and what it holds by its next call. */
        const Place *capture = statement->capture;
        bool is_read_again = is_used && flow->body->kind != KIND_FN_ONCE;
        if (capture && (capture->mode != USE_VALUE || is_read_again))
            continue;

        if (is_reachable(flow, statement) && !is_live_after(flow, statement))
            report_dead_write(flow, statement, is_plain);
    }
}

static bool is_exempt(const Def *variable)
{
    return variable->name[0] == '_' || same_text(variable->name, "self");
}

void check_liveness(Flow *flow)
{
    const Session *session = flow->c->session;
    bool wants_writes = lint_is_denied_anywhere(session, UNUSED_ASSIGNMENTS);
    if (!wants_writes && !lint_is_denied_anywhere(session, UNUSED_VARIABLES))
        return;

    EACH (Local, local, flow->body->locals) {
        if (!local->variable || is_exempt(local->variable))
            continue;

        bool is_used = is_ever_read(flow, local);
        if (local->outer && is_used)
            local->outer->is_read_in_closure = true;
        if (!local->outer && !is_used)
            report_unused_variable(flow, local);
        if (wants_writes)
            report_dead_writes(flow, local, is_used);
    }
}
