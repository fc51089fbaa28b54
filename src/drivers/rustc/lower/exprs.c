/* Expressions: the walk over THIR, and the kinds that need no file of their own. */
#include "lowering.h"

TypedExpr typed_expr_of(const Lowering *l, const Dump *hir)
{
    ThirNode found = thir_find(l->program->thir, hir);
    return (TypedExpr){found.body, found.node, dump_get(found.node, "kind"), hir};
}

TypedExpr typed_expr_at(TypedExpr parent, const Dump *reference)
{
    const Dump *expr = thir_expr(parent.body, reference);
    return (TypedExpr){parent.body, expr, dump_get(expr, "kind"), parent.hir};
}

TypedExpr operand_of(TypedExpr parent, const char *key)
{
    return typed_expr_at(parent, dump_path(parent.kind, key));
}

TypedExpr peel_scopes(const Lowering *l, TypedExpr site)
{
    while (dump_is(site.kind, "Scope")) {
        TypedExpr value = operand_of(site, "value");
        value.hir = hir_node(l->hir, thir_hir_id(site.kind));
        value.is_mutated = site.is_mutated;
        site = value;
    }
    return site;
}

VfList lower_operands(const Lowering *l, TypedExpr site, const char *key)
{
    VfList list = {0};
    DUMP_EACH (reference, dump_get(site.kind, key))
        vf_list_push(l->arena, &list, lower_typed_expr(l, typed_expr_at(site, reference)));
    return list;
}

static RrNode *lower_operand(const Lowering *l, TypedExpr site, const char *key)
{
    return lower_typed_expr(l, operand_of(site, key));
}

static RrNode *lower_local(const Lowering *l, TypedExpr site)
{
    const Dump *id = dump_get(site.kind, dump_is(site.kind, "VarRef") ? "id" : "var_hir_id");
    const Dump *binding = hir_node(l->hir, hir_id_key(id));
    return rr_set_local(rr_node(l->arena, RR_LOCAL), ident_name(l->arena, dump_at(binding, 2)),
                        hir_id_key(id));
}

static RrNode *lower_const_param(const Lowering *l, TypedExpr site)
{
    RrNode *param = lower_param_type(l, hir_res_def(l->hir, hir_res(site.hir)));
    if (param->kind != RR_PARAM_TYPE)
        return param;
    RrNode *node = NODE(l, RR_CONST_ARG, {RR_F_TY, lower_type_of(l, site.thir)});
    rr_set_number(node, RR_F_INDEX, rr_get_number(param, RR_F_INDEX));
    return rr_set_text(node, RR_F_NAME, rr_get_text(param, RR_F_NAME));
}

static RrNode *lower_elements(const Lowering *l, TypedExpr site)
{
    RrNode *node = NODE(l, dump_is(site.kind, "Tuple") ? RR_TUPLE_LIT : RR_ARRAY_LIT,
                        {RR_F_TY, lower_type_of(l, site.thir)});
    return rr_set_list(l->arena, node, RR_F_ELEMENTS, lower_operands(l, site, "fields"));
}

static RrNode *lower_repeat(const Lowering *l, TypedExpr site)
{
    return NODE(l, RR_REPEAT, {RR_F_VALUE, lower_operand(l, site, "value")},
                {RR_F_TY, lower_type_of(l, site.thir)});
}

static RrNode *lower_never_to_any(const Lowering *l, TypedExpr site)
{
    RrNode *source = lower_operand(l, site, "source");
    return NODE(l, RR_NEVER_TO_ANY, {RR_F_EXPR, source}, {RR_F_TY, lower_type_of(l, site.thir)});
}

static RrNode *lower_logical(const Lowering *l, TypedExpr site)
{
    RrNode *node =
        NODE(l, RR_BINARY_OP, {RR_F_LHS, lower_operand(l, site, "lhs")},
             {RR_F_RHS, lower_operand(l, site, "rhs")}, {RR_F_TY, lower_type_of(l, site.thir)});
    return rr_set_text(node, RR_F_OP, dump_is(dump_get(site.kind, "op"), "And") ? "and" : "or");
}

static RrNode *lower_assignment(const Lowering *l, TypedExpr site)
{
    TypedExpr place = operand_of(site, "lhs");
    place.is_mutated = true;
    return NODE(l, RR_ASSIGN, {RR_F_LHS, lower_typed_expr(l, place)},
                {RR_F_RHS, lower_operand(l, site, "rhs")});
}

static RrNode *lower_return(const Lowering *l, TypedExpr site)
{
    TypedExpr value = operand_of(site, "value");
    return NODE(l, RR_RETURN, {RR_F_VALUE, value.thir ? lower_typed_expr(l, value) : NULL});
}

static RrNode *lower_source(const Lowering *l, TypedExpr site)
{
    return lower_operand(l, site, "source");
}

/* THIR has the discriminant of `Enum::Variant as T` in place of the variant, and so not its type.
 */
static RrNode *lower_cast_variant(const Lowering *l, const Dump *hir)
{
    Definition variant = definition_of_res(l, hir_res(hir));
    Definition type = definition_parent(l, variant, "enum");
    if (type.local && type.local->params.len > 0)
        return placeholder(l, "cast of a generic enum's variant");
    return NODE(l, RR_PATH, {RR_F_TARGET, lower_def(l, variant)},
                {RR_F_TY, NODE(l, RR_DEF_TYPE, {RR_F_TARGET, lower_def(l, type)})});
}

/* By what it does, a cast is one of several THIR nodes. */
static RrNode *lower_cast(const Lowering *l, TypedExpr site)
{
    const Dump *operand = dump_path(site.hir, "kind.0");
    RrNode *value =
        typed_expr_of(l, operand).thir ? lower_expr(l, operand) : lower_cast_variant(l, operand);
    return NODE(l, RR_CAST, {RR_F_EXPR, value}, {RR_F_TY, lower_type_of(l, site.thir)});
}

typedef struct {
    const char *name;
    RrNode *(*lower)(const Lowering *l, TypedExpr site);
} ExprRule;

static const ExprRule RULES[] = {
    {"VarRef", lower_local},
    {"UpvarRef", lower_local},
    {"Literal", lower_literal_expr},
    {"Call", lower_call},
    {"Block", lower_block_expr},
    {"Deref", lower_deref},
    {"Borrow", lower_borrow},
    {"RawBorrow", lower_raw_borrow},
    {"Field", lower_field},
    {"Index", lower_index},
    {"NeverToAny", lower_never_to_any},
    {"PointerCoercion", lower_coercion},
    {"Adt", lower_construction},
    {"ZstLiteral", lower_function_path},
    {"NamedConst", lower_const_path},
    {"ConstParam", lower_const_param},
    {"Tuple", lower_elements},
    {"Array", lower_elements},
    {"Repeat", lower_repeat},
    {"Unary", lower_unary},
    {"Binary", lower_binary},
    {"LogicalOp", lower_logical},
    {"Assign", lower_assignment},
    {"AssignOp", lower_compound_assignment},
    {"If", lower_if},
    {"Let", lower_let_condition},
    {"Match", lower_match},
    {"Loop", lower_loop},
    {"Break", lower_jump},
    {"Continue", lower_jump},
    {"Return", lower_return},
    {"Closure", lower_closure},
    {"ConstBlock", lower_const_block},
    {"Use", lower_source},
};

static RrNode *lower_by_kind(const Lowering *l, TypedExpr site)
{
    const ExprRule *rule = DUMP_ROW(site.kind, RULES);
    return rule ? rule->lower(l, site) : placeholder(l, "expression %s", dump_text(site.kind));
}

static RrNode *lower_unadjusted(const Lowering *l, TypedExpr site)
{
    RrNode *macro = lower_macro(l, site);
    if (macro)
        return macro;
    return dump_is(dump_get(site.hir, "kind"), "Cast") ? lower_cast(l, site)
                                                       : lower_by_kind(l, site);
}

RrNode *lower_typed_expr(const Lowering *l, TypedExpr site)
{
    site = peel_scopes(l, site);
    if (!site.thir)
        return placeholder(l, "expression that rustc gives no type");
    return set_expr_span(
        l, is_adjustment(site) ? lower_by_kind(l, site) : lower_unadjusted(l, site), site.hir);
}

RrNode *lower_expr(const Lowering *l, const Dump *hir)
{
    return lower_typed_expr(l, typed_expr_of(l, hir));
}

RrNode *lower_body(const Lowering *l, const Dump *holder)
{
    const Dump *body = hir_body(l->hir, holder);
    return body ? lower_expr(l, dump_get(body, "value")) : NULL;
}
