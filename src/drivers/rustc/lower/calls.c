/* Calls, paths, and the construction of structs and variants. */
#include "lowering.h"

#include <string.h>

static RrNode *set_function(const Lowering *l, RrNode *node, TypedExpr function, const Ty *receiver)
{
    const Ty *ty = type_of(l, function.thir);
    return set_callee(l, node, definition_of_id(l, ty->def, "fn"), ty->args, &function, receiver);
}

/* The compiler gives the path in a range the span of the whole, unless parentheses widen that. Then
 * it is known by a context that no macro made. */
bool is_range(const Lowering *l, const Dump *hir)
{
    const Dump *kind = dump_get(hir, "kind"), *qpath = hir_qpath(hir);
    if (!dump_is(kind, "Struct") && !dump_is(kind, "Call"))
        return false;
    const Dump *path = dump_at(qpath, 1);
    if (dump_is(qpath, "LangItem"))
        return g_str_has_prefix(dump_text(qpath->first), "Range");
    if (!dump_is(qpath, "Resolved") ||
        !strstr(dump_text(dump_path(path, "res.1")), "]::ops::range::"))
        return false;
    return same_place(hir, path) ||
           (span_read(dump_get(path, "span")).context > 0 && !program_expansion(l->program, path));
}

static RrNode *lower_inclusive_range(const Lowering *l, TypedExpr site)
{
    RrNode *node = NODE(l, RR_RANGE, {RR_F_START, lower_typed_expr(l, operand_of(site, "args.0"))},
                        {RR_F_END, lower_typed_expr(l, operand_of(site, "args.1"))},
                        {RR_F_TY, lower_type_of(l, site.thir)});
    return rr_set_number(node, RR_F_INCLUSIVE, true);
}

/* Parentheses take over the span that marks it.  */
static bool is_lowered_format(const Lowering *l, const Dump *hir)
{
    const Dump *qpath = hir_qpath(hir);
    return g_strcmp0(qself_head(l, qpath), "Arguments") == 0 &&
           (g_str_has_prefix(dump_text(dump_path(qpath, "1.ident")), "new") ||
            g_str_has_prefix(dump_text(dump_path(qpath, "1.ident")), "from_str"));
}

RrNode *lower_call(const Lowering *l, TypedExpr site)
{
    if (!is_adjustment(site) && is_range(l, site.hir))
        return lower_inclusive_range(l, site);
    if (is_lowered_format(l, site.hir))
        return placeholder(l, "format_args! in parentheses");
    TypedExpr function = operand_of(site, "fun");
    function.hir = NULL;
    function = peel_scopes(l, function);
    RrNode *node = NULL;
    if (dump_is(function.kind, "ZstLiteral") && type_of(l, function.thir)->kind == TY_FN_DEF)
        node = set_function(l, rr_node(l->arena, RR_CALL), function,
                            type_of(l, operand_of(site, "args.0").thir));
    else
        node = NODE(l, RR_CALL_VALUE, {RR_F_CALLEE, lower_typed_expr(l, function)});
    rr_set_list(l->arena, node, RR_F_ARGS, lower_operands(l, site, "args"));
    return rr_set(node, RR_F_TY, lower_type_of(l, site.thir));
}

RrNode *lower_variant_path(const Lowering *l, RrKind kind, const Ty *ty, Definition variant)
{
    RrNode *node = NODE(l, kind, {RR_F_TARGET, lower_def(l, variant)}, {RR_F_TY, lower_ty(l, ty)});
    return rr_set_list(l->arena, node, RR_F_OWNER_TYPE_ARGS,
                       lower_ty_args(l, ty->args, 0, G_MAXUINT));
}

/* A unit struct that is named as `Self` comes here too. */
RrNode *lower_function_path(const Lowering *l, TypedExpr site)
{
    const Ty *ty = type_of(l, site.thir);
    if (ty->kind != TY_FN_DEF)
        return lower_variant_path(l, RR_PATH, ty, definition_of_type(l, ty));
    RrNode *node = set_function(l, rr_node(l->arena, RR_PATH), site, NULL);
    return rr_set(node, RR_F_TY, lower_ty(l, ty));
}

RrNode *lower_const_path(const Lowering *l, TypedExpr site)
{
    DefId id = def_id_read(l->arena, dump_text(dump_get(site.kind, "def_id")));
    VfList args = {0};
    DUMP_EACH (arg, dump_get(site.kind, "args")) {
        const Ty *ty = thir_type(l->program->thir, arg);
        if (ty->kind != TY_LIFETIME)
            vf_list_push(l->arena, &args, ty);
    }
    return set_callee(l, NODE(l, RR_PATH, {RR_F_TY, lower_type_of(l, site.thir)}),
                      definition_of_id(l, id, "const"), args, &site, NULL);
}

static RrNode *lower_struct_literal(const Lowering *l, TypedExpr site, Definition variant)
{
    RrNode *node = NODE(l, RR_STRUCT_LIT, {RR_F_TARGET, lower_def(l, variant)},
                        {RR_F_TY, lower_type_of(l, site.thir)});
    DUMP_EACH (field, dump_path(site.hir, "kind.1")) {
        RrNode *init = NODE(l, RR_FIELD_INIT, {RR_F_VALUE, lower_expr(l, dump_get(field, "expr"))});
        rr_set_text(init, RR_F_NAME, ident_name(l->arena, dump_get(field, "ident")));
        rr_push(l->arena, node, RR_F_FIELDS, init);
    }
    const Dump *base = dump_path(site.hir, "kind.2.0");
    return rr_set(node, RR_F_BASE, base ? lower_expr(l, base) : NULL);
}

static RrNode *lower_range(const Lowering *l, TypedExpr site)
{
    const Ty *ty = type_of(l, site.thir);
    RrNode *node = NODE(l, RR_RANGE, {RR_F_TY, lower_ty(l, ty)});
    DUMP_EACH (field, dump_path(site.hir, "kind.1")) {
        bool is_start = g_str_equal(ident_name(l->arena, dump_get(field, "ident")), "start");
        rr_set(node, is_start ? RR_F_START : RR_F_END, lower_expr(l, dump_get(field, "expr")));
    }
    return rr_set_number(node, RR_F_INCLUSIVE, ty->name && g_str_has_suffix(ty->name, "Inclusive"));
}

/* THIR has one node for `S { a }`, `S(a)` and `S`. */
RrNode *lower_construction(const Lowering *l, TypedExpr site)
{
    if (is_range(l, site.hir))
        return lower_range(l, site);
    const Ty *ty = type_of(l, site.thir);
    int index = dump_number(dump_path(site.kind, "0.variant_index"));
    Definition variant = definition_of_variant(l, ty, index, hir_qpath(site.hir));
    const Dump *written = dump_get(site.hir, "kind");
    if (dump_is(written, "Struct"))
        return lower_struct_literal(l, site, variant);
    if (!dump_is(written, "Call"))
        return lower_variant_path(l, RR_PATH, ty, variant);
    RrNode *node = lower_variant_path(l, RR_CALL, ty, variant);
    DUMP_EACH (arg, dump_at(written, 1))
        rr_push(l->arena, node, RR_F_ARGS, lower_expr(l, arg));
    return node;
}
