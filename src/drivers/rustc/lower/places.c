/* Places, borrows and adjustments. In THIR a written operand is in a Scope; what an adjustment
 * wraps is not. */
#include "lowering.h"

static bool is_scope(TypedExpr site)
{
    return dump_is(site.kind, "Scope");
}

static bool is_operator_call(TypedExpr site)
{
    return dump_is(site.kind, "Call") && !dump_flag(site.kind, "from_hir_call");
}

static bool is_inserted_deref(TypedExpr site)
{
    TypedExpr operand = operand_of(site, "arg");
    if (!dump_is(site.kind, "Deref") || is_scope(operand) || dump_is(operand.kind, "StaticRef"))
        return false;
    const Dump *written = dump_get(site.hir, "kind");
    bool is_place_operator = dump_is(written, "Index") || dump_find(written, "Deref");
    return !(is_place_operator && is_operator_call(operand) &&
             is_scope(operand_of(operand, "args.0")));
}

bool is_adjustment(TypedExpr site)
{
    if (dump_is(site.kind, "Borrow") || dump_is(site.kind, "RawBorrow"))
        return !is_scope(operand_of(site, "arg"));
    if (dump_is(site.kind, "PointerCoercion"))
        return !is_scope(operand_of(site, "source"));
    if (is_operator_call(site))
        return !is_scope(operand_of(site, "args.0"));
    return dump_is(site.kind, "NeverToAny") || is_inserted_deref(site);
}

static bool is_place(const RrNode *node)
{
    return node->kind == RR_LOCAL || node->kind == RR_PATH || node->kind == RR_FIELD ||
           node->kind == RR_TUPLE_FIELD || node->kind == RR_DEREF;
}

static RrNode *borrow(const Lowering *l, RrKind kind, bool is_mutable, RrNode *place, RrNode *ty)
{
    return rr_set_number(NODE(l, kind, {RR_F_EXPR, place}, {RR_F_TY, ty}), RR_F_MUTABLE,
                         is_mutable);
}

RrNode *lower_inserted_borrow(const Lowering *l, TypedExpr place, bool is_mutable)
{
    place = peel_scopes(l, place);
    place.is_mutated = is_mutable;
    RrNode *node = lower_typed_expr(l, place);
    if (is_inserted_deref(place) && node->kind == RR_DEREF) {
        const Ty *pointer = type_of(l, operand_of(place, "arg").thir);
        RrNode *source = rr_get(node, RR_F_EXPR);
        if (pointer->kind == TY_REF && pointer->is_mutable == is_mutable &&
            !(is_mutable && is_place(source)))
            return source;
    }
    return borrow(l, RR_REF, is_mutable, node,
                  rr_ref_type(l->arena, is_mutable, lower_type_of(l, place.thir)));
}

static RrNode *lower_written_borrow(const Lowering *l, RrKind kind, TypedExpr site)
{
    TypedExpr place = operand_of(site, "arg");
    place.is_mutated = type_of(l, site.thir)->is_mutable;
    return borrow(l, kind, place.is_mutated, lower_typed_expr(l, place),
                  lower_type_of(l, site.thir));
}

RrNode *lower_borrow(const Lowering *l, TypedExpr site)
{
    if (!is_adjustment(site))
        return lower_written_borrow(l, RR_REF, site);
    return lower_inserted_borrow(l, operand_of(site, "arg"), type_of(l, site.thir)->is_mutable);
}

RrNode *lower_raw_borrow(const Lowering *l, TypedExpr site)
{
    return lower_written_borrow(l, RR_RAW_REF, site);
}

/* A static is the dereference of its address. */
static RrNode *lower_static(const Lowering *l, TypedExpr site, TypedExpr address)
{
    DefId id = def_id_read(l->arena, dump_text(dump_get(address.kind, "def_id")));
    return NODE(l, RR_PATH, {RR_F_TARGET, lower_def(l, definition_of_id(l, id, "static"))},
                {RR_F_TY, lower_type_of(l, site.thir)});
}

RrNode *lower_deref(const Lowering *l, TypedExpr site)
{
    TypedExpr pointer = operand_of(site, "arg");
    if (dump_is(pointer.kind, "StaticRef"))
        return lower_static(l, site, pointer);
    pointer.is_mutated = site.is_mutated && type_of(l, pointer.thir)->kind != TY_POINTER;
    return NODE(l, RR_DEREF, {RR_F_EXPR, lower_typed_expr(l, pointer)},
                {RR_F_TY, lower_type_of(l, site.thir)});
}

RrNode *lower_field(const Lowering *l, TypedExpr site)
{
    TypedExpr base = operand_of(site, "lhs");
    base.is_mutated = site.is_mutated;
    const Ty *owner = type_of(l, base.thir);
    int index = dump_number(dump_get(site.kind, "name"));
    RrNode *node =
        NODE(l, owner->kind == TY_TUPLE ? RR_TUPLE_FIELD : RR_FIELD,
             {RR_F_EXPR, lower_typed_expr(l, base)}, {RR_F_TY, lower_type_of(l, site.thir)});
    if (owner->kind == TY_TUPLE)
        return rr_set_number(node, RR_F_INDEX, index);
    RrNode *field = NODE(l, RR_FIELD_REF, {RR_F_OWNER, lower_def(l, definition_of_type(l, owner))});
    return rr_set(node, RR_F_FIELD, rr_set_number(field, RR_F_INDEX, index));
}

typedef struct {
    const char *name, *kind;
} Coercion;

static const Coercion COERCIONS[] = {
    {"Unsize", "unsize"},
    {"ReifyFnPointer", "reify_fn"},
    {"ClosureFnPointer", "closure_fn"},
    {"UnsafeFnPointer", "unsafe_fn"},
    {"MutToConstPointer", "mut_to_const"},
    {"ArrayToPointer", "array_to_ptr"},
};

RrNode *lower_coercion(const Lowering *l, TypedExpr site)
{
    const Dump *cast = dump_get(site.kind, "cast");
    const Coercion *coercion = DUMP_ROW(cast, COERCIONS);
    if (!coercion)
        return placeholder(l, "coercion %s", dump_text(cast));
    TypedExpr source = operand_of(site, "source");
    /* From `&dyn T` to `&dyn T` only a lifetime changes. Equal types are one object. */
    if (type_of(l, source.thir) == type_of(l, site.thir))
        return lower_typed_expr(l, source);
    RrNode *value = lower_typed_expr(l, source), *ty = lower_type_of(l, site.thir);
    /* Older releases take two steps from a safe function to an unsafe pointer. */
    if (dump_is(cast, "UnsafeFnPointer") &&
        dump_is(dump_get(source.kind, "cast"), "ReifyFnPointer") && value->kind == RR_COERCE)
        return rr_set(value, RR_F_TY, ty);
    RrNode *node = NODE(l, RR_COERCE, {RR_F_EXPR, value}, {RR_F_TY, ty});
    return rr_set_text(node, RR_F_KIND, coercion->kind);
}
