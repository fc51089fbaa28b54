/* Expressions: the dispatch on THIR's kinds, and the kinds that need no file of their own. */
#include "lowering.h"

/* A VarRef, or in a closure an UpvarRef. */
static RrNode *lower_local(const Lowering *l, TypedExpr expr)
{
    const char *id_field = dump_is(expr.kind, "VarRef") ? "id" : "var_hir_id";
    gpointer id = hir_id_key(dump_get(expr.kind, id_field));

    /* Binding(mode, id, ident, subpattern) */
    const Dump *binding = hir_node(l->hir, id);
    const char *name = ident_name(l->arena, dump_at(binding, 2));
    return rr_set_local(rr_node(l->arena, RR_LOCAL), name, id);
}

static RrNode *lower_const_param(const Lowering *l, TypedExpr expr)
{
    RrNode *param = lower_param_type(l, hir_res_def(l->hir, hir_res(expr.hir)));
    if (param->kind != RR_PARAM_TYPE)
        return param;

    RrNode *node = NODE(l, RR_CONST_ARG, {RR_F_TY, lower_type_of(l, expr.thir)});
    rr_set_number(node, RR_F_INDEX, rr_get_number(param, RR_F_INDEX));
    return rr_set_text(node, RR_F_NAME, rr_get_text(param, RR_F_NAME));
}

static RrNode *lower_tuple_or_array(const Lowering *l, TypedExpr expr)
{
    RrKind kind = dump_is(expr.kind, "Tuple") ? RR_TUPLE_LIT : RR_ARRAY_LIT;
    RrNode *node = NODE(l, kind, {RR_F_TY, lower_type_of(l, expr.thir)});
    return rr_set_list(l->arena, node, RR_F_ELEMENTS, lower_operands(l, expr, "fields"));
}

/* `[value; N]`. The length is in the type. */
static RrNode *lower_repeat(const Lowering *l, TypedExpr expr)
{
    RrNode *value = lower_operand(l, expr, "value");
    return NODE(l, RR_REPEAT, {RR_F_VALUE, value}, {RR_F_TY, lower_type_of(l, expr.thir)});
}

static RrNode *lower_never_to_any(const Lowering *l, TypedExpr expr)
{
    RrNode *source = lower_operand(l, expr, "source");
    return NODE(l, RR_NEVER_TO_ANY, {RR_F_EXPR, source}, {RR_F_TY, lower_type_of(l, expr.thir)});
}

static RrNode *lower_logical_op(const Lowering *l, TypedExpr expr)
{
    bool is_and = dump_is(dump_get(expr.kind, "op"), "And");

    RrNode *node = rr_node(l->arena, RR_BINARY_OP);
    rr_set_text(node, RR_F_OP, is_and ? "and" : "or");
    rr_set(node, RR_F_LHS, lower_operand(l, expr, "lhs"));
    rr_set(node, RR_F_RHS, lower_operand(l, expr, "rhs"));
    return rr_set(node, RR_F_TY, lower_type_of(l, expr.thir));
}

static RrNode *lower_assignment(const Lowering *l, TypedExpr expr)
{
    TypedExpr place = operand_of(expr, "lhs");
    place.is_mutated = true;

    RrNode *lhs = lower_typed_expr(l, place);
    RrNode *rhs = lower_operand(l, expr, "rhs");
    return NODE(l, RR_ASSIGN, {RR_F_LHS, lhs}, {RR_F_RHS, rhs});
}

static RrNode *lower_return(const Lowering *l, TypedExpr expr)
{
    return NODE(l, RR_RETURN, {RR_F_VALUE, lower_optional_operand(l, expr, "value")});
}

static RrNode *lower_become(const Lowering *l, TypedExpr expr)
{
    return NODE(l, RR_BECOME, {RR_F_VALUE, lower_operand(l, expr, "value")});
}

static RrNode *lower_yield(const Lowering *l, TypedExpr expr)
{
    RrNode *value = lower_operand(l, expr, "value");
    return NODE(l, RR_YIELD, {RR_F_VALUE, value}, {RR_F_TY, lower_type_of(l, expr.thir)});
}

/* A Use only turns a place into a value, which the model doesn't show. */
static RrNode *lower_use(const Lowering *l, TypedExpr expr)
{
    return lower_operand(l, expr, "source");
}

/* The operand of `Enum::Variant as T`. THIR has only its discriminant, so we rebuild the path and
 * its type from HIR, which lacks the type arguments. */
static RrNode *lower_cast_variant(const Lowering *l, const Dump *hir)
{
    Definition variant = definition_of_res(l, hir_res(hir));
    Definition enum_def = definition_parent(l, variant, "enum");
    if (enum_def.local && enum_def.local->params.len > 0)
        return placeholder(l, "cast of a generic enum's variant");

    RrNode *target = lower_def(l, variant);
    RrNode *ty = NODE(l, RR_DEF_TYPE, {RR_F_TARGET, lower_def(l, enum_def)});
    return NODE(l, RR_PATH, {RR_F_TARGET, target}, {RR_F_TY, ty});
}

static RrNode *lower_cast(const Lowering *l, TypedExpr expr)
{
    const Dump *operand = dump_path(expr.hir, "kind.0");
    bool is_in_thir = typed_expr_of(l, operand).thir != NULL;

    RrNode *value = is_in_thir ? lower_expr(l, operand) : lower_cast_variant(l, operand);
    return NODE(l, RR_CAST, {RR_F_EXPR, value}, {RR_F_TY, lower_type_of(l, expr.thir)});
}

typedef struct {
    const char *name; /* of a variant of THIR's ExprKind */
    RrNode *(*lower)(const Lowering *l, TypedExpr expr);
} ExprRule;

/* The search is linear, so the commonest kinds come first. */
static const ExprRule RULES[] = {
    {.name = "VarRef", .lower = lower_local},
    {.name = "UpvarRef", .lower = lower_local},
    {.name = "Literal", .lower = lower_literal_expr},
    {.name = "Call", .lower = lower_call},
    {.name = "Block", .lower = lower_block_expr},
    {.name = "Deref", .lower = lower_deref},
    {.name = "Borrow", .lower = lower_borrow},
    {.name = "RawBorrow", .lower = lower_raw_borrow},
    {.name = "Field", .lower = lower_field},
    {.name = "Index", .lower = lower_index},
    {.name = "NeverToAny", .lower = lower_never_to_any},
    {.name = "PointerCoercion", .lower = lower_coercion},
    {.name = "Adt", .lower = lower_adt},
    {.name = "ZstLiteral", .lower = lower_function_path},
    {.name = "NamedConst", .lower = lower_const_path},
    {.name = "ConstParam", .lower = lower_const_param},
    {.name = "Tuple", .lower = lower_tuple_or_array},
    {.name = "Array", .lower = lower_tuple_or_array},
    {.name = "Repeat", .lower = lower_repeat},
    {.name = "Unary", .lower = lower_unary},
    {.name = "Binary", .lower = lower_binary},
    {.name = "LogicalOp", .lower = lower_logical_op},
    {.name = "Assign", .lower = lower_assignment},
    {.name = "AssignOp", .lower = lower_compound_assignment},
    {.name = "If", .lower = lower_if},
    {.name = "Let", .lower = lower_let_condition},
    {.name = "Match", .lower = lower_match},
    {.name = "Loop", .lower = lower_loop},
    {.name = "Break", .lower = lower_jump},
    {.name = "Continue", .lower = lower_jump},
    {.name = "Return", .lower = lower_return},
    {.name = "Closure", .lower = lower_closure},
    {.name = "ConstBlock", .lower = lower_const_block},
    {.name = "Use", .lower = lower_use},
    {.name = "Become", .lower = lower_become},
    {.name = "Yield", .lower = lower_yield},
    {.name = "InlineAsm", .lower = lower_asm},
};

static RrNode *lower_by_kind(const Lowering *l, TypedExpr expr)
{
    const ExprRule *rule = DUMP_ROW(expr.kind, RULES);
    if (!rule)
        return placeholder(l, "expression %s", dump_text(expr.kind));
    return rule->lower(l, expr);
}

static RrNode *lower_unadjusted(const Lowering *l, TypedExpr expr)
{
    RrNode *macro = lower_macro(l, expr);
    if (macro)
        return macro;

    /* THIR has one of several kinds for `as`, depending on what it converts, so HIR must tell. */
    if (dump_is(dump_get(expr.hir, "kind"), "Cast"))
        return lower_cast(l, expr);
    return lower_by_kind(l, expr);
}

RrNode *lower_typed_expr(const Lowering *l, TypedExpr expr)
{
    expr = peel_scopes(l, expr);
    if (!expr.thir)
        return placeholder(l, "expression that rustc gives no type");

    /* An adjustment shares its HIR node with what it wraps, so only its THIR kind describes it. */
    RrNode *node = is_adjustment(expr) ? lower_by_kind(l, expr) : lower_unadjusted(l, expr);
    return set_expr_span(l, node, expr.hir);
}

RrNode *lower_expr(const Lowering *l, const Dump *hir)
{
    return lower_typed_expr(l, typed_expr_of(l, hir));
}

RrNode *lower_optional_expr(const Lowering *l, const Dump *hir)
{
    return hir ? lower_expr(l, hir) : NULL;
}

RrNode *lower_operand(const Lowering *l, TypedExpr parent, const char *path)
{
    return lower_typed_expr(l, operand_of(parent, path));
}

RrNode *lower_optional_operand(const Lowering *l, TypedExpr parent, const char *path)
{
    TypedExpr operand = operand_of(parent, path);
    return operand.thir ? lower_typed_expr(l, operand) : NULL;
}

VfList lower_operands(const Lowering *l, TypedExpr parent, const char *key)
{
    VfList operands = {0};
    DUMP_EACH (reference, dump_get(parent.kind, key))
        vf_list_push(l->arena, &operands, lower_typed_expr(l, typed_expr_at(parent, reference)));
    return operands;
}

RrNode *lower_body(const Lowering *l, const Dump *owner)
{
    const Dump *body = hir_body(l->hir, owner);
    if (!body)
        return NULL;
    return lower_expr(l, dump_get(body, "value"));
}
