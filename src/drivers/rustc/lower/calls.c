/* Calls, paths, and the construction of structs and variants. */
#include "lowering.h"

/* A `call` or a `path` for an expression whose type is a TY_FN_DEF. */
static RrNode *lower_function_use(const Lowering *l, RrKind kind, TypedExpr function,
                                  const Ty *receiver)
{
    const Ty *ty = type_of(l, function.thir);
    Definition callee = definition_of_id(l, ty->def, "fn");
    return set_callee(l, rr_node(l->arena, kind), callee, ty->args, &function, receiver);
}

/* `format_args!` expands to a call such as `Arguments::new_v1(…)`, which lower_macro knows by its
 * span. In `(format_args!(…))` it has the span of the parentheses instead, and so arrives here. */
static bool is_format_args_expansion(const Lowering *l, const Dump *hir)
{
    const Dump *qpath = hir_qpath(hir);
    if (g_strcmp0(qself_head(l, qpath), "Arguments") != 0)
        return false;

    const char *function = dump_text(dump_path(qpath, "1.ident"));
    return g_str_has_prefix(function, "new") || g_str_has_prefix(function, "from_str");
}

/* THIR has a Call for a method call and for an overloaded operator too. */
RrNode *lower_call(const Lowering *l, TypedExpr expr)
{
    if (!is_adjustment(expr) && is_range(l, expr.hir))
        return lower_range_call(l, expr);
    if (is_format_args_expansion(l, expr.hir))
        return placeholder(l, "format_args! in parentheses");

    /* The function has a HIR node only if the program wrote it, and then its Scope says which. */
    TypedExpr function = operand_of(expr, "fun");
    function.hir = NULL;
    function = peel_scopes(l, function);

    RrNode *node = NULL;
    if (dump_is(function.kind, "ZstLiteral") && type_of(l, function.thir)->kind == TY_FN_DEF) {
        const Ty *receiver = type_of(l, operand_of(expr, "args.0").thir);
        node = lower_function_use(l, RR_CALL, function, receiver);
    } else {
        node = NODE(l, RR_CALL_VALUE, {RR_F_CALLEE, lower_typed_expr(l, function)});
    }

    rr_set_list(l->arena, node, RR_F_ARGS, lower_operands(l, expr, "args"));
    return rr_set(node, RR_F_TY, lower_type_of(l, expr.thir));
}

/* A `call` or a `path` for a struct or a variant, which gives a value of type `ty`. */
static RrNode *lower_constructor_use(const Lowering *l, RrKind kind, const Ty *ty,
                                     Definition variant)
{
    RrNode *node = NODE(l, kind, {RR_F_TARGET, lower_def(l, variant)}, {RR_F_TY, lower_ty(l, ty)});
    return rr_set_list(l->arena, node, RR_F_OWNER_TYPE_ARGS, lower_ty_args(l, ty));
}

RrNode *lower_function_path(const Lowering *l, TypedExpr expr)
{
    /* A unit struct that is written as `Self` is a ZstLiteral too. */
    const Ty *ty = type_of(l, expr.thir);
    if (ty->kind != TY_FN_DEF)
        return lower_constructor_use(l, RR_PATH, ty, definition_of_type(l, ty));

    RrNode *node = lower_function_use(l, RR_PATH, expr, NULL);
    return rr_set(node, RR_F_TY, lower_ty(l, ty));
}

RrNode *lower_const_path(const Lowering *l, TypedExpr expr)
{
    DefId id = def_id_read(l->arena, dump_text(dump_get(expr.kind, "def_id")));

    VfList args = {0};
    DUMP_EACH (arg, dump_get(expr.kind, "args")) {
        const Ty *ty = thir_type(l->program->thir, arg);
        if (ty->kind != TY_LIFETIME)
            vf_list_push(l->arena, &args, ty);
    }

    RrNode *node = NODE(l, RR_PATH, {RR_F_TY, lower_type_of(l, expr.thir)});
    return set_callee(l, node, definition_of_id(l, id, "const"), args, &expr, NULL);
}

/* In HIR, `S { a: 1, ..base }` is Struct(qpath, fields, Base(base)). */
static RrNode *lower_struct_literal(const Lowering *l, TypedExpr expr, Definition variant)
{
    RrNode *node = NODE(l, RR_STRUCT_LIT, {RR_F_TARGET, lower_def(l, variant)},
                        {RR_F_TY, lower_type_of(l, expr.thir)});

    DUMP_EACH (field, dump_path(expr.hir, "kind.1")) {
        RrNode *init = NODE(l, RR_FIELD_INIT, {RR_F_VALUE, lower_expr(l, dump_get(field, "expr"))});
        rr_set_text(init, RR_F_NAME, ident_name(l->arena, dump_get(field, "ident")));
        rr_push(l->arena, node, RR_F_FIELDS, init);
    }

    const Dump *base = dump_path(expr.hir, "kind.2.0");
    return rr_set(node, RR_F_BASE, lower_optional_expr(l, base));
}

/* THIR has one node, Adt, for `S { a }`, `S(a)` and `S`. HIR tells them apart. */
RrNode *lower_adt(const Lowering *l, TypedExpr expr)
{
    if (is_range(l, expr.hir))
        return lower_range_struct(l, expr);

    const Ty *ty = type_of(l, expr.thir);
    int index = dump_number(dump_path(expr.kind, "0.variant_index"));
    Definition variant = definition_of_variant(l, ty, index, hir_qpath(expr.hir));

    const Dump *hir_kind = dump_get(expr.hir, "kind");
    if (dump_is(hir_kind, "Struct"))
        return lower_struct_literal(l, expr, variant);
    if (!dump_is(hir_kind, "Call"))
        return lower_constructor_use(l, RR_PATH, ty, variant);

    RrNode *node = lower_constructor_use(l, RR_CALL, ty, variant);
    DUMP_EACH (arg, dump_at(hir_kind, 1))
        rr_push(l->arena, node, RR_F_ARGS, lower_expr(l, arg));
    return node;
}
