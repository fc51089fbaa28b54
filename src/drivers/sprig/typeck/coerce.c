/* Coercions, and the adjustments that record them. */
#include "typeck/coerce.h"

void adjust(Checker *c, Node *expr, AdjustmentKind kind, Type *type)
{
    Adjustment *adjustment = VF_NEW(c->session->arena, Adjustment);
    *adjustment = (Adjustment){.kind = kind, .type = type};
    push(c, &typed_of(c, without_parentheses(expr))->adjustments, adjustment);

    const Type *result = shallow_resolve(type);
    if (kind == ADJUST_BORROW && result->kind == TY_REF && is_mutable_pointer(result))
        use_mutably(c, expr);
}

Type *adjusted_type(const Session *session, Node *expr)
{
    const Typed *result = find_typed(session, without_parentheses(expr));
    if (result->adjustments.len == 0)
        return result->type;

    const Adjustment *last = result->adjustments.at[result->adjustments.len - 1];
    return last->type;
}

/* From a reference to a reference or a raw pointer. Only the first may go through `Deref`. */
static bool reborrow(Checker *c, Node *expr, Type *source, Type *target)
{
    guint steps = 1;
    Type *referent = type_arg(source, 0);
    while (!unify(c->in, referent, type_arg(target, 0))) {
        if (target->kind == TY_POINTER)
            return false;
        referent = next_deref(c, referent, &steps);
        if (!referent)
            return false;
    }

    /* rustc records no adjustment from `&T` to `&T`. */
    if (steps == 1 && !is_mutable_pointer(source) && target->kind == TY_REF) {
        typed_of(c, without_parentheses(expr))->is_reborrowed = true;
        return true;
    }

    adjust_derefs(c, expr, steps);
    adjust(c, expr, ADJUST_BORROW, target);
    return true;
}

static bool coerce_pointer(Checker *c, Node *expr, Type *source, Type *target)
{
    if (is_mutable_pointer(target) && !is_mutable_pointer(source))
        return false;
    if (source->kind == TY_POINTER && target->kind == TY_REF)
        return false;

    if (coerce_unsized(c, expr, source, target))
        return true;
    if (source->kind == TY_REF)
        return reborrow(c, expr, source, target);

    if (!unify(c->in, type_arg(source, 0), type_arg(target, 0)))
        return false;
    if (source->flags != target->flags)
        adjust(c, expr, ADJUST_MUT_TO_CONST, target);
    return true;
}

static void coerce_never(Checker *c, Node *expr, Type *target)
{
    if (target->kind == TY_VAR)
        target->diverges = true;
    adjust(c, expr, ADJUST_NEVER, target);
}

static bool coerce_by_kind(Checker *c, Node *expr, Type *target)
{
    Type *source = shallow_resolve(type_of(c, expr));
    target = shallow_resolve(target);

    if (source->kind == TY_NEVER) {
        coerce_never(c, expr, target);
        return true;
    }
    if (has_error(c, source) || has_error(c, target)) {
        unify(c->in, error_type(c), target);
        return true;
    }

    if (is_pointer_like(source) && is_pointer_like(target))
        return coerce_pointer(c, expr, source, target);
    if (target->kind == TY_FN_POINTER && is_function(source))
        return coerce_function(c, expr, source, target);
    if (coerce_unsized(c, expr, source, target))
        return true;
    return unify(c->in, source, target);
}

bool try_coerce(Checker *c, Node *expr, Type *target)
{
    select_body_obligations(c);
    bool fits = coerce_by_kind(c, expr, target);
    if (fits || !c->in->meets_own_opaque)
        return fits;
    if (holds_node_kind(c->item->node->generics, N_LIFETIME_PARAM))
        return false;

    /* In its own function, an `impl Trait` result may be used as the type that it hides. */
    bool had_opaque = contains_kind(c->in, target, TY_OPAQUE);
    c->in->defines_opaques = true;
    fits = coerce_by_kind(c, expr, target);
    c->in->defines_opaques = false;

    /* Which of the two forms a variable then takes depends on subtyping, which sprig lacks. */
    if (fits && !had_opaque && contains_kind(c->in, target, TY_OPAQUE))
        abandon(c->in, "recursion through an `impl Trait` result");
    return fits;
}

Type *mismatch(Checker *c, Span span)
{
    if (c->in->meets_own_opaque)
        abandon(c->in, "recursion through an `impl Trait` result");
    return report(c, span, "mismatched types");
}

Type *coerce(Checker *c, Node *expr, Type *target)
{
    if (!try_coerce(c, expr, target))
        mismatch(c, expr->span);

    if (has_error(c, type_of(c, expr)))
        return error_type(c);
    return target;
}

Type *check_coerced(Checker *c, Node *expr, Type *target)
{
    check_expr(c, expr, expect_type(target));
    return coerce(c, expr, target);
}

Type *check_exactly(Checker *c, Node *expr, Type *target)
{
    Type *type = resolve_with_obligations(c, check_expr(c, expr, expect_type(target)));
    if (type->kind == TY_NEVER) {
        coerce_never(c, expr, shallow_resolve(target));
        return target;
    }

    if (!unify(c->in, type, target))
        mismatch(c, expr->span);
    return type;
}
