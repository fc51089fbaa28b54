/* Uses of a place that was moved (E0382) or never initialised (E0381). */
#include "borrowck/dataflow.h"

/* What a statement needs to have a value. */
typedef struct {
    const MirPlace *place; /* NULL: nothing */
    bool with_parts;
} Need;

/* To assign to a part, the whole must exist; and be complete, if it has a destructor. */
static Need need_of_assignment(Flow *flow, const MirPlace *place)
{
    Need need = {0};
    for (; place->base; place = place->base) {
        if (place->kind == PLACE_FIELD && has_destructor(flow->c, place->base->type))
            return (Need){.place = place->base, .with_parts = true};

        bool is_union_field = place->kind == PLACE_FIELD && def_is(place->base->type->def, N_UNION);
        if (!need.place && place->kind != PLACE_INDEX && !is_union_field)
            need.place = place->base;
        if (place->kind == PLACE_DEREF)
            break;
    }
    return need;
}

static Need need_of(Flow *flow, const Statement *statement)
{
    switch (statement->kind) {
    case MIR_ASSIGN:
        return need_of_assignment(flow, statement->place);
    case MIR_MENTION:
        return (Need){0};
    case MIR_DISCRIMINANT:
        return (Need){.place = statement->place};
    default:
        return (Need){.place = statement->place, .with_parts = true};
    }
}

/* Follows one move or declaration. */
typedef struct {
    const Statement *origin;
    const MirPlace *path;
    VfList assigned_parts; /* that were given a value, in error, while the whole had none */
} Search;

static bool is_lacking(const Search *search, Need need)
{
    if (!need.place)
        return false;
    EACH (MirPlace, part, search->assigned_parts)
        if (is_prefix_of(part, need.place))
            return false;
    if (is_prefix_of(search->path, need.place))
        return true;
    return need.with_parts && is_prefix_of(need.place, search->path);
}

static FlowStep visit_after_move(Flow *flow, const Statement *statement, void *data)
{
    Search *search = data;
    if (statement->kind == MIR_DECLARE || statement->kind == MIR_BIND)
        return FLOW_STOP;

    Need need = need_of(flow, statement);
    const MirPlace *path = move_path(statement->place);

    /* A union's field can give it a value again, but not its first one. */
    bool is_never_set = search->origin->kind == MIR_DECLARE;
    if (is_never_set && statement->kind == MIR_ASSIGN && path != statement->place && !need.place)
        need.place = path;
    if (is_lacking(search, need))
        push(flow->c, &facts_of(flow, statement)->moves, search->origin);

    bool covers = is_prefix_of(path, search->path);
    if (statement->kind == MIR_ASSIGN) {
        if (covers)
            return FLOW_STOP;
        if (path->kind == PLACE_FIELD && is_prefix_of(search->path, path)) {
            flow->steps_left -= search->assigned_parts.len;
            push(flow->c, &search->assigned_parts, path);
        }
    }

    /* Later uses are blamed on the later move. */
    if (statement->kind == MIR_MOVE && covers && !move_obstacle(flow, statement))
        return FLOW_STOP;
    return FLOW_ON;
}

static void follow_move(Flow *flow, const Statement *origin)
{
    const Local *local = origin->place->local;
    bool is_last_mention = origin->index == local->last && !local->loop_end;
    if (is_last_mention || (origin->kind == MIR_MOVE && move_obstacle(flow, origin)))
        return;

    Search search = {.origin = origin, .path = move_path(origin->place)};
    follow_from(flow, origin, visit_after_move, &search);
}

/* The move whose place the error is about. A move of all of the used place comes before one of a
 * part, and a later one before an earlier one. */
static const Statement *leading_move(VfList moves, const MirPlace *used)
{
    const Statement *best = NULL;
    bool is_best_whole = false;
    EACH (Statement, move, moves) {
        bool is_whole = is_prefix_of(move_path(move->place), used);
        if (is_whole || !is_best_whole) {
            best = move;
            is_best_whole = is_whole;
        }
    }
    return best;
}

/* The moves that rustc names in the error: those of an earlier round of a loop only if there is no
 * other cause. It is empty if the place was never initialised. */
static VfList blamed_moves(Flow *flow, const Statement *use, const MirPlace *used)
{
    VfList earlier = {0};
    VfList later = {0};
    bool is_uninitialised = false;
    EACH (Statement, origin, facts_of(flow, use)->moves) {
        if (!is_reachable(flow, origin))
            continue;
        if (origin->kind == MIR_DECLARE)
            is_uninitialised = true;
        else
            push(flow->c, origin->index < use->index ? &earlier : &later, origin);
    }

    VfList moves = earlier.len || is_uninitialised ? earlier : later;
    const Statement *leader = leading_move(moves, used);
    VfList blamed = {0};
    EACH (Statement, move, moves)
        if (is_prefix_of(move->place, leader->place) && move->place->depth == leader->place->depth)
            push(flow->c, &blamed, move);
    return blamed;
}

/* rustc reports one use for each set of moves, and one for a local that was never initialised. */
typedef struct {
    const Statement *use;
    const MirPlace *used;
    VfList moves;
} MoveError;

static MoveError *find_error(Flow *flow, VfList errors, VfList moves)
{
    flow->steps_left -= errors.len;
    if (flow->steps_left < 0)
        abandon(flow->c->in, "limit of steps for checking moves");

    EACH (MoveError, error, errors) {
        if (error->moves.len != moves.len)
            continue;
        if (!moves.len || memcmp(error->moves.at, moves.at, moves.len * sizeof(void *)) == 0)
            return error;
    }
    return NULL;
}

static void add_error(Flow *flow, VfList *errors, const Statement *use)
{
    const MirPlace *used = need_of(flow, use).place;
    if (!used)
        used = move_path(use->place);
    VfList moves = blamed_moves(flow, use, used);

    /* A later use takes an error over, unless it is of the same place or of more. */
    MoveError *error = find_error(flow, *errors, moves);
    if (error && (!moves.len || is_prefix_of(used, error->used)))
        return;

    if (!error) {
        error = VF_NEW(flow->c->session->arena, MoveError);
        push(flow->c, errors, error);
    }
    *error = (MoveError){.use = use, .used = used, .moves = moves};
}

static bool has_reachable_cause(Flow *flow, const Statement *use)
{
    EACH (Statement, origin, facts_of(flow, use)->moves)
        if (is_reachable(flow, origin))
            return true;
    return false;
}

static int compare_order(const void *left, const void *right, void *flow)
{
    guint a = order_of(flow, *(const Statement *const *)left);
    guint b = order_of(flow, *(const Statement *const *)right);
    return (int)a - (int)b;
}

static void report_uses(Flow *flow, const Local *local)
{
    VfList uses = {0};
    EACH (Statement, statement, local->statements)
        if (has_reachable_cause(flow, statement))
            push(flow->c, &uses, statement);
    if (uses.len == 0)
        return;
    qsort_r(uses.at, uses.len, sizeof *uses.at, compare_order, flow);

    VfList errors = {0};
    EACH (Statement, use, uses)
        add_error(flow, &errors, use);

    EACH (MoveError, error, errors) {
        const char *problem = error->moves.len ? "use after a move" : "use before initialisation";
        report_place(flow, blamed_span(flow, error->use), error->used, problem);
    }
}

void check_moves(Flow *flow)
{
    EACH (Local, local, flow->body->locals) {
        EACH (Statement, statement, local->statements)
            if (statement->kind == MIR_MOVE || statement->kind == MIR_DECLARE)
                follow_move(flow, statement);
        report_uses(flow, local);
    }
}
