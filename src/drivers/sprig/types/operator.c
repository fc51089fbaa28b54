/* Operators on the primitive types. Any other needs the library's impls. */
#include "traits/operators.h"
#include "types/checker.h"

static bool is_scalar(const Type *type)
{
    return is_integer(type) || is_float(type) || type->kind == TY_BOOL || type->kind == TY_CHAR;
}

static Type *through_shared(Type *type)
{
    return type->kind == TY_REF && !type->flags ? type_arg(type, 0) : type;
}

static bool accepts(const Operator *op, const Type *type)
{
    if (op->class == OP_COMPARISON)
        return is_scalar(type);
    if (op->class == OP_SHIFT || is_integer(type))
        return is_integer(type);
    return same_text(op->module, "bit") ? type->kind == TY_BOOL : is_float(type);
}

/* Whether sprig knows all the operators that the type has. */
static bool is_closed(const Checker *c, const Type *type)
{
    bool is_bare = type->kind == TY_ADT && !node_attribute(type->def->node, "derive");
    return !c->program->crate->has_unknown_impls &&
           (is_scalar(type) || type->kind == TY_STR || is_bare);
}

static bool is_unsigned(const Type *type)
{
    return type->kind == TY_INT && type->name[0] == 'u';
}

Type *check_unary(Checker *c, Node *expr, Expected expected)
{
    const Operator *op = operator_of(expr);
    Type *operand = structure_of(c, check_expr(c, expr->lhs, expected)),
         *value = through_shared(operand);
    if (has_error(c, operand))
        return error_type(c);
    if (!accepts(op, value) || (same_text(op->spelling, "-") && is_unsigned(value))) {
        if (!is_closed(c, value))
            abandon(c->in, "overloaded operator");
        Type *error = report(c, expr->span, "operator that the type lacks");
        return is_integer(operand) || is_float(operand) ? operand : error;
    }
    vf_list_push(c->session->arena, &typed(c->session, expr)->args, operand);
    return value;
}

void finish_negation(Checker *c, const Node *negation)
{
    if (negation->typed->args.len && is_unsigned(known(negation->typed->type)))
        report(c, negation->span, "negation of an unsigned number");
}

static bool is_same_family(const Type *a, const Type *b)
{
    return (is_integer(a) && is_integer(b)) || (is_float(a) && is_float(b)) || a->kind == b->kind;
}

static Type *check_comparison(Checker *c, Node *expr, Type *lhs)
{
    Type *result = type_primitive(c->session, "bool");
    /* Such a type compares only with itself, so the right side is coerced to it. */
    if ((is_scalar(lhs) && !is_variable(lhs) && !c->program->crate->has_unknown_impls) ||
        is_unit(lhs) || lhs->kind == TY_POINTER) {
        check_coerced(c, expr->rhs, lhs);
        return result;
    }
    Type *rhs = structure_of(c, check_coerced(c, expr->rhs, fresh(c->in, TY_VAR)));
    if (has_error(c, rhs))
        return rhs;
    if (lhs->kind == TY_ADT && is_closed(c, lhs))
        return report(c, expr->name.span, "operator that the type lacks");
    bool is_direct = lhs->kind != TY_REF;
    while (lhs->kind == TY_REF && rhs->kind == TY_REF && lhs->flags == rhs->flags) {
        lhs = type_arg(lhs, 0);
        rhs = type_arg(rhs, 0);
    }
    bool is_primitive = is_scalar(lhs) || lhs->kind == TY_STR;
    if (is_primitive && unify(c->in, lhs, rhs))
        return result;
    if (!is_variable(lhs) || !is_scalar(rhs) || !is_direct || !is_closed(c, rhs))
        abandon(c->in, "overloaded operator");
    mismatch(c, expr->rhs->span, rhs);
    report(c, expr->name.span, "operands that don't go together");
    return result;
}

static Type *check_arithmetic(Checker *c, Node *expr, Type *lhs)
{
    const Operator *op = operator_of(expr);
    bool assigns = expr->kind == N_COMPOUND_ASSIGN;
    Type *rhs = structure_of(c, check_coerced(c, expr->rhs, fresh(c->in, TY_VAR)));
    Type *left = assigns ? lhs : through_shared(lhs), *right = through_shared(rhs);
    if (has_error(c, rhs))
        return error_type(c);
    bool is_builtin = accepts(op, left) && is_same_family(left, right);
    if (is_builtin && (op->class == OP_SHIFT || unify(c->in, left, right)))
        return left;

    if (!is_closed(c, left) || !is_closed(c, right))
        abandon(c->in, "overloaded operator");
    if (!accepts(op, left))
        return report(c, assigns ? expr->span : expr->name.span, "operator that the type lacks");
    if (is_builtin)
        mismatch(c, expr->rhs->span, right);
    Type *error = report(c, expr->name.span, "operands that don't go together");
    return is_builtin ? left : error;
}

Type *check_binary(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    bool assigns = expr->kind == N_COMPOUND_ASSIGN;
    Type *lhs = structure_of(c, check_expr(c, expr->lhs, ANY_TYPE));
    if (has_error(c, lhs)) {
        check_expr(c, expr->rhs, ANY_TYPE);
        return error_type(c);
    }
    Type *result = operator_of(expr)->class == OP_COMPARISON ? check_comparison(c, expr, lhs)
                                                             : check_arithmetic(c, expr, lhs);
    if (assigns && !is_place(expr->lhs))
        report(c, expr->name.span, "assignment to a value");
    typed(c->session, expr)->args =
        type_pair(c->session, TY_TUPLE, lhs, adjusted_type(expr->rhs))->args;
    return assigns ? type_unit(c->session) : result;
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
    if (!is_place(target) && (target->kind != N_LITERAL || expr->rhs->kind == N_ASSIGN))
        abandon(c->in, "assignment to what is no place");
    Type *place = check_expr(c, expr->lhs, ANY_TYPE),
         *value = check_expr(c, expr->rhs, (Expected){place});
    coerce(c, expr->rhs, place);
    if (!is_place(target))
        report(c, expr->name.span, "assignment to a value");
    return has_error(c, place) || has_error(c, value) ? error_type(c) : type_unit(c->session);
}
