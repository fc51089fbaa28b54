/* The dereferences, borrows and coercions that type checking put around an expression. */
#include "output/writer.h"

/* An expression with some of its adjustments around it. */
typedef struct {
    RrNode *node;
    Type *type;
    RrNode *pointer; /* what `node` dereferences, if an adjustment does that */
    const Type *pointer_type;
} Adjusted;

static bool is_place_node(const RrNode *node)
{
    switch (node->kind) {
    case RR_LOCAL:
    case RR_PATH:
    case RR_FIELD:
    case RR_TUPLE_FIELD:
    case RR_DEREF:
        return true;
    default:
        return false;
    }
}

/* Whether a borrow gives only the reference that was there already. */
static bool is_needless_reborrow(Adjusted place, const Type *borrow)
{
    if (!place.pointer || borrow->kind != TY_REF || place.pointer_type->kind != TY_REF)
        return false;
    if (borrow->flags != place.pointer_type->flags)
        return false;

    /* Without its reborrow, a `&mut` would be moved out of its place. */
    return !(borrow->flags & F_MUTABLE) || !is_place_node(place.pointer);
}

static Adjusted apply_unary(Writer *w, RrKind kind, Adjusted value, Type *type)
{
    return (Adjusted){.node = write_unary(w, kind, value.node, type), .type = type};
}

static Adjusted apply_borrow(Writer *w, Adjusted place, Type *type)
{
    if (is_needless_reborrow(place, type))
        return (Adjusted){.node = place.pointer, .type = type};
    if (type->kind == TY_REF)
        return apply_unary(w, RR_REF, place, type);
    return apply_unary(w, RR_RAW_REF, place, type);
}

static Adjusted apply_deref(Writer *w, Adjusted pointer, Type *type)
{
    Adjusted place = apply_unary(w, RR_DEREF, pointer, type);
    place.pointer = pointer.node;
    place.pointer_type = shallow_resolve(pointer.type);
    return place;
}

static Adjusted apply_overloaded_deref(Writer *w, Adjusted value, Type *type, Access access)
{
    const char *method = access == ACCESS_MUTABLE ? "deref_mut" : "deref";
    Type *self = reference_to(w, value.type, access);
    Adjusted receiver = apply_borrow(w, value, self);

    Adjusted call = {.type = reference_to(w, type, access)};
    call.node = write_lang_call(w, method, self->args, receiver.node, call.type);
    return apply_deref(w, call, type);
}

static Adjusted apply_coercion(Writer *w, Adjusted value, AdjustmentKind kind, Type *type)
{
    static const char *const names[] = {
        [ADJUST_UNSIZE] = "unsize",         [ADJUST_REIFY] = "reify_fn",
        [ADJUST_UNSAFE_FN] = "unsafe_fn",   [ADJUST_MUT_TO_CONST] = "mut_to_const",
        [ADJUST_CLOSURE_FN] = "closure_fn", [ADJUST_ARRAY_TO_POINTER] = "array_to_ptr",
    };

    Adjusted coerced = apply_unary(w, RR_COERCE, value, type);
    rr_set_text(coerced.node, RR_F_KIND, names[kind]);
    return coerced;
}

static Adjusted apply(Writer *w, Adjusted value, const Adjustment *adjustment)
{
    Type *type = shallow_resolve(adjustment->type);
    switch (adjustment->kind) {
    case ADJUST_DEREF:
        return apply_deref(w, value, type);
    case ADJUST_DEREF_CALL:
        return apply_overloaded_deref(w, value, type, ACCESS_SHARED);
    case ADJUST_DEREF_MUT_CALL:
        return apply_overloaded_deref(w, value, type, ACCESS_MUTABLE);
    case ADJUST_BORROW:
        return apply_borrow(w, value, type);
    case ADJUST_NEVER:
        if (type->kind == TY_NEVER)
            return value;
        return apply_unary(w, RR_NEVER_TO_ANY, value, type);
    default:
        return apply_coercion(w, value, adjustment->kind, type);
    }
}

RrNode *write_adjustments(Writer *w, RrNode *expr, Type *type, VfList adjustments)
{
    Adjusted value = {.node = expr, .type = type};
    EACH (Adjustment, adjustment, adjustments)
        value = apply(w, value, adjustment);
    return value.node;
}

Access access_before(VfList adjustments, Access access)
{
    EACH (Adjustment, adjustment, adjustments) {
        switch (adjustment->kind) {
        case ADJUST_DEREF:
            continue;
        case ADJUST_BORROW:
            return access_of(shallow_resolve(adjustment->type)->flags);
        case ADJUST_DEREF_MUT_CALL:
            return ACCESS_MUTABLE;
        default:
            return ACCESS_SHARED;
        }
    }
    return access;
}
