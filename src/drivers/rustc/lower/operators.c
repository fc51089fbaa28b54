/* Operators on primitives. THIR has nodes for them, where the model calls the trait as for any
 * type. */
#include "lowering.h"

#include <string.h>

typedef struct {
    const char *name, *trait, *method;
} Operator;

static const Operator OPERATORS[] = {
    {"Add", "ops::arith::Add", "add"},     {"Sub", "ops::arith::Sub", "sub"},
    {"Mul", "ops::arith::Mul", "mul"},     {"Div", "ops::arith::Div", "div"},
    {"Rem", "ops::arith::Rem", "rem"},     {"Neg", "ops::arith::Neg", "neg"},
    {"Not", "ops::bit::Not", "not"},       {"BitAnd", "ops::bit::BitAnd", "bitand"},
    {"BitOr", "ops::bit::BitOr", "bitor"}, {"BitXor", "ops::bit::BitXor", "bitxor"},
    {"Shl", "ops::bit::Shl", "shl"},       {"Shr", "ops::bit::Shr", "shr"},
    {"Eq", "cmp::PartialEq", "eq"},        {"Ne", "cmp::PartialEq", "ne"},
    {"Lt", "cmp::PartialOrd", "lt"},       {"Le", "cmp::PartialOrd", "le"},
    {"Gt", "cmp::PartialOrd", "gt"},       {"Ge", "cmp::PartialOrd", "ge"},
};

typedef struct {
    RrNode *value, *ty;
} Operand;

static const Operator *operator_named(const char *name)
{
    return DUMP_ROW(&(Dump){.text = name}, OPERATORS);
}

/* A unary operator has no right operand. */
static RrNode *call_operator(const Lowering *l, const Operator *op, Operand left, Operand right,
                             RrNode *ty)
{
    if (!op)
        return placeholder(l, "unknown operator");
    RrNode *node = rr_push(l->arena, NODE(l, RR_CALL, {RR_F_TY, ty}), RR_F_ARGS, left.value);
    VfList types = {0};
    vf_list_push(l->arena, &types, left.ty);
    if (right.value) {
        rr_push(l->arena, node, RR_F_ARGS, right.value);
        vf_list_push(l->arena, &types, right.ty);
    }
    const char *path = vf_arena_printf(l->arena, "core::%s::%s", op->trait, op->method);
    return set_trait_callee(l, node, (Definition){.path = path, .kind = "fn"}, types);
}

static Operand by_value(const Lowering *l, TypedExpr site, const char *key)
{
    TypedExpr operand = operand_of(site, key);
    return (Operand){lower_typed_expr(l, operand), lower_type_of(l, operand.thir)};
}

static Operand by_reference(const Lowering *l, TypedExpr site, const char *key, bool is_mutable)
{
    TypedExpr operand = operand_of(site, key);
    return (Operand){lower_inserted_borrow(l, operand, is_mutable), lower_type_of(l, operand.thir)};
}

RrNode *lower_literal_expr(const Lowering *l, TypedExpr site)
{
    RrNode *ty = lower_type_of(l, site.thir);
    RrNode *literal = lower_literal(l, dump_path(site.kind, "lit.node"), false, ty);
    if (!dump_flag(site.kind, "neg"))
        return literal;
    return call_operator(l, operator_named("Neg"), (Operand){literal, ty}, (Operand){0}, ty);
}

RrNode *lower_unary(const Lowering *l, TypedExpr site)
{
    return call_operator(l, DUMP_ROW(dump_get(site.kind, "op"), OPERATORS),
                         by_value(l, site, "arg"), (Operand){0}, lower_type_of(l, site.thir));
}

RrNode *lower_binary(const Lowering *l, TypedExpr site)
{
    const Operator *op = DUMP_ROW(dump_get(site.kind, "op"), OPERATORS);
    RrNode *ty = lower_type_of(l, site.thir);
    if (op && g_str_has_prefix(op->trait, "cmp::"))
        return call_operator(l, op, by_reference(l, site, "lhs", false),
                             by_reference(l, site, "rhs", false), ty);
    return call_operator(l, op, by_value(l, site, "lhs"), by_value(l, site, "rhs"), ty);
}

/* Older releases say `Add` for `AddAssign`. */
RrNode *lower_compound_assignment(const Lowering *l, TypedExpr site)
{
    const char *name = dump_text(dump_get(site.kind, "op")), *suffix = strstr(name, "Assign");
    const Operator *plain =
        operator_named(suffix ? vf_arena_strndup(l->arena, name, suffix - name) : name);
    if (!plain)
        return placeholder(l, "operator %s", name);
    Operator op = {name, vf_arena_printf(l->arena, "%sAssign", plain->trait),
                   vf_arena_printf(l->arena, "%s_assign", plain->method)};
    return call_operator(l, &op, by_reference(l, site, "lhs", true), by_value(l, site, "rhs"),
                         lower_type_of(l, site.thir));
}

RrNode *lower_index(const Lowering *l, TypedExpr site)
{
    static const Operator shared = {"Index", "ops::index::Index", "index"};
    static const Operator unique = {"IndexMut", "ops::index::IndexMut", "index_mut"};
    RrNode *element = lower_type_of(l, site.thir);
    RrNode *call = call_operator(
        l, site.is_mutated ? &unique : &shared, by_reference(l, site, "lhs", site.is_mutated),
        by_value(l, site, "index"), rr_ref_type(l->arena, site.is_mutated, element));
    return NODE(l, RR_DEREF, {RR_F_EXPR, call}, {RR_F_TY, element});
}
