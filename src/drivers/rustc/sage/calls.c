/* Paths, calls, operators and struct literals: the expressions that name a Def. */
#include "internal.h"

typedef struct {
    const char *name;         /* rustc's DefKind */
    const char *segment_kind; /* the model's word for it */
} ValueKind;

static const ValueKind FUNCTION_KINDS[] = {
    {.name = "Fn", .segment_kind = "fn"},
    {.name = "AssocFn", .segment_kind = "fn"},
    {.name = "Ctor", .segment_kind = NULL},
};

static const ValueKind CONSTANT_KINDS[] = {
    {.name = "Const", .segment_kind = "const"},
    {.name = "Static", .segment_kind = "static"},
};

/* `res` is `Def(KIND, DefId(…))`, and `kind` is the row for KIND. With no row, it is unknown. */
static Definition resolved_value(const Sage *sage, const Dump *res, const ValueKind *kind)
{
    if (!kind)
        return definition_of_id(sage->lowering, (DefId){0}, NULL);

    DefId id = def_id_read(sage->arena, dump_text(dump_at(res, 1)));
    return definition_of_id(sage->lowering, id, kind->segment_kind);
}

static bool is_known(Definition definition)
{
    return definition.local || definition.path;
}

static bool is_path(const Dump *hir)
{
    return dump_is(dump_get(hir, "kind"), "Path");
}

/* `expr` is THIR's `Adt(AdtExpr { variant_index: 0, … })`. */
static Definition variant_built_by(const Sage *sage, TypedExpr expr)
{
    const Ty *ty = type_of(sage->lowering, expr.thir);
    int index = dump_number(dump_path(expr.kind, "0.variant_index"));
    return definition_of_variant(sage->lowering, ty, index, hir_qpath(expr.hir));
}

/* The function or constructor that `path` names. `expr` is that path, or a call of it. */
static Definition function_named(const Sage *sage, TypedExpr expr, const Dump *path)
{
    const Lowering *lowering = sage->lowering;
    if (!is_path(path))
        return (Definition){0};

    const Dump *res = hir_res(path);
    if (res)
        return resolved_value(sage, res, DUMP_ROW(dump_at(res, 0), FUNCTION_KINDS));

    /* Only type checking resolves a path such as `Self::A` or `T::new`, so ask THIR. */
    if (dump_is(expr.kind, "Adt"))
        return variant_built_by(sage, expr);

    TypedExpr function = expr;
    if (path != expr.hir)
        function = peel_scopes(lowering, typed_expr_of(lowering, path));
    const Ty *ty = type_of(lowering, function.thir);
    if (ty->kind != TY_FN_DEF)
        return (Definition){0};
    return definition_of_id(lowering, ty->def, "fn");
}

static RrNode *new_call(Sage *sage, RrNode *target, TypedExpr expr)
{
    RrNode *ty = sage_type_of(sage, expr.thir);
    return NODE(sage->lowering, RR_CALL, {RR_F_TARGET, target}, {RR_F_TY, ty});
}

static void add_args(Sage *sage, RrNode *call, const Dump *args)
{
    DUMP_EACH (arg, args)
        rr_push(sage->arena, call, RR_F_ARGS, sage_expr(sage, arg, SHOW_NONE));
}

RrNode *sage_path(Sage *sage, TypedExpr expr)
{
    /* Sage prints a function that is only named as a call with no arguments. */
    Definition function = function_named(sage, expr, expr.hir);
    if (is_known(function))
        return new_call(sage, sage_def(sage, function), expr);

    const Dump *res = hir_res(expr.hir);
    RrNode *node = rr_node(sage->arena, RR_LOCAL);
    if (!dump_is(res, "Local")) {
        sage_mark_partial(sage, "a const, a static or Self, which Sage prints as debug text");
        return rr_set_text(node, RR_F_NAME, "?path");
    }

    gpointer id = hir_id_key(res);
    const Dump *binding = hir_node(sage->lowering->hir, id);
    rr_set_number(node, RR_F_INDEX, GPOINTER_TO_UINT(g_hash_table_lookup(sage->locals, id)));
    return rr_set_text(node, RR_F_NAME, ident_name(sage->arena, dump_at(binding, 2)));
}

static RrNode *call_target(Sage *sage, TypedExpr call, const Dump *callee)
{
    Definition definition = function_named(sage, call, callee);
    if (!is_known(definition) && is_path(callee)) {
        const Dump *res = hir_res(callee);
        definition = resolved_value(sage, res, DUMP_ROW(dump_at(res, 0), CONSTANT_KINDS));
    }

    if (!is_known(definition))
        return sage_unknown_def(sage, "a callee that is a value or Self");
    return sage_def(sage, definition);
}

/* HIR: `Call(callee, [args])` */
RrNode *sage_call(Sage *sage, TypedExpr expr)
{
    RrNode *target = call_target(sage, expr, dump_path(expr.hir, "kind.0"));
    RrNode *call = new_call(sage, target, expr);
    add_args(sage, call, dump_path(expr.hir, "kind.1"));
    return call;
}

/* `model` is the model's node for the same call, which has the target and the trait. `owner_args`
 * are the type arguments of the method's impl or trait; a trait's start with Self. */
static RrNode *method_call_from_model(Sage *sage, const RrNode *model, VfList owner_args,
                                      TypedExpr expr)
{
    RrNode *target = sage_def_from_model(sage, rr_get(model, RR_F_TARGET));
    RrNode *call = new_call(sage, target, expr);
    rr_set_list(sage->arena, call, RR_F_OWNER_TYPE_ARGS, owner_args);

    const RrNode *model_dispatch = rr_get(model, RR_F_DISPATCH);
    if (!model_dispatch || owner_args.len == 0)
        return call;

    RrNode *trait = sage_def_from_model(sage, rr_get(model_dispatch, RR_F_TRAIT_TARGET));
    RrNode *dispatch = NODE(sage->lowering, RR_STATIC_TRAIT, {RR_F_SELF_TY, owner_args.at[0]},
                            {RR_F_TRAIT_TARGET, trait});
    for (guint i = 1; i < owner_args.len; i++)
        rr_push(sage->arena, dispatch, RR_F_TRAIT_TYPE_ARGS, owner_args.at[i]);
    return rr_set(call, RR_F_DISPATCH, dispatch);
}

/* Converts THIR's `Call { fun: e1, args: [e2, …] }` for a method or an overloaded operator. The
 * caller adds the arguments. */
static RrNode *new_method_call(Sage *sage, TypedExpr expr)
{
    const Lowering *lowering = sage->lowering;
    TypedExpr function = operand_of(expr, "fun");
    function.hir = NULL;
    const Ty *ty = type_of(lowering, function.thir);
    const Ty *receiver = type_of(lowering, operand_of(expr, "args.0").thir);

    Definition callee = definition_of_id(lowering, ty->def, "fn");
    RrNode *model =
        set_callee(lowering, rr_node(sage->arena, RR_CALL), callee, ty->args, &function, receiver);

    /* The generic arguments of the impl or trait come first, then the method's own. */
    guint owner_count = ty->args.len - rr_get_list(model, RR_F_METHOD_TYPE_ARGS).len;
    VfList owner_args = sage_type_args(sage, ty->args, 0, owner_count);
    RrNode *call = method_call_from_model(sage, model, owner_args, expr);
    VfList method_args = sage_type_args(sage, ty->args, owner_count, ty->args.len);
    return rr_set_list(sage->arena, call, RR_F_METHOD_TYPE_ARGS, method_args);
}

/* HIR: `MethodCall(segment, receiver, [args], span)` */
RrNode *sage_method_call(Sage *sage, TypedExpr expr)
{
    RrNode *call = new_method_call(sage, expr);
    RrNode *receiver = sage_expr(sage, dump_path(expr.hir, "kind.1"), SHOW_DEREFS_AND_BORROWS);
    rr_push(sage->arena, call, RR_F_ARGS, receiver);
    add_args(sage, call, dump_path(expr.hir, "kind.2"));
    return call;
}

static bool is_comparison(const Dump *op)
{
    static const char *const names[] = {"Eq", "Ne", "Lt", "Le", "Gt", "Ge", NULL};
    return g_strv_contains(names, dump_text(op));
}

static RrNode *borrow(Sage *sage, RrNode *operand, RrNode *operand_ty)
{
    RrNode *ty = rr_ref_type(sage->arena, /*is_mutable=*/false, operand_ty);
    return NODE(sage->lowering, RR_REF, {RR_F_EXPR, operand}, {RR_F_TY, ty});
}

/* Sage shows even an operator on primitive types as a call of its trait's method. */
static RrNode *primitive_operator(Sage *sage, TypedExpr expr, RrNode *lhs, RrNode *rhs)
{
    /* With no body to find the operands in, the model's node has only the operator. */
    RrNode *model = lower_binary(sage->lowering, (TypedExpr){.thir = expr.thir, .kind = expr.kind});
    if (model->kind != RR_CALL)
        return sage_unsupported(sage, "an unknown operator");

    RrNode *lhs_ty = sage_type_of(sage, operand_of(expr, "lhs").thir);
    RrNode *rhs_ty = sage_type_of(sage, operand_of(expr, "rhs").thir);
    VfList trait_args = {0};
    vf_list_push(sage->arena, &trait_args, lhs_ty);
    vf_list_push(sage->arena, &trait_args, rhs_ty);

    /* The methods of PartialEq and PartialOrd take references. */
    if (is_comparison(dump_get(expr.kind, "op"))) {
        lhs = borrow(sage, lhs, lhs_ty);
        rhs = borrow(sage, rhs, rhs_ty);
    }

    RrNode *call = method_call_from_model(sage, model, trait_args, expr);
    rr_push(sage->arena, call, RR_F_ARGS, lhs);
    return rr_push(sage->arena, call, RR_F_ARGS, rhs);
}

static RrNode *logical_operator(Sage *sage, TypedExpr expr, RrNode *lhs, RrNode *rhs)
{
    RrNode *ty = sage_type_of(sage, expr.thir);
    RrNode *node =
        NODE(sage->lowering, RR_BINARY_OP, {RR_F_LHS, lhs}, {RR_F_RHS, rhs}, {RR_F_TY, ty});
    bool is_and = dump_is(dump_get(expr.kind, "op"), "And");
    return rr_set_text(node, RR_F_OP, is_and ? "and" : "or");
}

/* HIR: `Binary(op, lhs, rhs)`. THIR makes that a LogicalOp, a Binary or, if overloaded, a Call. */
RrNode *sage_binary(Sage *sage, TypedExpr expr)
{
    bool is_logical = dump_is(expr.kind, "LogicalOp");
    ShownAdjustments shown = is_logical ? SHOW_NONE : SHOW_DEREFS_AND_BORROWS;
    RrNode *lhs = sage_expr(sage, dump_path(expr.hir, "kind.1"), shown);
    RrNode *rhs = sage_expr(sage, dump_path(expr.hir, "kind.2"), shown);

    if (is_logical)
        return logical_operator(sage, expr, lhs, rhs);
    if (dump_is(expr.kind, "Binary"))
        return primitive_operator(sage, expr, lhs, rhs);

    RrNode *call = new_method_call(sage, expr);
    rr_push(sage->arena, call, RR_F_ARGS, lhs);
    return rr_push(sage->arena, call, RR_F_ARGS, rhs);
}

static bool is_variant(Definition definition)
{
    if (definition.local)
        return dump_is(definition.local->node, "Variant");
    return g_strcmp0(definition.kind, "variant") == 0;
}

static RrNode *struct_target(Sage *sage, TypedExpr expr)
{
    const Dump *qpath = hir_qpath(expr.hir);
    const Dump *res = hir_res(qpath);
    if (dump_is(res, "Def"))
        return sage_def(sage, definition_of_res(sage->lowering, res));

    /* Older releases desugar a range to a struct literal whose path is a LangItem. */
    Definition built = variant_built_by(sage, expr);
    if (is_variant(built) || dump_is(qpath, "LangItem"))
        return sage_def(sage, built);
    return sage_unknown_def(sage, "a struct literal that names Self or an associated type");
}

/* HIR: `Struct(qpath, [ExprField { ident: x#0, expr: … }], base)` */
RrNode *sage_struct_literal(Sage *sage, TypedExpr expr)
{
    RrNode *target = struct_target(sage, expr);
    RrNode *ty = sage_type_of(sage, expr.thir);
    RrNode *node = NODE(sage->lowering, RR_STRUCT_LIT, {RR_F_TARGET, target}, {RR_F_TY, ty});

    DUMP_EACH (field, dump_path(expr.hir, "kind.1")) {
        RrNode *value = sage_expr(sage, dump_get(field, "expr"), SHOW_NONE);
        RrNode *init = NODE(sage->lowering, RR_FIELD_INIT, {RR_F_VALUE, value});
        rr_set_text(init, RR_F_NAME, ident_name(sage->arena, dump_get(field, "ident")));
        rr_push(sage->arena, node, RR_F_FIELDS, init);
    }
    return node;
}
