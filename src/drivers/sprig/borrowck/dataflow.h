/* What the checks on one graph share. A fact is followed from the statement that makes it, and only
 * as far as its local is mentioned, so that time grows with the locals' ranges. */
#pragma once

#include "mir/mir.h"

/* What is known of one statement. */
typedef struct {
    guint search;        /* the latest that came through it */
    guint order;         /* in reverse postorder, from 1; 0 if it is never reached */
    bool is_call_judged; /* `diverges` is known */
    bool diverges;
    bool follows_assignment; /* its local, a deferred one, may have had a value before */
    VfList moves;            /* the moves and declarations that leave its place without a value */
} Facts;

typedef struct {
    Checker *c;
    const Body *body;
    Facts *facts; /* by a statement's index */
    VfList stack;
    guint searches;
    bool has_order;
    gint64 steps_left;
} Flow;

Flow flow_new(Checker *c, const Body *body);

static inline Facts *facts_of(const Flow *flow, const Statement *statement)
{
    return &flow->facts[statement->index];
}

typedef enum {
    FLOW_ON,
    FLOW_STOP
} FlowStep;

/* Visits, once each, the statements that mention `local` and may run after one of `starts`. */
typedef FlowStep FlowVisitor(Flow *flow, const Statement *statement, void *data);
void follow(Flow *flow, const Local *local, VfList starts, FlowVisitor *visit, void *data);
void follow_from(Flow *flow, const Statement *start, FlowVisitor *visit, void *data);

/* rustc checks only the statements that can run, in reverse postorder. 0 for any other. */
guint order_of(Flow *flow, const Statement *statement);

static inline bool is_reachable(Flow *flow, const Statement *statement)
{
    return order_of(flow, statement) > 0;
}

/* borrowck.c: where rustc blames an error in the statement. */
Span blamed_span(Flow *flow, const Statement *statement);
/* Reports the problem, and names the place. */
void report_place(Flow *flow, Span span, const MirPlace *place, const char *problem);

/* illegal_moves.c: the innermost part that keeps a move out of its place, or NULL. */
const MirPlace *move_obstacle(Flow *flow, const Statement *move);
void check_illegal_moves(Flow *flow);

/* moves.c: uses of what was moved or never initialised. */
void check_moves(Flow *flow);

/* mutability.c: assignments to what is immutable, and mutable borrows of it; `unused_mut`. */
void check_mutability(Flow *flow);

/* liveness.c */
void check_liveness(Flow *flow);

/* packed.c */
void check_packed_references(Flow *flow);

/* const_drops.c */
void check_const_drops(Flow *flow);
