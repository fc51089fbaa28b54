/* Moves out of what is borrowed (E0507), of an array or a slice (E0508), and of a type that
 * implements Drop (E0509). */
#include "borrowck/dataflow.h"

static bool blocks_moves(Flow *flow, const MirPlace *place)
{
    switch (place->kind) {
    case PLACE_DEREF:
        return is_pointer_target(place);
    case PLACE_FIELD:
        return has_destructor(flow->c, place->base->type);
    case PLACE_INDEX:
        return true;
    default:
        return false;
    }
}

const MirPlace *move_obstacle(Flow *flow, const Statement *move)
{
    const Place *capture = move->capture;
    guint root_depth = capture ? capture->projections.len : 0;

    const MirPlace *obstacle = NULL;
    const MirPlace *place = move->place;
    for (; place->depth > root_depth; place = place->base)
        if (blocks_moves(flow, place))
            obstacle = place;

    /* A closure that may be called again only borrows what it has captured. */
    if (capture && (capture->mode != USE_VALUE || flow->body->kind != KIND_FN_ONCE))
        return place;
    return obstacle;
}

/* NULL if only a borrow or a capture is in the way. */
static const char *interior_problem(const Statement *move, const MirPlace *obstacle)
{
    if (move->capture && obstacle->depth == move->capture->projections.len)
        return NULL;
    if (obstacle->kind == PLACE_INDEX)
        return "move out of an array or a slice";
    if (obstacle->kind == PLACE_FIELD)
        return "move out of a value that has a destructor";
    return NULL;
}

static bool is_receiver_of_option_method(Flow *flow, const Statement *move)
{
    if (!move->node || move->node->kind != N_METHOD_CALL)
        return false;

    const Def *impl = typed_of(flow->c, move->node)->target->parent;
    const Def *adt = move->place->type->def;
    if (!def_is(impl, N_IMPL) || !adt || !def_is_external(adt))
        return false;
    return vf_is_one_of(adt->name, "Option Result");
}

/* The bindings of a pattern are blamed on what is matched, once for each part that can't be taken
 * apart: errors that read the same count as one. */
static void report_binding(Flow *flow, const Statement *move, const MirPlace *obstacle)
{
    const char *problem = interior_problem(move, obstacle);
    if (problem)
        report_place(flow, move->scrutinee->span, obstacle->base, problem);
    else
        report_place(flow, move->scrutinee->span, obstacle, "move out of what is borrowed");
}

/* The model has an error for each label that rustc puts on the primary span. */
static void report_move(Flow *flow, const Statement *move, const MirPlace *obstacle)
{
    const char *problem = interior_problem(move, obstacle);
    if (problem) {
        report_place(flow, move->span, move->place, problem);
        report_place(flow, move->span, move->place, "value that is not Copy");
    } else {
        report_place(flow, move->span, move->place, "move out of what is borrowed");
    }

    if (is_receiver_of_option_method(flow, move))
        report_place(flow, move->span, move->place, "receiver that lacks `as_ref` or `as_mut`");
}

void check_illegal_moves(Flow *flow)
{
    EACH (Statement, statement, flow->body->statements) {
        if (statement->kind != MIR_MOVE)
            continue;

        const MirPlace *obstacle = move_obstacle(flow, statement);
        if (!obstacle || !is_reachable(flow, statement))
            continue;

        if (statement->scrutinee)
            report_binding(flow, statement, obstacle);
        else
            report_move(flow, statement, obstacle);
    }
}
