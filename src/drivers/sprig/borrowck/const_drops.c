/* A `const fn` may run no destructor (E0493). This finds the parameters that are sure to need one:
 * for any other value, it depends on how the value was made. */
#include "borrowck/dataflow.h"

static bool is_ever_moved_whole(const Local *local)
{
    EACH (Statement, statement, local->statements)
        if (statement->kind == MIR_MOVE && !statement->place->base)
            return true;
    return false;
}

static bool is_in_const_fn(const Flow *flow)
{
    const Node *item = flow->c->item->node;
    return !flow->body->closure && item->kind == N_FN && item->flags & F_CONST;
}

void check_const_drops(Flow *flow)
{
    if (!is_in_const_fn(flow))
        return;

    const Statement *end = statement_at(flow->body, flow->body->statements.len - 1);
    EACH (Local, local, flow->body->locals) {
        if (!local->is_parameter || is_ever_moved_whole(local))
            continue;

        const Statement *binding = local->statements.at[0];
        if (needs_drop(flow->c, binding->place->type) && is_reachable(flow, end))
            report(flow->c, binding->span, "destructor in a `const fn`");
    }
}
