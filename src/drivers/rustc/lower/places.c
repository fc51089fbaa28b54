/* Places, and borrows of them. Each function passes `is_mutated` down to its operand, because that
 * decides whether an `a[i]` further in calls Index or IndexMut. */
#include "lowering.h"

/* `kind` is RR_REF or RR_RAW_REF. */
static RrNode *lower_address_of(const Lowering *l, RrKind kind, TypedExpr expr)
{
    bool is_mutable = type_of(l, expr.thir)->is_mutable;
    TypedExpr place = operand_of(expr, "arg");
    place.is_mutated = is_mutable;

    RrNode *node = NODE(l, kind, {RR_F_TY, lower_type_of(l, expr.thir)});
    rr_set_number(node, RR_F_MUTABLE, is_mutable);
    return rr_set(node, RR_F_EXPR, lower_typed_expr(l, place));
}

RrNode *lower_borrow(const Lowering *l, TypedExpr expr)
{
    if (!is_adjustment(expr))
        return lower_address_of(l, RR_REF, expr);

    bool is_mutable = type_of(l, expr.thir)->is_mutable;
    return lower_autoref(l, operand_of(expr, "arg"), is_mutable);
}

RrNode *lower_raw_borrow(const Lowering *l, TypedExpr expr)
{
    return lower_address_of(l, RR_RAW_REF, expr);
}

/* THIR has the name of a static as Deref → StaticRef. */
static RrNode *lower_static(const Lowering *l, TypedExpr deref, TypedExpr static_ref)
{
    DefId id = def_id_read(l->arena, dump_text(dump_get(static_ref.kind, "def_id")));
    RrNode *target = lower_def(l, definition_of_id(l, id, "static"));
    return NODE(l, RR_PATH, {RR_F_TARGET, target}, {RR_F_TY, lower_type_of(l, deref.thir)});
}

RrNode *lower_deref(const Lowering *l, TypedExpr expr)
{
    TypedExpr pointer = operand_of(expr, "arg");
    if (dump_is(pointer.kind, "StaticRef"))
        return lower_static(l, expr, pointer);

    /* To write through a raw pointer, it is enough to read the pointer. */
    pointer.is_mutated = expr.is_mutated && type_of(l, pointer.thir)->kind != TY_POINTER;

    RrNode *operand = lower_typed_expr(l, pointer);
    return NODE(l, RR_DEREF, {RR_F_EXPR, operand}, {RR_F_TY, lower_type_of(l, expr.thir)});
}

RrNode *lower_field(const Lowering *l, TypedExpr expr)
{
    TypedExpr base = operand_of(expr, "lhs");
    base.is_mutated = expr.is_mutated;
    const Ty *base_ty = type_of(l, base.thir);

    /* What THIR calls the field's name is its index. */
    int index = dump_number(dump_get(expr.kind, "name"));
    RrNode *operand = lower_typed_expr(l, base);
    RrNode *ty = lower_type_of(l, expr.thir);

    if (base_ty->kind == TY_TUPLE) {
        RrNode *node = NODE(l, RR_TUPLE_FIELD, {RR_F_EXPR, operand}, {RR_F_TY, ty});
        return rr_set_number(node, RR_F_INDEX, index);
    }

    RrNode *owner = lower_def(l, definition_of_type(l, base_ty));
    RrNode *field = NODE(l, RR_FIELD_REF, {RR_F_OWNER, owner});
    rr_set_number(field, RR_F_INDEX, index);
    return NODE(l, RR_FIELD, {RR_F_EXPR, operand}, {RR_F_FIELD, field}, {RR_F_TY, ty});
}
