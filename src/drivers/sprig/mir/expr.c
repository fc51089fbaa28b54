/* Lowers the expressions that make a value, to what they do with their operands. */
#include "mir/builder.h"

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

static void lower_binary(Builder *b, const Node *expr)
{
    if (is_built_in(b, expr)) {
        consume_place(b, lower_unborrowed_place(b, expr->lhs), expr->lhs->span);
        consume_place(b, lower_unborrowed_place(b, expr->rhs), expr->rhs->span);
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

void lower_rvalue(Builder *b, Node *expr, Span span)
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
