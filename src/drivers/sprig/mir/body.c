/* Builds the graph of an item's body, and one for each closure in it. */
#include "mir/builder.h"

static Builder start_body(Checker *c, VfList *bodies, const Node *closure)
{
    Body *body = VF_NEW(c->session->arena, Body);
    body->closure = closure;
    body->kind = KIND_FN_ONCE;

    /* The body of an async closure is that of its future, which runs once. */
    if (closure && !(closure->flags & F_ASYNC))
        body->kind = closure_kind(shallow_resolve(typed_of(c, closure)->type));
    return (Builder){.c = c, .body = body, .bodies = bodies};
}

static void finish_body(Builder *b)
{
    emit_stop(b);
    push(b->c, b->bodies, b->body);
}

static void bind_parameters(Builder *b, VfList parameters)
{
    EACH (Node, parameter, parameters) {
        const Node *pattern = parameter->pat;
        bind_new_value(b, pattern, pattern->span)->is_parameter = true;
    }
}

static const MirPlace *captured_place(Builder *b, const Place *capture)
{
    const MirPlace *place = variable_place(b, capture->variable);
    EACH (Projection, step, capture->projections) {
        if (step->kind == PROJECT_DEREF) {
            place = project_place(b, place, PLACE_DEREF, step->type);
            continue;
        }

        /* Only an enum with one variant is captured in parts. */
        const Def *owner = place->type->def;
        if (def_is(owner, N_ENUM))
            owner = node_def(b->c->session, owner->node->list.at[0]);
        place = field_place(b, place, owner, step->index, step->type);
    }
    return place;
}

/* What comes before the body. */
static Span head_span(const Session *session, const Node *closure)
{
    if (closure->kind == N_CLOSURE)
        return closure->name.span;

    Span head = closure->span;
    const char *text = session_text(session, head.lo);
    size_t length = strcspn(text, "{");
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        length--;

    head.hi = head.lo + length;
    return head;
}

static void emit_capture(Builder *b, const Node *closure, const Place *capture)
{
    const MirPlace *place = captured_place(b, capture);
    Span span = head_span(b->c->session, closure);

    Statement *statement;
    if (capture->mode == USE_VALUE)
        statement = emit_consume(b, place, span);
    else if (capture->mode == USE_REF_MUT)
        statement = emit(b, MIR_CAPTURE_MUT, place, span);
    else
        statement = emit(b, MIR_BORROW, place, span);
    statement->node = closure;
}

/* Gives the closure its own view of each variable that it captures. `hidden` are their places
 * outside, one for each capture. */
static void declare_captures(Builder *inner, VfList captures, VfList hidden)
{
    Local *view = NULL;
    for (guint i = 0; i < captures.len; i++) {
        const Place *capture = captures.at[i];
        const Def *variable = capture->variable;

        /* The captures of one variable are next to each other. */
        if (!view || view->variable != variable) {
            const MirPlace *outside = hidden.at[i];
            view = new_local(inner, variable);
            view->outer = outside->local;
            set_variable_place(inner, variable, whole_local(inner, view, variable->type));
        }
        push(inner->c, &view->captures, capture);
    }
}

void lower_closure(Builder *b, const Node *closure)
{
    VfList captures = typed_of(b->c, closure)->captures;
    VfList hidden = {0};
    EACH (Place, capture, captures) {
        emit_capture(b, closure, capture);
        push(b->c, &hidden, variable_place(b, capture->variable));
    }

    Builder inner = start_body(b->c, b->bodies, closure);
    declare_captures(&inner, captures, hidden);
    if (closure->kind == N_CLOSURE) {
        bind_parameters(&inner, closure->list);
        lower_value(&inner, closure->body);
    } else {
        lower_block(&inner, closure);
    }
    finish_body(&inner);

    for (guint i = 0; i < captures.len; i++) {
        const Place *capture = captures.at[i];
        set_variable_place(b, capture->variable, hidden.at[i]);
    }
}

VfList build_mir(Checker *c, Node *body)
{
    VfList bodies = {0};
    Builder b = start_body(c, &bodies, NULL);
    if (!c->constant && c->item->node->kind == N_FN)
        bind_parameters(&b, c->item->node->list);

    lower_value(&b, body);
    finish_body(&b);
    return bodies;
}
