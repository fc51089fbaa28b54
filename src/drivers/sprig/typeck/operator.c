/* Operators, which are calls of their traits' methods. */
#include "typeck/common.h"
#include "typeck/operator_traits.h"

static bool compares_natively(const Type *type)
{
    switch (type->kind) {
    case TY_BOOL:
    case TY_CHAR:
    case TY_POINTER:
    case TY_FN_DEF:
    case TY_FN_POINTER:
        return true;
    default:
        return is_integer(type) || is_float(type);
    }
}

static Type *through_shared_reference(Type *type)
{
    if (type->kind == TY_REF && !is_mutable_pointer(type))
        return type_arg(type, 0);
    return type;
}

/* Requires the operator's trait, and returns its result. */
static Type *require_operator(Checker *c, const Node *expr, Type *predicate, Type *self, Type *rhs)
{
    if (expr->kind == N_COMPOUND_ASSIGN) {
        require(c->in, predicate);
        return type_unit(c->session);
    }
    if (operator_of(expr)->class == OP_COMPARISON) {
        require(c->in, predicate);
        return bool_type(c);
    }
    return project(c, predicate->def, "Output", self, rhs);
}

/* The operator's result, or NULL if `self` lacks it. `rhs` is NULL for a prefix. */
static Type *use_operator(Checker *c, Node *expr, Type *self, Type *rhs)
{
    const Operator *op = operator_of(expr);
    bool assigns = expr->kind == N_COMPOUND_ASSIGN;
    const Def *trait = lang_item(c->in, assigns ? op->assignment : op->trait);
    if (!may_implement(c, trait, self, rhs))
        return NULL;

    Type *predicate = trait_predicate(c->in, trait, self, rhs);
    use_trait_method(c, expr, predicate, assigns ? op->assignment : op->method);

    /* A binary operator is blamed alone, without its operands. */
    Cause *outer = blame_on(c, expr, NULL);
    if (rhs)
        c->in->origin.cause->span = expr->name.span;
    Type *result = require_operator(c, expr, predicate, self, rhs);
    restore_blame(c, outer);

    select_body_obligations(c);
    return result;
}

static bool is_builtin_prefix(const Node *expr, const Type *operand)
{
    if (is_integer(operand))
        return true;
    if (is_negation_expr(expr))
        return is_float(operand);
    return operand->kind == TY_BOOL;
}

Type *check_unary(Checker *c, Node *expr, Expected expected)
{
    Type *operand = structurally_resolve(c, check_expr(c, expr->operand, expected));
    if (has_error(c, operand))
        return error_type(c);

    Type *result = use_operator(c, expr, operand, NULL);
    if (!result)
        result = report(c, expr->span, "operator that the type lacks");
    if (!is_builtin_prefix(expr, operand))
        return result;

    if (shallow_resolve(result)->kind == TY_VAR)
        unify(c->in, result, operand);
    return operand;
}

static bool is_builtin_binary(const Operator *op, const Type *lhs, const Type *rhs)
{
    if (op->class == OP_COMPARISON)
        return compares_natively(lhs) && compares_natively(rhs);
    if (op->class == OP_SHIFT || is_integer(lhs))
        return is_integer(lhs) && is_integer(rhs);
    if (is_float(lhs))
        return is_float(rhs);
    return op->class == OP_BITWISE && lhs->kind == TY_BOOL && rhs->kind == TY_BOOL;
}

/* On numbers, the operands and the result are tied together before any impl is chosen. */
static Type *enforce_builtin_types(Checker *c, const Node *expr, Type *lhs, Type *rhs, Type *result)
{
    const Operator *op = operator_of(expr);
    lhs = through_shared_reference(lhs);
    rhs = through_shared_reference(rhs);
    if (!is_builtin_binary(op, lhs, rhs))
        return result;

    if (op->class != OP_SHIFT && !unify(c->in, lhs, rhs))
        mismatch(c, expr->rhs->span);
    if (op->class == OP_COMPARISON || expr->kind == N_COMPOUND_ASSIGN)
        return result;

    if (!unify(c->in, result, lhs))
        abandon(c->in, "operator on numbers with a result of another type");
    return lhs;
}

typedef struct {
    Type *lhs, *rhs;
    Type *result; /* NULL if the left operand lacks the operator */
} Operands;

/* The trait is looked up between the two, so that it can guide the right one. */
static Operands check_operands(Checker *c, Node *expr)
{
    Operands operands = {.lhs = check_expr(c, expr->lhs, ANY_TYPE)};
    operands.rhs = next_ty_var(c);
    if (expr->kind == N_BINARY && operands.lhs->kind == TY_NEVER)
        operands.lhs = coerce(c, expr->lhs, next_ty_var(c));

    if (!has_error(c, operands.lhs))
        operands.result = use_operator(c, expr, operands.lhs, operands.rhs);
    check_coerced(c, expr->rhs, operands.rhs);
    return operands;
}

static Type *finish_operator(Checker *c, const Node *expr, Operands operands)
{
    Type *rhs = resolve_with_obligations(c, operands.rhs);
    return enforce_builtin_types(c, expr, shallow_resolve(operands.lhs), rhs, operands.result);
}

Type *check_binary(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Operands operands = check_operands(c, expr);
    if (has_error(c, operands.lhs) || has_error(c, operands.rhs))
        return error_type(c);
    if (!operands.result)
        return report(c, expr->name.span, "operator that the type lacks");

    if (operator_of(expr)->class == OP_COMPARISON) {
        adjust_borrow(c, expr->lhs, 0);
        adjust_borrow(c, expr->rhs, 0);
    }
    return finish_operator(c, expr, operands);
}

Type *check_compound_assignment(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Operands operands = check_operands(c, expr);
    if (has_error(c, operands.lhs) || has_error(c, operands.rhs))
        return type_unit(c->session);

    if (!is_place(c->session, expr->lhs))
        report(c, expr->name.span, "assignment to a value");
    if (!operands.result) {
        report(c, expr->span, "operator that the type lacks");
        return type_unit(c->session);
    }

    adjust_borrow(c, expr->lhs, F_MUTABLE);
    return finish_operator(c, expr, operands);
}

Type *check_logical(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    bool is_let_chain = expr->lhs->kind == N_LET_CONDITION || expr->rhs->kind == N_LET_CONDITION;
    if (is_let_chain && c->session->edition < 2024)
        abandon(c->in, "let chain before edition 2024");

    Type *boolean = bool_type(c);
    check_coerced(c, expr->lhs, boolean);

    /* The right operand may not be evaluated. */
    bool lhs_diverges = c->diverges;
    check_coerced(c, expr->rhs, boolean);
    c->diverges = lhs_diverges;
    return boolean;
}

Type *check_assignment(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    const Node *target = without_parentheses(expr->lhs);
    bool is_to_place = is_place(c->session, target);
    bool has_known_error = target->kind == N_LITERAL && expr->rhs->kind != N_ASSIGN;
    if (!is_to_place && !has_known_error)
        abandon(c->in, "assignment to what is no place");

    Type *place = check_expr(c, expr->lhs, ANY_TYPE);
    Type *value = check_expr(c, expr->rhs, expect_type(place));
    use_mutably(c, expr->lhs);
    coerce(c, expr->rhs, place);

    if (!is_to_place)
        report(c, expr->name.span, "assignment to a value");
    if (has_error(c, place) || has_error(c, value))
        return error_type(c);
    return type_unit(c->session);
}
