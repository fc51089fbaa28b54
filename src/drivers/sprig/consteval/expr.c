/* Places, and the expressions that compute a value from their operands. */
#include "consteval/machine.h"

Value *temporary(Machine *m, Value value)
{
    Value *place = VF_NEW(m->session->arena, Value);
    *place = value;
    return place;
}

Value aggregate(Machine *m, const Def *variant, guint64 count)
{
    spend_steps(m, count);
    Value value = {.kind = VALUE_AGGREGATE, .variant = variant, .count = count};
    if (count)
        value.fields = VF_NEW_ARRAY(m->session->arena, Value, count);
    return value;
}

Value copy_value(Machine *m, const Value *value)
{
    if (value->kind != VALUE_AGGREGATE)
        return *value;

    step_in(m->in);
    Value copy = aggregate(m, value->variant, value->count);
    for (guint i = 0; i < value->count; i++)
        copy.fields[i] = copy_value(m, &value->fields[i]);
    step_out(m->in);
    return copy;
}

static Value reference_to(Value *place)
{
    return (Value){.kind = VALUE_REFERENCE, .target = place};
}

Value *referent(Machine *m, const Value *reference)
{
    if (reference->kind != VALUE_REFERENCE)
        give_up(m);
    return reference->target;
}

Type *concrete(Machine *m, Type *type)
{
    Type *substituted = substitute(m->program, type, m->frame->args);
    if (contains_kind(m->in, substituted, TY_UNKNOWN))
        give_up(m);
    return shallow_resolve(normalized(m->in, substituted));
}

VfList concrete_args(Machine *m, VfList args)
{
    VfList all = {0};
    EACH (Type, arg, args)
        vf_list_push(m->session->arena, &all, concrete(m, arg));
    return all;
}

static const Type *type_of(const Machine *m, Node *expr)
{
    return shallow_resolve(find_typed(m->session, without_parentheses(expr))->type);
}

static Value evaluate_string(Machine *m, const Token *token)
{
    size_t length;
    const char *text = literal_text(m->session->arena, token, &length);
    Value bytes = aggregate(m, NULL, length);
    for (guint i = 0; i < length; i++)
        bytes.fields[i] = scalar((guchar)text[i]);
    return reference_to(temporary(m, bytes));
}

static Value evaluate_literal(Machine *m, Node *expr)
{
    if (expr->token->kind == TOKEN_STR || expr->token->kind == TOKEN_BYTE_STR)
        return evaluate_string(m, expr->token);

    const Type *type = type_of(m, expr);
    Int128 number;
    if (type->kind == TY_FLOAT || !scalar_literal(m->session, expr->token, &number))
        return (Value){.kind = VALUE_OPAQUE};
    if (type->kind == TY_INT)
        number = wrap_integer(type, number);
    return scalar(number);
}

/* From the text of a TY_CONST of that type. */
static Value const_argument(Machine *m, const Type *argument, const Type *type)
{
    if (argument->kind != TY_CONST)
        give_up(m);
    if (type->kind == TY_BOOL)
        return scalar(same_text(argument->name, "true"));
    if (type->kind == TY_CHAR)
        return scalar(g_utf8_get_char(argument->name));

    bool is_negative = argument->name[0] == '-';
    const char *digits = is_negative ? argument->name + 1 : argument->name;
    Uint128 magnitude = 0;
    literal_integer(&(Token){.text = digits}, &magnitude);
    return scalar((Int128)(is_negative ? -magnitude : magnitude));
}

static Value *name_place(Machine *m, Node *expr)
{
    const Typed *name = find_typed(m->session, expr);
    const Def *def = name->target;
    if (def->kind == DEF_LOCAL)
        return local_place(m, def);

    if (def->kind == DEF_PARAM) {
        const Type *argument = concrete(m, type_param(m->session, def));
        return temporary(m, const_argument(m, argument, type_of(m, expr)));
    }

    if (def_is(def, N_STATIC))
        return item_value(m, def, (VfList){0}, NULL);
    if (def_is(def, N_CONST))
        return temporary(m, copy_value(m, item_value(m, def, concrete_args(m, name->args), expr)));
    if (def->node->flags & F_UNIT)
        return temporary(m, aggregate(m, def, 0));
    return temporary(m, (Value){.kind = VALUE_OPAQUE});
}

static Value *field_place(Machine *m, Node *expr)
{
    Value *base = evaluate_place(m, expr->operand);
    const Def *field = find_typed(m->session, expr)->target;
    guint64 index = field ? field->index : g_ascii_strtoull(expr->name.text, NULL, 10);
    if (base->kind != VALUE_AGGREGATE || index >= base->count)
        give_up(m);
    return &base->fields[index];
}

static Value *element_place(Machine *m, Node *expr)
{
    Value *base = evaluate_place(m, expr->lhs);
    Value position = evaluate(m, expr->rhs);
    Int128 index = scalar_of(m, &position);
    if (base->kind != VALUE_AGGREGATE)
        give_up(m);
    if (index >= base->count)
        fail_at(m, expr, "index out of bounds in a const");
    return &base->fields[index];
}

/* A comparison borrows its operands, and `+=` its left one. */
static Value *operand_place(Machine *m, Node *operand)
{
    Value *place = evaluate_place(m, operand);
    if (place->kind == VALUE_REFERENCE)
        return place->target;
    return place;
}

static Value apply(Machine *m, Node *expr, const char *op, const Value *left, const Value *right)
{
    const Type *type = type_of(m, expr->lhs);
    if (type->kind == TY_FLOAT)
        return (Value){.kind = VALUE_OPAQUE};
    if (!type_is_scalar(type))
        give_up(m);

    Int128 result;
    if (apply_operator(op, type, scalar_of(m, left), scalar_of(m, right), &result))
        return scalar(result);

    /* In a function, whether an overflow panics is up to the compiler's flags. */
    bool divides = op[0] == '/' || op[0] == '%';
    if (!divides && m->frame->call)
        give_up(m);
    fail_at(m, expr, "overflow or division by zero in a const");
}

static Value evaluate_binary(Machine *m, Node *expr)
{
    Value left = *operand_place(m, expr->lhs);
    Value right = *operand_place(m, expr->rhs);
    return apply(m, expr, expr->name.text, &left, &right);
}

static Value evaluate_unary(Machine *m, Node *expr)
{
    const Type *type = type_of(m, expr->operand);
    Value operand = evaluate(m, expr->operand);
    if (type->kind == TY_FLOAT)
        return operand;

    Int128 number = scalar_of(m, &operand);
    if (type->kind == TY_BOOL)
        return scalar(!number);
    if (type->kind != TY_INT)
        give_up(m);
    if (same_text(expr->name.text, "!"))
        return scalar(wrap_integer(type, ~number));

    /* `-128i8` is one literal. */
    if (without_parentheses(expr->operand)->kind == N_LITERAL)
        return scalar(wrap_integer(type, (Int128)(0 - (Uint128)number)));

    Value zero = scalar(0);
    return apply(m, expr, "-", &zero, &operand);
}

static Value *assigned_place(Machine *m, Node *expr)
{
    Node *root = without_parentheses(expr->lhs);
    while (root->kind == N_FIELD_ACCESS && type_of(m, root->operand)->kind == TY_TUPLE)
        root = without_parentheses(root->operand);

    const Def *target = find_typed(m->session, root)->target;
    if (def_is(target, N_STATIC) && expr->kind == N_ASSIGN)
        fail_at(m, expr, "const that writes to a static");
    if (expr->kind == N_ASSIGN)
        return evaluate_place(m, expr->lhs);
    return operand_place(m, expr->lhs);
}

static Value evaluate_assignment(Machine *m, Node *expr)
{
    Value value = evaluate(m, expr->rhs);
    Value *place = assigned_place(m, expr);
    if (expr->kind == N_COMPOUND_ASSIGN)
        value = apply(m, expr, expr->name.text, place, &value);

    *place = value;
    return aggregate(m, NULL, 0);
}

static Value evaluate_cast(Machine *m, Node *expr)
{
    const Type *target = type_of(m, expr);
    Value value = evaluate(m, expr->operand);
    if (target->kind == TY_POINTER)
        give_up(m);
    if (target->kind == TY_FLOAT)
        return (Value){.kind = VALUE_OPAQUE};
    if (target->kind != TY_INT)
        return value;

    if (def_is(value.variant, N_VARIANT))
        return scalar(wrap_integer(target, discriminant_of(m, value.variant)));
    return scalar(wrap_integer(target, scalar_of(m, &value)));
}

static Value evaluate_elements(Machine *m, const Node *expr)
{
    Value value = aggregate(m, NULL, expr->list.len);
    for (guint i = 0; i < value.count; i++)
        value.fields[i] = evaluate(m, expr->list.at[i]);
    return value;
}

static Value evaluate_repeat(Machine *m, Node *expr)
{
    const Type *length = concrete(m, type_arg(type_of(m, expr), 1));
    if (length->kind != TY_CONST)
        give_up(m);

    Value element = evaluate(m, expr->operand);
    Value array = aggregate(m, NULL, g_ascii_strtoull(length->name, NULL, 10));
    for (guint i = 0; i < array.count; i++)
        array.fields[i] = copy_value(m, &element);
    return array;
}

static Value evaluate_struct_literal(Machine *m, const Node *expr)
{
    const Def *owner = find_typed(m->session, expr)->target;
    if (def_is(owner, N_UNION))
        give_up(m);

    Value written = evaluate_elements(m, expr);
    Value whole = aggregate(m, owner, owner->node->list.len);
    if (expr->base)
        whole = evaluate(m, expr->base);
    if (whole.kind != VALUE_AGGREGATE)
        give_up(m);

    for (guint i = 0; i < written.count; i++) {
        const Def *field = find_typed(m->session, expr->list.at[i])->target;
        whole.fields[field->index] = written.fields[i];
    }
    return whole;
}

static Value evaluate_value(Machine *m, Node *expr)
{
    switch (expr->kind) {
    case N_LITERAL:
        return evaluate_literal(m, expr);
    case N_BORROW:
        return reference_to(evaluate_place(m, expr->operand));
    case N_UNARY:
        return evaluate_unary(m, expr);
    case N_BINARY:
        return evaluate_binary(m, expr);
    case N_ASSIGN:
    case N_COMPOUND_ASSIGN:
        return evaluate_assignment(m, expr);
    case N_CAST:
        return evaluate_cast(m, expr);
    case N_TUPLE:
    case N_ARRAY:
        return evaluate_elements(m, expr);
    case N_REPEAT:
        return evaluate_repeat(m, expr);
    case N_STRUCT_LITERAL:
        return evaluate_struct_literal(m, expr);
    case N_FIELD_VALUE:
        return evaluate(m, expr->operand);
    case N_CALL:
    case N_METHOD_CALL:
        return evaluate_call(m, expr);
    case N_CLOSURE:
        return (Value){.kind = VALUE_OPAQUE};
    default:
        return evaluate_flow(m, expr);
    }
}

static Value *unadjusted_place(Machine *m, Node *expr, const Typed *result)
{
    bool is_overloaded = (expr->kind == N_INDEX || expr->kind == N_DEREF) && result->target;
    if (is_overloaded)
        give_up(m);

    switch (expr->kind) {
    case N_NAME:
        return name_place(m, expr);
    case N_FIELD_ACCESS:
        return field_place(m, expr);
    case N_INDEX:
        return element_place(m, expr);
    case N_DEREF:
        return referent(m, evaluate_place(m, expr->operand));
    default:
        return temporary(m, evaluate_value(m, expr));
    }
}

/* A raw pointer could change any value out of sight, so none is ever made. */
static Value *adjusted_place(Machine *m, Value *place, const Adjustment *adjustment)
{
    if (shallow_resolve(adjustment->type)->kind == TY_POINTER)
        give_up(m);

    switch (adjustment->kind) {
    case ADJUST_DEREF:
        return referent(m, place);
    case ADJUST_BORROW:
        return temporary(m, reference_to(place));
    case ADJUST_DEREF_CALL:
    case ADJUST_DEREF_MUT_CALL:
    case ADJUST_NEVER:
        give_up(m);
    default:
        return place;
    }
}

Value *evaluate_place(Machine *m, Node *expr)
{
    expr = without_parentheses(expr);
    const Typed *result = find_typed(m->session, expr);
    if (!result)
        give_up(m);

    spend_steps(m, 1);
    step_in(m->in);
    Value *place = unadjusted_place(m, expr, result);
    EACH (Adjustment, adjustment, result->adjustments)
        place = adjusted_place(m, place, adjustment);
    step_out(m->in);
    return place;
}

static bool names_memory(const Node *expr)
{
    return expr->kind == N_NAME || expr->kind == N_FIELD_ACCESS || expr->kind == N_INDEX ||
           expr->kind == N_DEREF;
}

Value evaluate(Machine *m, Node *expr)
{
    expr = without_parentheses(expr);
    if (!names_memory(expr))
        return *evaluate_place(m, expr);

    /* A static may be borrowed while it is being evaluated, but not read. */
    const Typed *name = find_typed(m->session, expr);
    if (name && def_is(name->target, N_STATIC) && !name->adjustments.len)
        return copy_value(m, item_value(m, name->target, (VfList){0}, expr));
    return copy_value(m, evaluate_place(m, expr));
}

bool evaluate_condition(Machine *m, Node *expr)
{
    Value value = evaluate(m, expr);
    return scalar_of(m, &value) != 0;
}
