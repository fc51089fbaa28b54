/* Makes locals, places and statements. */
#include "mir/builder.h"

Local *new_local(Builder *b, const Def *variable)
{
    Local *local = VF_NEW(b->c->session->arena, Local);
    *local = (Local){
        .body = b->body,
        .variable = variable,
        .is_mutable = true,
        .initializer = b->body->statements.len,
        .first = b->body->statements.len,
        .loop_depth = b->loop_ends.len,
    };

    if (variable) {
        guint32 mode = typed_of(b->c, variable->node)->mode;
        local->is_mutable = mode == F_MUTABLE;
    }
    push(b->c, &b->body->locals, local);
    return local;
}

const MirPlace *whole_local(Builder *b, Local *local, Type *type)
{
    MirPlace *place = VF_NEW(b->c->session->arena, MirPlace);
    *place = (MirPlace){.kind = PLACE_LOCAL, .local = local, .type = shallow_resolve(type)};
    return place;
}

const MirPlace *new_temporary(Builder *b, Type *type)
{
    const MirPlace *place = whole_local(b, new_local(b, NULL), type);
    emit(b, MIR_BIND, place, (Span){0});
    return place;
}

MirPlace *project_place(Builder *b, const MirPlace *base, PlaceKind kind, Type *type)
{
    MirPlace *place = VF_NEW(b->c->session->arena, MirPlace);
    *place = (MirPlace){
        .kind = kind,
        .local = base->local,
        .base = base,
        .depth = base->depth + 1,
        .type = shallow_resolve(type),
    };
    return place;
}

const MirPlace *field_place(Builder *b, const MirPlace *base, const Def *owner, guint index,
                            Type *type)
{
    MirPlace *place = project_place(b, base, PLACE_FIELD, type);
    place->from = index;
    if (def_is(owner, N_VARIANT))
        place->variant = owner;
    return place;
}

const MirPlace *behind_reference(Builder *b, guint32 mutability, Type *type)
{
    const MirPlace *reference = new_temporary(b, reference_to(b->c, mutability, type));
    return project_place(b, reference, PLACE_DEREF, type);
}

const MirPlace *variable_place(Builder *b, const Def *variable)
{
    const MirPlace *place = node_map_get(&b->c->program->variable_places, variable->node);
    if (place && place->local->body == b->body)
        return place;

    /* A closure may name a variable without capturing it, as in `let _ = x`. */
    if (place)
        place->local->is_named_elsewhere = true;
    return new_temporary(b, variable->type);
}

void set_variable_place(Builder *b, const Def *variable, const MirPlace *place)
{
    node_map_put(b->c->session, &b->c->program->variable_places, variable->node, place);
}

static void note_mention(Builder *b, Statement *statement)
{
    Local *local = statement->place->local;
    local->last = statement->index;
    if (b->loop_ends.len > local->loop_depth)
        local->loop_end = b->loop_ends.at[local->loop_depth];
    push(b->c, &local->statements, statement);
}

Statement *emit(Builder *b, StatementKind kind, const MirPlace *place, Span span)
{
    Statement *statement = VF_NEW(b->c->session->arena, Statement);
    *statement = (Statement){
        .kind = kind,
        .index = b->body->statements.len,
        .span = span,
        .place = place,
    };

    if (place && place->local->outer) {
        statement->capture = find_capture(place);
        /* What a closure doesn't capture, it can't use. */
        if (!statement->capture) {
            place->local->is_named_elsewhere = true;
            return statement;
        }
    }

    push(b->c, &b->body->statements, statement);
    if (place)
        note_mention(b, statement);
    return statement;
}

Statement *emit_consume(Builder *b, const MirPlace *place, Span span)
{
    if (moves_by_default(b->c, place->type))
        return emit(b, MIR_MOVE, place, span);
    return emit(b, MIR_COPY, place, span);
}

Statement *emit_borrow(Builder *b, const MirPlace *place, guint32 mutability, Span span)
{
    StatementKind kind = mutability & F_MUTABLE ? MIR_BORROW_MUT : MIR_BORROW;
    Statement *borrow = emit(b, kind, place, span);
    borrow->makes_reference = true;
    return borrow;
}

Statement *emit_jump(Builder *b, StatementKind kind, const Label *target)
{
    Statement *jump = emit(b, kind, NULL, (Span){0});
    jump->target = target;
    return jump;
}

void emit_stop(Builder *b)
{
    emit(b, MIR_STOP, NULL, (Span){0});
}

Label *new_label(Builder *b)
{
    return VF_NEW(b->c->session->arena, Label);
}

void place_label(Builder *b, Label *label)
{
    label->index = b->body->statements.len;
}
