/* Operators on primitives. THIR has special nodes for them, but the model calls the operator's
 * trait as it does for any other type: `a + b` is `Add::add(a, b)`. */
#include "lowering.h"

#include <string.h>

typedef struct {
    const char *name;  /* in THIR */
    const char *trait; /* its path below `core` */
    const char *method;
} Operator;

static const Operator OPERATORS[] = {
    {.name = "Add", .trait = "ops::arith::Add", .method = "add"},
    {.name = "Sub", .trait = "ops::arith::Sub", .method = "sub"},
    {.name = "Mul", .trait = "ops::arith::Mul", .method = "mul"},
    {.name = "Div", .trait = "ops::arith::Div", .method = "div"},
    {.name = "Rem", .trait = "ops::arith::Rem", .method = "rem"},
    {.name = "Neg", .trait = "ops::arith::Neg", .method = "neg"},
    {.name = "Not", .trait = "ops::bit::Not", .method = "not"},
    {.name = "BitAnd", .trait = "ops::bit::BitAnd", .method = "bitand"},
    {.name = "BitOr", .trait = "ops::bit::BitOr", .method = "bitor"},
    {.name = "BitXor", .trait = "ops::bit::BitXor", .method = "bitxor"},
    {.name = "Shl", .trait = "ops::bit::Shl", .method = "shl"},
    {.name = "Shr", .trait = "ops::bit::Shr", .method = "shr"},
    {.name = "Eq", .trait = "cmp::PartialEq", .method = "eq"},
    {.name = "Ne", .trait = "cmp::PartialEq", .method = "ne"},
    {.name = "Lt", .trait = "cmp::PartialOrd", .method = "lt"},
    {.name = "Le", .trait = "cmp::PartialOrd", .method = "le"},
    {.name = "Gt", .trait = "cmp::PartialOrd", .method = "gt"},
    {.name = "Ge", .trait = "cmp::PartialOrd", .method = "ge"},
};

static const Operator INDEX = {.trait = "ops::index::Index", .method = "index"};
static const Operator INDEX_MUT = {.trait = "ops::index::IndexMut", .method = "index_mut"};

typedef struct {
    RrNode *value; /* the method's argument */
    RrNode *ty;    /* the trait's argument: the operand's type before any borrow */
} Operand;

/* The right operand of a unary operator. */
static const Operand NO_OPERAND = {0};

static const Operator *find_operator(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATORS); i++)
        if (g_str_equal(OPERATORS[i].name, name))
            return &OPERATORS[i];
    return NULL;
}

static const char *operator_name(TypedExpr expr)
{
    return dump_text(dump_get(expr.kind, "op"));
}

/* `op` is NULL for an operator that we don't know. */
static RrNode *call_operator(const Lowering *l, const Operator *op, Operand left, Operand right,
                             RrNode *result_ty)
{
    if (!op)
        return placeholder(l, "unknown operator");

    RrNode *node = NODE(l, RR_CALL, {RR_F_TY, result_ty});
    VfList trait_args = {0};
    rr_push(l->arena, node, RR_F_ARGS, left.value);
    vf_list_push(l->arena, &trait_args, left.ty);
    if (right.value) {
        rr_push(l->arena, node, RR_F_ARGS, right.value);
        vf_list_push(l->arena, &trait_args, right.ty);
    }

    const char *path = vf_arena_printf(l->arena, "core::%s::%s", op->trait, op->method);
    return set_trait_callee(l, node, (Definition){.path = path, .kind = "fn"}, trait_args);
}

static Operand by_value(const Lowering *l, TypedExpr expr, const char *key)
{
    TypedExpr operand = operand_of(expr, key);
    RrNode *value = lower_typed_expr(l, operand);
    return (Operand){.value = value, .ty = lower_type_of(l, operand.thir)};
}

static Operand by_reference(const Lowering *l, TypedExpr expr, const char *key, bool is_mutable)
{
    TypedExpr operand = operand_of(expr, key);
    RrNode *borrow = lower_autoref(l, operand, is_mutable);
    return (Operand){.value = borrow, .ty = lower_type_of(l, operand.thir)};
}

/* THIR folds `-1` into one Literal with the flag `neg`. The model has `Neg::neg(1)`. */
RrNode *lower_literal_expr(const Lowering *l, TypedExpr expr)
{
    RrNode *ty = lower_type_of(l, expr.thir);
    RrNode *literal = lower_literal(l, dump_path(expr.kind, "lit.node"), /*is_negative=*/false, ty);
    if (!dump_flag(expr.kind, "neg"))
        return literal;

    Operand operand = {.value = literal, .ty = ty};
    return call_operator(l, find_operator("Neg"), operand, NO_OPERAND, ty);
}

RrNode *lower_unary(const Lowering *l, TypedExpr expr)
{
    const Operator *op = find_operator(operator_name(expr));
    RrNode *ty = lower_type_of(l, expr.thir);
    return call_operator(l, op, by_value(l, expr, "arg"), NO_OPERAND, ty);
}

RrNode *lower_binary(const Lowering *l, TypedExpr expr)
{
    const Operator *op = find_operator(operator_name(expr));
    RrNode *ty = lower_type_of(l, expr.thir);

    /* `a == b` is `PartialEq::eq(&a, &b)`. */
    bool is_comparison = op && g_str_has_prefix(op->trait, "cmp::");
    if (is_comparison)
        return call_operator(l, op, by_reference(l, expr, "lhs", /*is_mutable=*/false),
                             by_reference(l, expr, "rhs", /*is_mutable=*/false), ty);
    return call_operator(l, op, by_value(l, expr, "lhs"), by_value(l, expr, "rhs"), ty);
}

/* `a += b` is `AddAssign::add_assign(&mut a, b)`. */
RrNode *lower_compound_assignment(const Lowering *l, TypedExpr expr)
{
    /* Newer releases name the operator `AddAssign`, and older ones `Add`. */
    const char *name = operator_name(expr);
    const char *suffix = strstr(name, "Assign");
    const char *base_name = suffix ? vf_arena_strndup(l->arena, name, suffix - name) : name;
    const Operator *base = find_operator(base_name);
    if (!base)
        return placeholder(l, "operator %s", name);

    Operator op = {
        .trait = vf_arena_printf(l->arena, "%sAssign", base->trait),
        .method = vf_arena_printf(l->arena, "%s_assign", base->method),
    };
    RrNode *ty = lower_type_of(l, expr.thir);
    return call_operator(l, &op, by_reference(l, expr, "lhs", /*is_mutable=*/true),
                         by_value(l, expr, "rhs"), ty);
}

/* `a[i]` is `*Index::index(&a, i)`, or `*IndexMut::index_mut(&mut a, i)` where it is mutated. */
RrNode *lower_index(const Lowering *l, TypedExpr expr)
{
    const Operator *op = expr.is_mutated ? &INDEX_MUT : &INDEX;
    RrNode *element_ty = lower_type_of(l, expr.thir);
    RrNode *reference_ty = rr_ref_type(l->arena, expr.is_mutated, element_ty);

    RrNode *call = call_operator(l, op, by_reference(l, expr, "lhs", expr.is_mutated),
                                 by_value(l, expr, "index"), reference_ty);
    return NODE(l, RR_DEREF, {RR_F_EXPR, call}, {RR_F_TY, element_ty});
}
