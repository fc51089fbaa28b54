/* Lowers expressions to the places that they name, with their adjustments. */
#include "mir/builder.h"

static const MirPlace *static_place(Builder *b, const Def *item, Type *type)
{
    return behind_reference(b, item->node->flags & F_MUTABLE, type);
}

static const MirPlace *lower_field(Builder *b, const Node *access)
{
    const Typed *field = typed_of(b->c, access);
    const MirPlace *base = lower_place(b, access->operand);
    if (field->target)
        return field_place(b, base, field->target->parent, field->target->index, field->type);
    return field_place(b, base, NULL, g_ascii_strtoull(access->name.text, NULL, 10), field->type);
}

/* `*a` or `a[i]` through a trait: `a` has been borrowed, and the call gives a like reference. */
static const MirPlace *lower_overloaded_place(Builder *b, const Node *expr)
{
    lower_value(b, expr->lhs);
    lower_value(b, expr->rhs);

    const Type *receiver = shallow_resolve(adjusted_type(b->c->session, expr->lhs));
    return behind_reference(b, receiver->flags & F_MUTABLE, typed_of(b->c, expr)->type);
}

static const MirPlace *lower_index(Builder *b, const Node *expr, Span span)
{
    const MirPlace *base = lower_place(b, expr->lhs);
    lower_value(b, expr->rhs);

    /* The check of the bounds. */
    emit(b, MIR_COPY, base, span);
    return project_place(b, base, PLACE_INDEX, typed_of(b->c, expr)->type);
}

static const MirPlace *lower_unadjusted_place(Builder *b, Node *expr, Span span)
{
    const Typed *result = typed_of(b->c, expr);
    const Def *target = result->target;
    switch (expr->kind) {
    case N_NAME:
        if (target->kind == DEF_LOCAL)
            return variable_place(b, target);
        if (def_is(target, N_STATIC))
            return static_place(b, target, result->type);
        break;
    case N_FIELD_ACCESS:
        return lower_field(b, expr);
    case N_DEREF:
        if (target)
            return lower_overloaded_place(b, expr);
        return project_place(b, lower_place(b, expr->operand), PLACE_DEREF, result->type);
    case N_INDEX:
        if (target)
            return lower_overloaded_place(b, expr);
        return lower_index(b, expr, span);
    default:
        break;
    }

    guint initializer = b->body->statements.len;
    lower_rvalue(b, expr, span);

    const MirPlace *value = new_temporary(b, result->type);
    if (expr->kind == N_BLOCK || expr->kind == N_IF || expr->kind == N_MATCH)
        value->local->initializer = initializer;
    return value;
}

bool is_whole_temporary(const MirPlace *place)
{
    return place->kind == PLACE_LOCAL && !place->local->variable;
}

void consume_place(Builder *b, const MirPlace *place, Span span)
{
    if (!is_whole_temporary(place))
        emit_consume(b, place, span);
}

static const MirPlace *apply_adjustment(Builder *b, const MirPlace *place,
                                        const Adjustment *adjustment, Span span)
{
    Type *type = shallow_resolve(adjustment->type);
    switch (adjustment->kind) {
    case ADJUST_DEREF:
        return project_place(b, place, PLACE_DEREF, type);
    case ADJUST_DEREF_CALL:
        emit(b, MIR_BORROW, place, span);
        return behind_reference(b, 0, type);
    case ADJUST_DEREF_MUT_CALL:
        emit(b, MIR_BORROW_MUT, place, span);
        return behind_reference(b, F_MUTABLE, type);
    case ADJUST_BORROW:
        emit_borrow(b, place, type->flags, span);
        return new_temporary(b, type);
    case ADJUST_NEVER:
        consume_place(b, place, span);
        emit_stop(b);
        return new_temporary(b, type);
    default:
        consume_place(b, place, span);
        return new_temporary(b, type);
    }
}

static const MirPlace *lower_adjusted_place(Builder *b, Node *expr, VfList adjustments)
{
    const MirPlace *place = lower_unadjusted_place(b, without_parentheses(expr), expr->span);
    EACH (Adjustment, adjustment, adjustments)
        place = apply_adjustment(b, place, adjustment, expr->span);
    return place;
}

static VfList adjustments_of(Builder *b, Node *expr)
{
    return typed_of(b->c, without_parentheses(expr))->adjustments;
}

const MirPlace *lower_place(Builder *b, Node *expr)
{
    return lower_adjusted_place(b, expr, adjustments_of(b, expr));
}

Scrutinee *lower_scrutinee(Builder *b, Node *expr)
{
    Scrutinee *scrutinee = VF_NEW(b->c->session->arena, Scrutinee);
    scrutinee->place = lower_place(b, expr);
    scrutinee->span = expr->span;
    emit(b, MIR_MENTION, scrutinee->place, expr->span);
    return scrutinee;
}

static bool may_name_place(const Node *expr)
{
    return expr->kind == N_NAME || expr->kind == N_FIELD_ACCESS || expr->kind == N_DEREF ||
           expr->kind == N_INDEX;
}

void lower_value(Builder *b, Node *expr)
{
    if (!expr)
        return;

    Node *inner = without_parentheses(expr);
    if (may_name_place(inner) || adjustments_of(b, expr).len)
        consume_place(b, lower_place(b, expr), expr->span);
    else
        lower_rvalue(b, inner, expr->span);
}

const MirPlace *lower_unborrowed_place(Builder *b, Node *operand)
{
    VfList adjustments = adjustments_of(b, operand);
    const Adjustment *last = adjustments.len ? adjustments.at[adjustments.len - 1] : NULL;
    if (last && last->kind == ADJUST_BORROW)
        adjustments.len--;
    return lower_adjusted_place(b, operand, adjustments);
}
