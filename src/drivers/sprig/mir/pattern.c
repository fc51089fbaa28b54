/* Lowers patterns: to reads of the parts that they test, and to moves or borrows of those that
 * they bind. */
#include "mir/builder.h"

typedef enum {
    STAGE_TEST,
    STAGE_GUARD,
    STAGE_BIND
} Stage;

typedef struct {
    Builder *b;
    Stage stage;
    const Scrutinee *scrutinee;
    bool has_bound_names; /* an earlier alternative has made the locals */
} Matching;

static void match_place(Matching *m, const Node *pattern, const MirPlace *place);

static const MirPlace *declare_variable(Builder *b, const Def *variable)
{
    const MirPlace *place = whole_local(b, new_local(b, variable), variable->type);
    set_variable_place(b, variable, place);
    return place;
}

/* Until its arm is chosen, a variable is what the guard's own reference points to. */
static bool is_named_in_guard(Builder *b, const Def *variable)
{
    const MirPlace *place = node_map_get(&b->c->program->variable_places, variable->node);
    return place && place->local->statements.len > 1;
}

/* `span` is that of its value. */
static void start_variable(Matching *m, const Node *binding, Span span)
{
    const Def *variable = node_def(m->b->c->session, binding);
    if (!m->has_bound_names) {
        bool is_named = is_named_in_guard(m->b, variable);
        declare_variable(m->b, variable)->local->is_named_elsewhere = is_named;
    }
    emit(m->b, MIR_BIND, variable_place(m->b, variable), span)->node = binding;
}

static void bind(Matching *m, const Node *binding, const MirPlace *place)
{
    Builder *b = m->b;
    guint32 mode = typed_of(b->c, binding)->mode;
    Span span = binding->span;
    if (binding->pat)
        span = span_join(span, binding->name.span);

    if (m->stage == STAGE_GUARD) {
        const Def *variable = node_def(b->c->session, binding);
        emit(b, MIR_BORROW, place, span);
        set_variable_place(b, variable, behind_reference(b, 0, variable->type));
        return;
    }

    Statement *use;
    if (mode & F_BY_REF)
        use = emit_borrow(b, place, mode, span);
    else
        use = emit_consume(b, place, span);
    use->node = binding;
    use->scrutinee = m->scrutinee;
    start_variable(m, binding, span);
}

static void match_fields(Matching *m, const Node *pattern, const MirPlace *place)
{
    Builder *b = m->b;
    const Def *owner = typed_of(b->c, pattern)->target;
    bool has_rivals = def_is(owner, N_VARIANT) && owner->parent->node->list.len > 1;
    if (m->stage == STAGE_TEST && has_rivals)
        emit(b, MIR_DISCRIMINANT, place, m->scrutinee->span);

    EACH (Node, element, pattern->list) {
        if (element->kind == N_PAT_REST)
            continue;

        const Node *inner = element;
        guint index = typed_of(b->c, element)->position;
        if (element->kind == N_PAT_FIELD) {
            inner = element->pat;
            index = typed_of(b->c, element)->target->index;
        }
        match_place(m, inner,
                    field_place(b, place, owner, index, matched_type(b->c->session, inner)));
    }
}

static void match_elements(Matching *m, const Node *pattern, const MirPlace *place)
{
    Builder *b = m->b;
    PlaceKind kind = PLACE_INDEX;
    guint64 length = pattern->list.len;
    if (place->type->kind == TY_ARRAY && type_arg(place->type, 1)->kind == TY_CONST) {
        kind = PLACE_ELEMENTS;
        length = g_ascii_strtoull(type_arg(place->type, 1)->name, NULL, 10);
    }

    bool fits_any_length = pattern->list.len == 1 && is_slice_rest(pattern->list.at[0]);
    if (m->stage == STAGE_TEST && place->type->kind == TY_SLICE && !fits_any_length)
        emit(b, MIR_DISCRIMINANT, place, pattern->span);

    guint64 position = 0;
    EACH (Node, element, pattern->list) {
        guint64 from = position;
        position += is_slice_rest(element) ? length + 1 - pattern->list.len : 1;
        if (element->kind == N_PAT_REST)
            continue;

        MirPlace *part = project_place(b, place, kind, matched_type(b->c->session, element));
        if (kind == PLACE_ELEMENTS) {
            part->from = from;
            part->to = position;
        }
        match_place(m, element, part);
    }
}

static void match_alternatives(Matching *m, const Node *pattern, const MirPlace *place)
{
    if (m->stage != STAGE_BIND) {
        EACH (Node, alternative, pattern->list)
            match_place(m, alternative, place);
        return;
    }

    Builder *b = m->b;
    Matching each = *m;
    Label *end = new_label(b);
    EACH (Node, alternative, pattern->list) {
        Label *next = new_label(b);
        emit_jump(b, MIR_BRANCH, next);
        match_place(&each, alternative, place);
        emit_jump(b, MIR_GOTO, end);
        place_label(b, next);
        each.has_bound_names = true;
    }

    emit_stop(b);
    place_label(b, end);
}

static void match_place(Matching *m, const Node *pattern, const MirPlace *place)
{
    if (pattern->kind == N_PAT_WILD || pattern->kind == N_PAT_REST)
        return;

    Builder *b = m->b;
    const Typed *result = typed_of(b->c, pattern);
    EACH (Adjustment, reference, result->adjustments)
        place = project_place(b, place, PLACE_DEREF, type_arg(shallow_resolve(reference->type), 0));

    bool is_value = pattern->kind == N_PAT_LITERAL || pattern->kind == N_PAT_RANGE ||
                    def_is(result->target, N_CONST);
    if (is_value) {
        if (m->stage == STAGE_TEST)
            emit(b, MIR_COPY, place, m->scrutinee->span);
        return;
    }

    switch (pattern->kind) {
    case N_PAT_BINDING:
        if (pattern->pat)
            match_place(m, pattern->pat, place);
        if (m->stage != STAGE_TEST)
            bind(m, pattern, place);
        break;
    case N_PAT_REF:
        place = project_place(b, place, PLACE_DEREF, type_arg(shallow_resolve(result->type), 0));
        match_place(m, pattern->pat, place);
        break;
    case N_PAT_OR:
        match_alternatives(m, pattern, place);
        break;
    case N_PAT_SLICE:
        match_elements(m, pattern, place);
        break;
    default:
        match_fields(m, pattern, place);
    }
}

static void match_scrutinee(Builder *b, Stage stage, const Node *pattern,
                            const Scrutinee *scrutinee)
{
    Matching m = {.b = b, .stage = stage, .scrutinee = scrutinee};
    match_place(&m, pattern, scrutinee->place);
}

void test_pattern(Builder *b, const Node *pattern, const Scrutinee *scrutinee)
{
    match_scrutinee(b, STAGE_TEST, pattern, scrutinee);
}

void bind_for_guard(Builder *b, const Node *pattern, const Scrutinee *scrutinee)
{
    match_scrutinee(b, STAGE_GUARD, pattern, scrutinee);
}

void bind_pattern(Builder *b, const Node *pattern, const Scrutinee *scrutinee)
{
    match_scrutinee(b, STAGE_BIND, pattern, scrutinee);
}

bool is_lone_name(const Node *pattern)
{
    return pattern->kind == N_PAT_BINDING && !pattern->pat && !(pattern->flags & F_BY_REF);
}

Local *bind_new_value(Builder *b, const Node *pattern, Span span)
{
    if (is_lone_name(pattern)) {
        start_variable(&(Matching){.b = b}, pattern, span);
        return variable_place(b, node_def(b->c->session, pattern))->local;
    }

    const MirPlace *value =
        whole_local(b, new_local(b, NULL), matched_type(b->c->session, pattern));
    emit(b, MIR_BIND, value, pattern->span);

    Scrutinee *scrutinee = VF_NEW(b->c->session->arena, Scrutinee);
    *scrutinee = (Scrutinee){.place = value, .span = span};
    bind_pattern(b, pattern, scrutinee);
    return value->local;
}

void declare_pattern(Builder *b, const Node *pattern)
{
    if (pattern->kind == N_PAT_BINDING) {
        const MirPlace *place = declare_variable(b, node_def(b->c->session, pattern));
        place->local->is_deferred = true;
        emit(b, MIR_DECLARE, place, pattern->span)->node = pattern;
    }

    if (pattern->pat)
        declare_pattern(b, pattern->pat);
    EACH (Node, element, pattern->list) {
        declare_pattern(b, element);
        /* All alternatives bind the same names. */
        if (pattern->kind == N_PAT_OR)
            break;
    }
}
