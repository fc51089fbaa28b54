/* Operators, which are calls of their traits' methods. */
#include "typeck/operator_traits.h"
#include "typeck/trait_uses.h"

static bool is_scalar(const Type *type)
{
    return is_integer(type) || is_float(type) || type->kind == TY_BOOL || type->kind == TY_CHAR ||
           type->kind == TY_POINTER || type->kind == TY_FN_DEF || type->kind == TY_FN_POINTER;
}

static Type *through_shared(Type *type)
{
    return type->kind == TY_REF && !type->flags ? type_arg(type, 0) : type;
}

/* The operator's result, or NULL if `self` lacks it. `operand` is NULL for a prefix. */
static Type *use_operator(Checker *c, Node *expr, Type *self, Type *operand)
{
    const Operator *op = operator_of(expr);
    bool assigns = expr->kind == N_COMPOUND_ASSIGN;
    const Def *trait = lang_item(c->in, assigns ? op->assignment : op->trait);
    if (!may_implement(c, trait, self, operand))
        return NULL;
    Type *predicate = trait_predicate(c->in, trait, self, operand), *result = NULL;
    use_trait_method(c, expr, predicate, assigns ? op->assignment : op->method);
    Cause *outer = blame_on(c, expr, NULL);
    if (operand)
        c->in->origin.cause->span = expr->name.span;
    if (assigns || op->class == OP_COMPARISON) {
        require(c->in, predicate);
        result = assigns ? type_unit(c->session) : type_primitive(c->session, "bool");
    } else {
        result = project(c, trait, "Output", self, operand);
    }
    c->in->origin.cause = outer;
    select_body_obligations(c);
    return result;
}

Type *check_unary(Checker *c, Node *expr, Expected expected)
{
    Type *operand = structurally_resolve(c, check_expr(c, expr->lhs, expected));
    if (has_error(c, operand))
        return error_type(c);
    Type *result = use_operator(c, expr, operand, NULL);
    if (!result)
        result = report(c, expr->span, "operator that the type lacks");
    bool keeps_type =
        is_integer(operand) ||
        (same_text(expr->name.text, "-") ? is_float(operand) : operand->kind == TY_BOOL);
    if (keeps_type && shallow_resolve(result)->kind == TY_VAR)
        unify(c->in, result, operand);
    return keeps_type ? operand : result;
}

static bool is_builtin(const Operator *op, const Type *lhs, const Type *rhs)
{
    if (op->class == OP_COMPARISON)
        return is_scalar(lhs) && is_scalar(rhs);
    if (op->class == OP_SHIFT || is_integer(lhs))
        return is_integer(lhs) && is_integer(rhs);
    return (is_float(lhs) && is_float(rhs)) ||
           (op->class == OP_BITWISE && lhs->kind == TY_BOOL && rhs->kind == TY_BOOL);
}

/* On numbers, the operands and the result are tied together before any impl is chosen. */
static Type *tie_builtin(Checker *c, const Node *expr, Type *lhs, Type *rhs, Type *result)
{
    const Operator *op = operator_of(expr);
    lhs = through_shared(lhs);
    rhs = through_shared(rhs);
    if (!is_builtin(op, lhs, rhs))
        return result;
    if (op->class != OP_SHIFT && !unify(c->in, lhs, rhs))
        mismatch(c, expr->rhs->span, rhs);
    if (op->class == OP_COMPARISON || expr->kind == N_COMPOUND_ASSIGN)
        return result;
    if (!unify(c->in, result, lhs))
        abandon(c->in, "operator on numbers with a result of another type");
    return lhs;
}

Type *check_binary(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    bool assigns = expr->kind == N_COMPOUND_ASSIGN;
    Type *lhs = check_expr(c, expr->lhs, ANY_TYPE), *rhs = next_var(c->in, TY_VAR);
    if (!assigns && lhs->kind == TY_NEVER)
        lhs = coerce(c, expr->lhs, next_var(c->in, TY_VAR));
    Type *result = has_error(c, lhs) ? NULL : use_operator(c, expr, lhs, rhs);
    check_coerced(c, expr->rhs, rhs);
    if (has_error(c, lhs) || has_error(c, rhs))
        return assigns ? type_unit(c->session) : error_type(c);
    if (assigns && !is_place(c->session, expr->lhs))
        report(c, expr->name.span, "assignment to a value");
    if (!result) {
        Type *error =
            report(c, assigns ? expr->span : expr->name.span, "operator that the type lacks");
        return assigns ? type_unit(c->session) : error;
    }
    bool compares = operator_of(expr)->class == OP_COMPARISON;
    if (assigns || compares)
        adjust_borrow(c, expr->lhs, assigns ? F_MUTABLE : 0);
    if (compares)
        adjust_borrow(c, expr->rhs, 0);
    return tie_builtin(c, expr, shallow_resolve(lhs), resolve_with_obligations(c, rhs), result);
}

Type *check_logical(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *boolean = type_primitive(c->session, "bool");
    if (expr->lhs->kind == N_LET_CONDITION || expr->rhs->kind == N_LET_CONDITION) {
        if (c->session->edition < 2024)
            abandon(c->in, "let chain before edition 2024");
    }
    check_coerced(c, expr->lhs, boolean);
    bool diverges = c->diverges;
    check_coerced(c, expr->rhs, boolean);
    c->diverges = diverges;
    return boolean;
}

Type *check_assignment(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    const Node *target = without_parentheses(expr->lhs);
    if (!is_place(c->session, target) && (target->kind != N_LITERAL || expr->rhs->kind == N_ASSIGN))
        abandon(c->in, "assignment to what is no place");
    Type *place = check_expr(c, expr->lhs, ANY_TYPE),
         *value = check_expr(c, expr->rhs, (Expected){place});
    use_mutably(c, expr->lhs);
    coerce(c, expr->rhs, place);
    if (!is_place(c->session, target))
        report(c, expr->name.span, "assignment to a value");
    return has_error(c, place) || has_error(c, value) ? error_type(c) : type_unit(c->session);
}
