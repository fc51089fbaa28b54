/* Paths, calls, operators and struct literals: the expressions that name a Def. */
#include "narrowing.h"

typedef struct {
    const char *name, *kind;
} ValueKind;

static const ValueKind FUNCTIONS[] = {{"Fn", "fn"}, {"AssocFn", "fn"}, {"Ctor", NULL}};
static const ValueKind CONSTANTS[] = {{"Const", "const"}, {"Static", "static"}};

static Definition resolved(const Sage *sage, const Dump *res, const ValueKind *kind)
{
    DefId id = kind ? def_id_read(sage->arena, dump_text(dump_at(res, 1))) : (DefId){0};
    return definition_of_id(sage->l, id, kind ? kind->kind : NULL);
}

static bool is_known(Definition definition)
{
    return definition.local || definition.path;
}

static Definition variant_built_by(const Sage *sage, TypedExpr site)
{
    return definition_of_variant(sage->l, type_of(sage->l, site.thir),
                                 dump_number(dump_path(site.kind, "0.variant_index")),
                                 hir_qpath(site.hir));
}

/* The function or constructor that the path at `site`, or the one that it calls, names. */
static Definition function_named(const Sage *sage, TypedExpr site, const Dump *path)
{
    if (!dump_is(dump_get(path, "kind"), "Path"))
        return (Definition){0};
    const Dump *res = hir_res(path);
    if (res)
        return resolved(sage, res, DUMP_ROW(dump_at(res, 0), FUNCTIONS));
    if (dump_is(site.kind, "Adt"))
        return variant_built_by(sage, site);
    TypedExpr value = path == site.hir ? site : peel_scopes(sage->l, typed_expr_of(sage->l, path));
    const Ty *ty = type_of(sage->l, value.thir);
    return ty->kind == TY_FN_DEF ? definition_of_id(sage->l, ty->def, "fn") : (Definition){0};
}

static RrNode *call_of(Sage *sage, RrNode *target, TypedExpr site)
{
    return NODE(sage->l, RR_CALL, {RR_F_TARGET, target}, {RR_F_TY, sage_type_of(sage, site.thir)});
}

static RrNode *with_args(Sage *sage, RrNode *call, const Dump *args)
{
    DUMP_EACH (arg, args)
        rr_push(sage->arena, call, RR_F_ARGS, sage_expr(sage, arg, SHOWS_NONE));
    return call;
}

RrNode *sage_path(Sage *sage, TypedExpr site)
{
    Definition function = function_named(sage, site, site.hir);
    if (is_known(function))
        return call_of(sage, sage_def(sage, function), site);
    const Dump *res = hir_res(site.hir);
    RrNode *node = rr_node(sage->arena, RR_LOCAL);
    if (!dump_is(res, "Local")) {
        sage_note_gap(sage, "a const, a static or Self, which Sage prints as debug text");
        return rr_set_text(node, RR_F_NAME, "?path");
    }
    gpointer id = hir_id_key(res);
    rr_set_number(node, RR_F_INDEX, GPOINTER_TO_UINT(g_hash_table_lookup(sage->locals, id)));
    const Dump *ident = dump_at(hir_node(sage->l->hir, id), 2);
    return rr_set_text(node, RR_F_NAME, ident_name(sage->arena, ident));
}

RrNode *sage_call(Sage *sage, TypedExpr site)
{
    const Dump *path = dump_path(site.hir, "kind.0"), *res = hir_res(path);
    Definition callee = function_named(sage, site, path);
    if (!is_known(callee) && dump_is(dump_get(path, "kind"), "Path"))
        callee = resolved(sage, res, DUMP_ROW(dump_at(res, 0), CONSTANTS));
    RrNode *target = is_known(callee) ? sage_def(sage, callee)
                                      : sage_unknown_def(sage, "a callee that is a value or Self");
    return with_args(sage, call_of(sage, target, site), dump_path(site.hir, "kind.1"));
}

/* `model` is the model's node for the same call, which has the target and the trait. */
static RrNode *method_call_like(Sage *sage, const RrNode *model, VfList owner_args, TypedExpr site)
{
    RrNode *call = call_of(sage, sage_def_from_model(sage, rr_get(model, RR_F_TARGET)), site);
    const RrNode *known = rr_get(model, RR_F_DISPATCH);
    rr_set_list(sage->arena, call, RR_F_OWNER_TYPE_ARGS, owner_args);
    if (!known || owner_args.len == 0)
        return call;
    RrNode *dispatch =
        NODE(sage->l, RR_STATIC_TRAIT, {RR_F_SELF_TY, owner_args.at[0]},
             {RR_F_TRAIT_TARGET, sage_def_from_model(sage, rr_get(known, RR_F_TRAIT_TARGET))});
    for (guint i = 1; i < owner_args.len; i++)
        rr_push(sage->arena, dispatch, RR_F_TRAIT_TYPE_ARGS, owner_args.at[i]);
    return rr_set(call, RR_F_DISPATCH, dispatch);
}

/* Without its arguments. */
static RrNode *resolved_method(Sage *sage, TypedExpr site)
{
    const Lowering *l = sage->l;
    TypedExpr function = operand_of(site, "fun");
    function.hir = NULL;
    const Ty *ty = type_of(l, function.thir);
    RrNode *model = set_callee(l, rr_node(l->arena, RR_CALL), definition_of_id(l, ty->def, "fn"),
                               ty->args, &function, type_of(l, operand_of(site, "args.0").thir));
    guint owned = ty->args.len - rr_get_list(model, RR_F_METHOD_TYPE_ARGS).len;
    RrNode *call = method_call_like(sage, model, sage_type_args(sage, ty->args, 0, owned), site);
    return rr_set_list(sage->arena, call, RR_F_METHOD_TYPE_ARGS,
                       sage_type_args(sage, ty->args, owned, G_MAXUINT));
}

RrNode *sage_method_call(Sage *sage, TypedExpr site)
{
    RrNode *call = resolved_method(sage, site);
    rr_push(sage->arena, call, RR_F_ARGS,
            sage_expr(sage, dump_path(site.hir, "kind.1"), SHOWS_BORROWS));
    return with_args(sage, call, dump_path(site.hir, "kind.2"));
}

static bool is_comparison(const Dump *op)
{
    static const char *const names[] = {"Eq", "Ne", "Lt", "Le", "Gt", "Ge", NULL};
    return g_strv_contains(names, dump_text(op));
}

static RrNode *primitive_operator(Sage *sage, TypedExpr site, RrNode *const operands[2])
{
    /* With no body to find the operands in, the model's node has only the operator. */
    RrNode *model = lower_binary(sage->l, (TypedExpr){.thir = site.thir, .kind = site.kind});
    if (model->kind != RR_CALL)
        return sage_unsupported(sage, "an unknown operator");
    VfList types = {0}, args = {0};
    for (int i = 0; i < 2; i++) {
        RrNode *ty = sage_type_of(sage, operand_of(site, i ? "rhs" : "lhs").thir);
        RrNode *operand = operands[i];
        if (is_comparison(dump_get(site.kind, "op")))
            operand = NODE(sage->l, RR_REF, {RR_F_EXPR, operand},
                           {RR_F_TY, rr_ref_type(sage->arena, false, ty)});
        vf_list_push(sage->arena, &types, ty);
        vf_list_push(sage->arena, &args, operand);
    }
    return rr_set_list(sage->arena, method_call_like(sage, model, types, site), RR_F_ARGS, args);
}

RrNode *sage_binary(Sage *sage, TypedExpr site)
{
    bool is_logical = dump_is(site.kind, "LogicalOp");
    Shows shows = is_logical ? SHOWS_NONE : SHOWS_BORROWS;
    RrNode *lhs = sage_expr(sage, dump_path(site.hir, "kind.1"), shows);
    RrNode *rhs = sage_expr(sage, dump_path(site.hir, "kind.2"), shows);
    if (dump_is(site.kind, "Binary"))
        return primitive_operator(sage, site, (RrNode *[]){lhs, rhs});
    if (!is_logical) {
        RrNode *call = rr_push(sage->arena, resolved_method(sage, site), RR_F_ARGS, lhs);
        return rr_push(sage->arena, call, RR_F_ARGS, rhs);
    }
    RrNode *node = NODE(sage->l, RR_BINARY_OP, {RR_F_LHS, lhs}, {RR_F_RHS, rhs},
                        {RR_F_TY, sage_type_of(sage, site.thir)});
    return rr_set_text(node, RR_F_OP, dump_is(dump_get(site.kind, "op"), "And") ? "and" : "or");
}

static RrNode *struct_target(Sage *sage, TypedExpr site)
{
    const Dump *qpath = hir_qpath(site.hir), *res = hir_res(qpath);
    if (dump_is(res, "Def"))
        return sage_def(sage, definition_of_res(sage->l, res));
    Definition built = variant_built_by(sage, site);
    bool is_variant =
        built.local ? dump_is(built.local->node, "Variant") : g_strcmp0(built.kind, "variant") == 0;
    if (is_variant || dump_is(qpath, "LangItem"))
        return sage_def(sage, built);
    return sage_unknown_def(sage, "a struct literal that names Self or an associated type");
}

RrNode *sage_struct_literal(Sage *sage, TypedExpr site)
{
    RrNode *node = NODE(sage->l, RR_STRUCT_LIT, {RR_F_TARGET, struct_target(sage, site)},
                        {RR_F_TY, sage_type_of(sage, site.thir)});
    DUMP_EACH (field, dump_path(site.hir, "kind.1")) {
        RrNode *value = sage_expr(sage, dump_get(field, "expr"), SHOWS_NONE);
        RrNode *init = NODE(sage->l, RR_FIELD_INIT, {RR_F_VALUE, value});
        rr_set_text(init, RR_F_NAME, ident_name(sage->arena, dump_get(field, "ident")));
        rr_push(sage->arena, node, RR_F_FIELDS, init);
    }
    return node;
}
