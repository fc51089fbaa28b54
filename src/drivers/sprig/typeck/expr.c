/* The way into every expression, and those that build or take apart references and sequences. */
#include "traits/objects.h"
#include "typeck/bodies.h"

bool is_place(const Session *session, const Node *expr)
{
    while (expr->kind == N_PAREN)
        expr = expr->lhs;
    const Def *def = expr->kind == N_NAME ? node_def(session, expr->path) : NULL;
    return expr->kind == N_DEREF || expr->kind == N_FIELD_ACCESS || expr->kind == N_INDEX ||
           def_is(def, N_STATIC) || (def && (def->kind == DEF_LOCAL || def->kind == DEF_ERROR));
}

/* Of a checked expression: a part of a temporary is one too. */
static bool is_temporary(const Session *session, Node *expr)
{
    expr = without_parentheses(expr);
    while (expr->kind == N_FIELD_ACCESS || expr->kind == N_INDEX) {
        expr = without_parentheses(expr->lhs);
        EACH (Adjustment, adjustment, find_typed(session, expr)->adjustments)
            if (adjustment->kind != ADJUST_BORROW)
                return false;
    }
    return !is_place(session, expr);
}

/* The expected type, if it is of that kind. */
static Type *expected_of(Checker *c, Expected expected, TypeKind kind)
{
    Type *type =
        expected.type && !expected.hint ? resolve_with_obligations(c, expected.type) : NULL;
    return type && type->kind == kind ? type : NULL;
}

static Type *check_borrow(Checker *c, Node *expr, Expected expected)
{
    Type *outer = expected_of(c, expected, TY_REF);
    outer = outer ? outer : expected_of(c, expected, TY_POINTER);
    Expected inner = ANY_TYPE;
    if (outer)
        inner = (Expected){type_arg(outer, 0), is_unsized(tail_of(c->in, type_arg(outer, 0)))};
    Type *type = check_expr(c, expr->lhs, inner);
    if (has_error(c, type))
        return error_type(c);
    if (expr->flags & F_MUTABLE)
        use_mutably(c, expr->lhs);
    if (expr->kind == N_RAW_BORROW && is_temporary(c->session, expr->lhs))
        return report(c, expr->lhs->span, "address of a temporary");
    return type_around(c->session, expr->kind == N_BORROW ? TY_REF : TY_POINTER, expr->flags, type);
}

static Type *check_tuple(Checker *c, Node *expr, Expected expected)
{
    const Type *wanted = expected_of(c, expected, TY_TUPLE);
    Type *tuple = type_unit(c->session);
    EACH (Node, element, expr->list) {
        Type *type =
            wanted && tuple->args.len < wanted->args.len ? type_arg(wanted, tuple->args.len) : NULL;
        if (type)
            check_coerced(c, element, type);
        vf_list_push(c->session->arena, &tuple->args,
                     type ? type : check_expr(c, element, ANY_TYPE));
    }
    return has_error(c, tuple) ? error_type(c) : tuple;
}

static Type *expected_element(Checker *c, Expected expected)
{
    Type *type = expected.type ? resolve_with_obligations(c, expected.type) : NULL;
    return type && (type->kind == TY_ARRAY || type->kind == TY_SLICE) ? type_arg(type, 0)
                                                                      : next_var(c->in, TY_VAR);
}

Type *check_elements(Checker *c, VfList elements, Type *wanted)
{
    if (elements.len && shallow_resolve(wanted)->kind == TY_VAR)
        wanted = next_var(c->in, TY_VAR);
    CoerceMany merge = coerce_many_new(c, (Expected){wanted});
    EACH (Node, element, elements) {
        check_expr(c, element, (Expected){wanted});
        coerce_branch(c, &merge, element, element->span);
    }
    return merge.type;
}

static Type *check_array(Checker *c, Node *expr, Expected expected)
{
    Type *wanted = expr->list.len ? expected_element(c, expected) : next_var(c->in, TY_VAR);
    return type_pair(c->session, TY_ARRAY, check_elements(c, expr->list, wanted),
                     type_integer_const(c->session, expr->list.len));
}

static bool is_constant(const Session *session, const Node *expr)
{
    return expr->kind == N_BLOCK
               ? expr->flags & F_CONST
               : expr->kind == N_NAME && def_is(find_typed(session, expr)->target, N_CONST);
}

static Type *check_repeat(Checker *c, Node *expr, Expected expected)
{
    Type *length = instantiate(c->in, lower_length(c->program, expr->rhs), c->own_args);
    Type *wanted = expected_element(c, expected);
    Type *element = shallow_resolve(wanted)->kind == TY_VAR ? check_exactly(c, expr->lhs, wanted)
                                                            : check_coerced(c, expr->lhs, wanted);
    if (has_error(c, element))
        return error_type(c);
    bool is_short = shallow_resolve(length)->kind == TY_CONST &&
                    vf_is_one_of(shallow_resolve(length)->name, "0 1");
    if (!is_short && !is_constant(c->session, without_parentheses(expr->lhs)))
        require_lang(c, "copy", element, NULL);
    return type_pair(c->session, TY_ARRAY, element, length);
}

static Type *check_stand_in(G_GNUC_UNUSED Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    return find_typed(c->session, expr)->type;
}

static Check *const checks[NODE_KIND_COUNT] = {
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
    [N_COMPOUND_ASSIGN] = check_binary,
    [N_CAST] = check_cast,
    [N_TUPLE] = check_tuple,
    [N_ARRAY] = check_array,
    [N_REPEAT] = check_repeat,
    [N_STRUCT_LITERAL] = check_struct_literal,
    [N_IF] = check_if,
    [N_LET_CONDITION] = check_let_condition,
    [N_MATCH] = check_match,
    [N_LOOP] = check_loop,
    [N_WHILE] = check_loop,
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
    [N_SYNTHETIC] = check_stand_in,
};

Type *check_expr(Checker *c, Node *expr, Expected expected)
{
    expr = without_parentheses(expr);
    if (!checks[expr->kind])
        abandon(c->in, node_describe(expr));
    c->program->steps_left += STEPS_PER_NODE;
    bool diverged = c->diverges;
    c->diverges = false;
    Type *type =
        resolve_with_obligations(c, record_type(c, expr, checks[expr->kind](c, expr, expected)));
    c->diverges |= diverged || type->kind == TY_NEVER;
    return type;
}
