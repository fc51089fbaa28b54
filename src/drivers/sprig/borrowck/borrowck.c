#include "borrowck/borrowck.h"
#include "borrowck/dataflow.h"

Span blamed_span(Flow *flow, const Statement *statement)
{
    /* An assignment first drops the old value, at the span of its left side. */
    bool is_assignment = statement->kind == MIR_ASSIGN && statement->node->kind == N_ASSIGN;
    if (is_assignment && needs_drop(flow->c, statement->place->type))
        return statement->node->lhs->span;
    return statement->span;
}

void report_place(Flow *flow, Span span, const MirPlace *place, const char *problem)
{
    VfArena *arena = flow->c->session->arena;
    report(flow->c, span,
           vf_arena_printf(arena, "%s: `%s`", problem, describe_place(arena, place)));
}

void borrow_check(Checker *c, VfList bodies)
{
    EACH (Body, body, bodies) {
        Flow flow = flow_new(c, body);
        check_packed_references(&flow);
        check_const_drops(&flow);
        check_illegal_moves(&flow);
        check_moves(&flow);
        check_mutability(&flow);
        check_liveness(&flow);
    }
}
