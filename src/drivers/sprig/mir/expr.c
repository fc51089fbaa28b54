/* Lowers expressions: to the places that they name, and to what they do with their operands. */
#include "mir/builder.h"

static void lower_rvalue(Builder *b, Node *expr, Span span);

static void lower_values(Builder *b, VfList exprs)
{
    EACH (Node, expr, exprs)
        lower_value(b, expr);
}

static bool calls_constructor(Builder *b, const Node *call)
{
    if (call->kind != N_CALL)
        return false;

    const Type *callee = shallow_resolve(type_of(b->c, call->callee));
    return callee->kind == TY_FN_DEF && !def_is(callee->def, N_FN);
}

static void emit_call(Builder *b, const Node *call)
{
    if (!calls_constructor(b, call))
        emit(b, MIR_CALL, NULL, call->span)->node = call;
}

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

static bool is_whole_temporary(const MirPlace *place)
{
    return place->kind == PLACE_LOCAL && !place->local->variable;
}

static void consume(Builder *b, const MirPlace *place, Span span)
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
        consume(b, place, span);
        emit_stop(b);
        return new_temporary(b, type);
    default:
        consume(b, place, span);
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
        consume(b, lower_place(b, expr), expr->span);
    else
        lower_rvalue(b, inner, expr->span);
}

static void lower_assignment(Builder *b, const Node *assignment, Span span)
{
    lower_value(b, assignment->rhs);
    emit(b, MIR_ASSIGN, lower_place(b, assignment->lhs), span)->node = assignment;
}

static bool is_scalar_operand(Builder *b, Node *operand)
{
    const Type *type = shallow_resolve(type_of(b->c, operand));
    return type_is_scalar(type) || type_is_fn(type) || type->kind == TY_POINTER;
}

/* On scalars an operator is no call, and so borrows no operand. */
static bool is_built_in(Builder *b, const Node *operation)
{
    return is_scalar_operand(b, operation->lhs) && is_scalar_operand(b, operation->rhs);
}

static const MirPlace *lower_unborrowed_place(Builder *b, Node *operand)
{
    VfList adjustments = adjustments_of(b, operand);
    const Adjustment *last = adjustments.len ? adjustments.at[adjustments.len - 1] : NULL;
    if (last && last->kind == ADJUST_BORROW)
        adjustments.len--;
    return lower_adjusted_place(b, operand, adjustments);
}

static void lower_binary(Builder *b, const Node *expr)
{
    if (is_built_in(b, expr)) {
        consume(b, lower_unborrowed_place(b, expr->lhs), expr->lhs->span);
        consume(b, lower_unborrowed_place(b, expr->rhs), expr->rhs->span);
        return;
    }

    lower_value(b, expr->lhs);
    lower_value(b, expr->rhs);
    emit_call(b, expr);
}

static void lower_compound_assignment(Builder *b, const Node *assignment, Span span)
{
    if (!is_built_in(b, assignment)) {
        lower_value(b, assignment->lhs);
        lower_value(b, assignment->rhs);
        return;
    }

    lower_value(b, assignment->rhs);
    const MirPlace *place = lower_unborrowed_place(b, assignment->lhs);
    emit(b, MIR_COPY, place, span)->node = assignment;
    emit(b, MIR_ASSIGN, place, span)->node = assignment;
}

static void lower_method_call(Builder *b, const Node *call)
{
    const MirPlace *receiver = lower_place(b, call->receiver);
    if (!is_whole_temporary(receiver))
        emit_consume(b, receiver, call->receiver->span)->node = call;

    lower_values(b, call->list);
    emit_call(b, call);
}

/* The base gives only the fields that are not written. */
static void lower_struct_literal(Builder *b, const Node *literal, Span span)
{
    Checker *c = b->c;
    EACH (Node, value, literal->list)
        lower_value(b, value->operand);
    if (!literal->base)
        return;

    const Def *owner = typed_of(c, literal)->target;
    bool *is_written = VF_NEW_ARRAY(c->session->arena, bool, owner->node->list.len + 1);
    EACH (Node, value, literal->list)
        is_written[typed_of(c, value)->target->index] = true;

    const MirPlace *base = lower_place(b, literal->base);
    EACH (Node, node, owner->node->list) {
        const Def *field = node_def(c->session, node);
        if (is_written[field->index])
            continue;

        Type *type = field_type(c, field, base->type);
        emit_consume(b, field_place(b, base, owner, field->index, type), span);
    }
}

static void lower_rvalue(Builder *b, Node *expr, Span span)
{
    switch (expr->kind) {
    case N_BORROW:
        emit_borrow(b, lower_place(b, expr->operand), expr->flags, span);
        break;
    case N_RAW_BORROW:
        emit_borrow(b, lower_place(b, expr->operand), expr->flags, span)->makes_reference = false;
        break;
    case N_ASSIGN:
        lower_assignment(b, expr, span);
        break;
    case N_COMPOUND_ASSIGN:
        lower_compound_assignment(b, expr, span);
        break;
    case N_METHOD_CALL:
        lower_method_call(b, expr);
        break;
    case N_BINARY:
        lower_binary(b, expr);
        break;
    case N_CALL:
    case N_UNARY:
    case N_TRY:
    case N_AWAIT:
        lower_value(b, expr->lhs);
        lower_values(b, expr->list);
        emit_call(b, expr);
        break;
    case N_STRUCT_LITERAL:
        lower_struct_literal(b, expr, span);
        break;
    case N_BLOCK:
        if (expr->flags & F_ASYNC)
            lower_closure(b, expr);
        else
            lower_block(b, expr);
        break;
    case N_CLOSURE:
        lower_closure(b, expr);
        break;
    case N_IF:
        lower_if(b, expr);
        break;
    case N_LOGICAL:
    case N_LET_CONDITION:
        lower_logical(b, expr);
        break;
    case N_MATCH:
        lower_match(b, expr->scrutinee, expr->list);
        break;
    case N_LOOP:
    case N_WHILE:
    case N_FOR:
        lower_loop(b, expr);
        break;
    case N_BREAK:
    case N_CONTINUE:
    case N_RETURN:
        lower_jump(b, expr);
        break;
    case N_STD_MACRO:
        lower_macro(b, expr);
        break;
    case N_FORMAT_ARGS:
        lower_format_args(b, expr);
        break;
    case N_REPEAT:
        lower_value(b, expr->operand);
        break;
    default:
        lower_value(b, expr->lhs);
        lower_value(b, expr->rhs);
        lower_values(b, expr->list);
    }
}
