/* Adjustments: the borrows, dereferences and coercions that the type checker inserts.
 *
 * THIR uses the same kinds for them as for what the program writes. But it wraps each written
 * expression in a Scope, so a node whose operand is not a Scope is an adjustment:
 *
 *     &x          Borrow → Scope → VarRef
 *     x.len()     Borrow → VarRef             for the receiver
 */
#include "lowering.h"

static bool has_written_operand(TypedExpr expr, const char *path)
{
    return dump_is(operand_of(expr, path).kind, "Scope");
}

/* A call of an operator's trait: an overloaded operator, or an inserted `Deref::deref`. */
static bool is_operator_call(TypedExpr expr)
{
    return dump_is(expr.kind, "Call") && !dump_flag(expr.kind, "from_hir_call");
}

/* An overloaded `a[i]` or `*a` is `*index(&a, i)` or `*deref(&a)`. That outer Deref has no Scope
 * below it, and yet it stands for what the program wrote. */
static bool is_overloaded_place(TypedExpr deref)
{
    const Dump *hir_kind = dump_get(deref.hir, "kind");
    if (!dump_is(hir_kind, "Index") && !dump_find(hir_kind, "Deref"))
        return false;

    TypedExpr call = operand_of(deref, "arg");
    return is_operator_call(call) && has_written_operand(call, "args.0");
}

static bool is_autoderef(TypedExpr expr)
{
    if (!dump_is(expr.kind, "Deref") || has_written_operand(expr, "arg"))
        return false;

    /* THIR has the name of a static as the dereference of its address. */
    if (dump_is(operand_of(expr, "arg").kind, "StaticRef"))
        return false;
    return !is_overloaded_place(expr);
}

bool is_adjustment(TypedExpr expr)
{
    if (dump_is(expr.kind, "Borrow") || dump_is(expr.kind, "RawBorrow"))
        return !has_written_operand(expr, "arg");
    if (dump_is(expr.kind, "PointerCoercion"))
        return !has_written_operand(expr, "source");
    if (is_operator_call(expr))
        return !has_written_operand(expr, "args.0");
    return dump_is(expr.kind, "NeverToAny") || is_autoderef(expr);
}

static bool is_place(const RrNode *node)
{
    return node->kind == RR_LOCAL || node->kind == RR_PATH || node->kind == RR_FIELD ||
           node->kind == RR_TUPLE_FIELD || node->kind == RR_DEREF;
}

/* Whether an inserted `&*pointer` or `&mut *pointer` means the same as `pointer`. */
static bool is_needless_reborrow(const RrNode *pointer, const Ty *pointer_ty, bool is_mutable)
{
    if (pointer_ty->kind != TY_REF || pointer_ty->is_mutable != is_mutable)
        return false;

    /* Without the reborrow, a mutable reference would be moved out of its place. */
    return !is_mutable || !is_place(pointer);
}

RrNode *lower_autoref(const Lowering *l, TypedExpr place, bool is_mutable)
{
    place = peel_scopes(l, place);
    place.is_mutated = is_mutable;
    RrNode *referent = lower_typed_expr(l, place);

    if (is_autoderef(place) && referent->kind == RR_DEREF) {
        RrNode *pointer = rr_get(referent, RR_F_EXPR);
        const Ty *pointer_ty = type_of(l, operand_of(place, "arg").thir);
        if (is_needless_reborrow(pointer, pointer_ty, is_mutable))
            return pointer;
    }

    RrNode *ty = rr_ref_type(l->arena, is_mutable, lower_type_of(l, place.thir));
    RrNode *node = NODE(l, RR_REF, {RR_F_EXPR, referent}, {RR_F_TY, ty});
    return rr_set_number(node, RR_F_MUTABLE, is_mutable);
}

typedef struct {
    const char *name; /* of a variant of rustc's PointerCoercion */
    const char *kind; /* the model's */
} Coercion;

static const Coercion COERCIONS[] = {
    {.name = "Unsize", .kind = "unsize"},
    {.name = "ReifyFnPointer", .kind = "reify_fn"},
    {.name = "ClosureFnPointer", .kind = "closure_fn"},
    {.name = "UnsafeFnPointer", .kind = "unsafe_fn"},
    {.name = "MutToConstPointer", .kind = "mut_to_const"},
    {.name = "ArrayToPointer", .kind = "array_to_ptr"},
};

RrNode *lower_coercion(const Lowering *l, TypedExpr expr)
{
    const Dump *cast = dump_get(expr.kind, "cast");
    const Coercion *coercion = DUMP_ROW(cast, COERCIONS);
    if (!coercion)
        return placeholder(l, "coercion %s", dump_text(cast));

    /* From `&dyn T` to `&dyn T`, only a lifetime changes. Types are interned, so `==` will do. */
    TypedExpr source = operand_of(expr, "source");
    RrNode *value = lower_typed_expr(l, source);
    if (type_of(l, source.thir) == type_of(l, expr.thir))
        return value;

    /* Older releases take two steps from a safe function to an unsafe pointer. The model has one.
     */
    RrNode *ty = lower_type_of(l, expr.thir);
    bool is_second_step = dump_is(cast, "UnsafeFnPointer") &&
                          dump_is(source.kind, "PointerCoercion") &&
                          dump_is(dump_get(source.kind, "cast"), "ReifyFnPointer");
    if (is_second_step && value->kind == RR_COERCE)
        return rr_set(value, RR_F_TY, ty);

    RrNode *node = NODE(l, RR_COERCE, {RR_F_EXPR, value}, {RR_F_TY, ty});
    return rr_set_text(node, RR_F_KIND, coercion->kind);
}
