#include "borrowck/dataflow.h"

enum {
    STEPS_PER_STATEMENT = 1000,
    STEPS_PER_BODY = 1000000
};

Flow flow_new(Checker *c, const Body *body)
{
    guint count = body->statements.len;
    return (Flow){
        .c = c,
        .body = body,
        .facts = VF_NEW_ARRAY(c->session->arena, Facts, count),
        .steps_left = STEPS_PER_BODY + (gint64)count * STEPS_PER_STATEMENT,
    };
}

/* Few calls are ever asked about, so each is judged when it is. */
static bool diverges(Flow *flow, const Statement *call)
{
    Facts *facts = facts_of(flow, call);
    if (!facts->is_call_judged) {
        Type *result = typed_of(flow->c, call->node)->type;
        facts->diverges = inhabitedness(flow->c, result) == UNINHABITED;
        facts->is_call_judged = true;
    }
    return facts->diverges;
}

typedef struct {
    guint count;
    guint at[2]; /* in rustc's order */
} Successors;

static Successors successors_of(Flow *flow, const Statement *statement)
{
    guint next = statement->index + 1;
    switch (statement->kind) {
    case MIR_STOP:
        return (Successors){0};
    case MIR_GOTO:
        return (Successors){.count = 1, .at = {statement->target->index}};
    case MIR_BRANCH:
        if (statement->is_target_first)
            return (Successors){.count = 2, .at = {statement->target->index, next}};
        return (Successors){.count = 2, .at = {next, statement->target->index}};
    default:
        if (statement->kind == MIR_CALL && diverges(flow, statement))
            return (Successors){0};
        return (Successors){.count = 1, .at = {next}};
    }
}

/* Past it, nothing leads back to a mention of the local but a new declaration. */
static guint end_of_range(const Local *local)
{
    if (local->loop_end)
        return MAX(local->last, local->loop_end->index);
    return local->last;
}

static void push_successors(Flow *flow, const Local *local, const Statement *statement)
{
    Successors next = successors_of(flow, statement);
    for (guint i = 0; i < next.count; i++) {
        guint index = next.at[i];
        bool is_in_range = index >= local->first && index <= end_of_range(local);
        if (!is_in_range || flow->facts[index].search == flow->searches)
            continue;

        flow->facts[index].search = flow->searches;
        push(flow->c, &flow->stack, statement_at(flow->body, index));
    }
}

void follow(Flow *flow, const Local *local, VfList starts, FlowVisitor *visit, void *data)
{
    flow->searches++;
    EACH (Statement, start, starts)
        push_successors(flow, local, start);

    while (flow->stack.len) {
        flow->steps_left--;
        if (flow->steps_left < 0)
            abandon(flow->c->in, "limit of steps for checking moves");

        flow->stack.len--;
        const Statement *statement = flow->stack.at[flow->stack.len];
        bool is_mention = statement->place && statement->place->local == local;
        if (!is_mention || visit(flow, statement, data) == FLOW_ON)
            push_successors(flow, local, statement);
    }
}

void follow_from(Flow *flow, const Statement *start, FlowVisitor *visit, void *data)
{
    void *only = (void *)start;
    follow(flow, start->place->local, (VfList){.at = &only, .len = 1}, visit, data);
}

/* The last successor that no search has come through, or NULL. */
static const Statement *take_unseen_successor(Flow *flow, const Statement *statement, bool *seen)
{
    Successors next = successors_of(flow, statement);
    for (guint i = next.count; i > 0; i--) {
        guint index = next.at[i - 1];
        if (!seen[index]) {
            seen[index] = true;
            return statement_at(flow->body, index);
        }
    }
    return NULL;
}

static void number_statements(Flow *flow)
{
    guint order = flow->body->statements.len;
    bool *seen = VF_NEW_ARRAY(flow->c->session->arena, bool, order);
    VfList path = {0};

    seen[0] = true;
    push(flow->c, &path, statement_at(flow->body, 0));
    while (path.len) {
        const Statement *last = path.at[path.len - 1];
        const Statement *next = take_unseen_successor(flow, last, seen);
        if (next) {
            push(flow->c, &path, next);
        } else {
            facts_of(flow, last)->order = order--;
            path.len--;
        }
    }
    flow->has_order = true;
}

guint order_of(Flow *flow, const Statement *statement)
{
    if (!flow->has_order)
        number_statements(flow);
    return facts_of(flow, statement)->order;
}
