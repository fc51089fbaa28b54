/* The way into every expression, and those that build references, tuples and arrays. */
#include "traits/objects.h"
#include "typeck/common.h"

bool is_place(const Session *session, const Node *expr)
{
    while (expr->kind == N_PAREN)
        expr = expr->operand;
    if (expr->kind != N_NAME)
        return expr->kind == N_DEREF || expr->kind == N_FIELD_ACCESS || expr->kind == N_INDEX;

    const Def *def = node_def(session, expr->path);
    if (!def)
        return false;
    return def->kind == DEF_LOCAL || def->kind == DEF_ERROR || def_is(def, N_STATIC);
}

/* Of a checked expression: a part of a temporary is one too. */
static bool is_temporary(const Checker *c, Node *expr)
{
    expr = without_parentheses(expr);
    while (expr->kind == N_FIELD_ACCESS || expr->kind == N_INDEX) {
        expr = without_parentheses(expr->operand);
        EACH (Adjustment, adjustment, typed_of(c, expr)->adjustments)
            if (adjustment->kind != ADJUST_BORROW)
                return false;
    }
    return !is_place(c->session, expr);
}

/* The expected type if it is of that kind, else NULL. */
static Type *expected_of_kind(Checker *c, Expected expected, TypeKind kind)
{
    if (!is_firm(expected))
        return NULL;

    Type *type = resolve_with_obligations(c, expected.type);
    return type->kind == kind ? type : NULL;
}

static Expected expected_referent(Checker *c, Expected expected)
{
    Type *pointer = expected_of_kind(c, expected, TY_REF);
    if (!pointer)
        pointer = expected_of_kind(c, expected, TY_POINTER);
    if (!pointer)
        return ANY_TYPE;

    /* `&[1, 2]` may be wanted as a `&[u8]`, though the array is no slice. */
    Type *referent = type_arg(pointer, 0);
    return (Expected){.type = referent, .hint = is_unsized(tail_of(c->in, referent))};
}

static Type *check_borrow(Checker *c, Node *expr, Expected expected)
{
    Type *type = check_expr(c, expr->operand, expected_referent(c, expected));
    if (has_error(c, type))
        return error_type(c);
    if (expr->flags & F_MUTABLE)
        use_mutably(c, expr->operand);

    if (expr->kind == N_BORROW)
        return reference_to(c, expr->flags, type);
    if (is_temporary(c, expr->operand))
        return report(c, expr->operand->span, "address of a temporary");
    return type_around(c->session, TY_POINTER, expr->flags, type);
}

static Type *check_tuple(Checker *c, Node *expr, Expected expected)
{
    const Type *wanted = expected_of_kind(c, expected, TY_TUPLE);
    Type *tuple = type_unit(c->session);

    for (guint i = 0; i < expr->list.len; i++) {
        Node *element = expr->list.at[i];
        Type *type;
        if (wanted && i < wanted->args.len) {
            type = type_arg(wanted, i);
            check_coerced(c, element, type);
        } else {
            type = check_expr(c, element, ANY_TYPE);
        }
        push(c, &tuple->args, type);
    }

    if (has_error(c, tuple))
        return error_type(c);
    return tuple;
}

static Type *expected_element(Checker *c, Expected expected)
{
    if (expected.type) {
        const Type *type = resolve_with_obligations(c, expected.type);
        if (type->kind == TY_ARRAY || type->kind == TY_SLICE)
            return type_arg(type, 0);
    }
    return next_ty_var(c);
}

Type *check_elements(Checker *c, VfList elements, Type *wanted)
{
    /* The first element must not decide the context's variable, as a later one may change it. */
    if (elements.len > 0 && shallow_resolve(wanted)->kind == TY_VAR)
        wanted = next_ty_var(c);

    CoerceMany many = coerce_many_new(c, expect_type(wanted));
    EACH (Node, element, elements) {
        check_expr(c, element, expect_type(wanted));
        coerce_branch(c, &many, element, element->span);
    }
    return many.type;
}

static Type *check_array(Checker *c, Node *expr, Expected expected)
{
    if (expr->list.len == 0)
        expected = ANY_TYPE;

    Type *element = check_elements(c, expr->list, expected_element(c, expected));
    Type *length = type_integer_const(c->session, expr->list.len);
    return type_pair(c->session, TY_ARRAY, element, length);
}

static bool is_constant_expr(const Checker *c, const Node *expr)
{
    if (expr->kind == N_BLOCK)
        return expr->flags & F_CONST;
    return expr->kind == N_NAME && def_is(typed_of(c, expr)->target, N_CONST);
}

static Type *check_repeat(Checker *c, Node *expr, Expected expected)
{
    Type *length = instantiate(c->in, lower_length(c->program, expr->length), c->own_args);
    Type *wanted = expected_element(c, expected);

    Type *element;
    if (shallow_resolve(wanted)->kind == TY_VAR)
        element = check_exactly(c, expr->operand, wanted);
    else
        element = check_coerced(c, expr->operand, wanted);
    if (has_error(c, element))
        return error_type(c);

    const Type *count = shallow_resolve(length);
    if (count->kind == TY_VAR && !implements_lang(c, "copy", element))
        abandon(c->in, "repeat count that is inferred");

    bool is_short = count->kind == TY_CONST && vf_is_one_of(count->name, "0 1");
    if (!is_short && !is_constant_expr(c, without_parentheses(expr->operand))) {
        Cause *outer = blame_on(c, expr->operand, NULL);
        require_lang(c, "copy", element, NULL);
        restore_blame(c, outer);
    }
    return type_pair(c->session, TY_ARRAY, element, length);
}

static Type *check_error(Checker *c, G_GNUC_UNUSED Node *expr, G_GNUC_UNUSED Expected expected)
{
    c->has_errors = true;
    return error_type(c);
}

static Type *check_synthetic(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    return typed_of(c, expr)->type;
}

static Check *const CHECKS[NODE_KIND_COUNT] = {
    [N_LITERAL] = check_literal,
    [N_NAME] = check_name,
    [N_BLOCK] = check_block,
    [N_CALL] = check_call,
    [N_METHOD_CALL] = check_method_call,
    [N_FIELD_ACCESS] = check_field,
    [N_INDEX] = check_indexing,
    [N_UNARY] = check_unary,
    [N_DEREF] = check_dereference,
    [N_BORROW] = check_borrow,
    [N_RAW_BORROW] = check_borrow,
    [N_BINARY] = check_binary,
    [N_LOGICAL] = check_logical,
    [N_ASSIGN] = check_assignment,
    [N_COMPOUND_ASSIGN] = check_compound_assignment,
    [N_CAST] = check_cast,
    [N_TUPLE] = check_tuple,
    [N_ARRAY] = check_array,
    [N_REPEAT] = check_repeat,
    [N_STRUCT_LITERAL] = check_struct_literal,
    [N_IF] = check_if,
    [N_LET_CONDITION] = check_let_condition,
    [N_MATCH] = check_match,
    [N_LOOP] = check_loop,
    [N_WHILE] = check_while,
    [N_BREAK] = check_jump,
    [N_CONTINUE] = check_jump,
    [N_RETURN] = check_return,
    [N_FOR] = check_for,
    [N_RANGE] = check_range,
    [N_TRY] = check_try,
    [N_AWAIT] = check_await,
    [N_CLOSURE] = check_closure,
    [N_STD_MACRO] = check_macro,
    [N_FORMAT_ARGS] = check_format_args,
    [N_SYNTHETIC] = check_synthetic,
    [N_ERROR] = check_error,
};

Type *check_expr(Checker *c, Node *expr, Expected expected)
{
    expr = without_parentheses(expr);
    Check *check = CHECKS[expr->kind];
    if (!check)
        abandon(c->in, node_describe(expr));
    c->program->steps_left += STEPS_PER_NODE;

    bool diverged_before = c->diverges;
    c->diverges = false;
    Type *type = record_type(c, expr, check(c, expr, expected));
    type = resolve_with_obligations(c, type);

    if (diverged_before || type->kind == TY_NEVER)
        c->diverges = true;
    return type;
}
