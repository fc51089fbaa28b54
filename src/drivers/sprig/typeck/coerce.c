/* Coercions, and the adjustments that record them. */
#include "typeck/coerce.h"

void adjust(Checker *c, Node *expr, AdjustmentKind kind, Type *type)
{
    Adjustment *adjustment = VF_NEW(c->session->arena, Adjustment);
    *adjustment = (Adjustment){kind, type};
    vf_list_push(c->session->arena, &find_typed(c->session, without_parentheses(expr))->adjustments,
                 adjustment);
    if (kind == ADJUST_BORROW && shallow_resolve(type)->kind == TY_REF &&
        shallow_resolve(type)->flags)
        use_mutably(c, expr);
}

static Type *type_of(const Session *session, Node *expr)
{
    return find_typed(session, without_parentheses(expr))->type;
}

Type *adjusted_type(const Session *session, Node *expr)
{
    const Typed *result = find_typed(session, without_parentheses(expr));
    return result->adjustments.len
               ? ((Adjustment *)result->adjustments.at[result->adjustments.len - 1])->type
               : result->type;
}

static bool reborrow(Checker *c, Node *expr, Type *source, Type *target)
{
    guint steps = 1;
    for (Type *referent = type_arg(source, 0); !unify(c->in, referent, type_arg(target, 0));) {
        referent = target->kind == TY_POINTER ? NULL : next_deref(c, referent, &steps);
        if (!referent)
            return false;
    }
    if (steps == 1 && !source->flags && target->kind == TY_REF) {
        find_typed(c->session, without_parentheses(expr))->is_reborrowed = true;
        return true;
    }
    adjust_derefs(c, expr, steps);
    adjust(c, expr, ADJUST_BORROW, target);
    return true;
}

static bool coerce_pointer(Checker *c, Node *expr, Type *source, Type *target)
{
    if (target->flags & ~source->flags || (source->kind == TY_POINTER && target->kind == TY_REF))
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

bool try_coerce(Checker *c, Node *expr, Type *target)
{
    select_body_obligations(c);
    Type *source = shallow_resolve(type_of(c->session, expr));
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
    return coerce_unsized(c, expr, source, target) || unify(c->in, source, target);
}

Type *mismatch(Checker *c, Span span, G_GNUC_UNUSED Type *found)
{
    if (c->in->meets_own_opaque)
        abandon(c->in, "recursion through an `impl Trait` result");
    return report(c, span, "mismatched types");
}

Type *coerce(Checker *c, Node *expr, Type *target)
{
    if (!try_coerce(c, expr, target))
        mismatch(c, expr->span, type_of(c->session, expr));
    return has_error(c, type_of(c->session, expr)) ? error_type(c) : target;
}

Type *check_coerced(Checker *c, Node *expr, Type *target)
{
    check_expr(c, expr, (Expected){target});
    return coerce(c, expr, target);
}

Type *check_exactly(Checker *c, Node *expr, Type *target)
{
    Type *type = resolve_with_obligations(c, check_expr(c, expr, (Expected){target}));
    if (type->kind == TY_NEVER)
        coerce_never(c, expr, shallow_resolve(target));
    else if (!unify(c->in, type, target))
        mismatch(c, expr->span, type);
    return type->kind == TY_NEVER ? target : type;
}

CoerceMany coerce_many_new(Checker *c, Expected expected)
{
    if (!expected.type || expected.hint)
        return (CoerceMany){next_var(c->in, TY_VAR)};
    return (CoerceMany){expected.type,
                        .is_wanted = resolve_with_obligations(c, expected.type)->kind != TY_VAR};
}

/* The other way round: the earlier branches are coerced to the type of this one. Two different
 * functions both become pointers. */
static bool coerce_earlier(Checker *c, CoerceMany *merge, Node *expr)
{
    Type *type = shallow_resolve(type_of(c->session, expr)),
         *earlier = shallow_resolve(merge->type);
    if (is_function(type) && is_function(earlier) && type->kind != TY_FN_POINTER) {
        type = as_pointer(c, type->kind == TY_CLOSURE ? earlier : type);
        if (!try_coerce(c, expr, type))
            return false;
    }
    EACH (Node, branch, merge->branches) {
        VfList *adjustments = &find_typed(c->session, without_parentheses(branch))->adjustments;
        if (shallow_resolve(type_of(c->session, branch))->kind == TY_NEVER ||
            shallow_resolve(type_of(c->session, branch))->kind == TY_REF)
            adjustments->len = 0;
        if (adjustments->len)
            abandon(c->in, "branch that is coerced twice");
        if (!try_coerce(c, branch, type))
            return false;
    }
    if (merge->branches.len)
        merge->type = type;
    return merge->branches.len;
}

void coerce_branch(Checker *c, CoerceMany *merge, Node *expr, Span blamed)
{
    if (!try_coerce(c, expr, merge->type) &&
        (merge->is_wanted || !merge->count || !coerce_earlier(c, merge, expr)))
        merge->type = mismatch(c, blamed, type_of(c->session, expr));
    vf_list_push(c->session->arena, &merge->branches, expr);
    if (has_error(c, type_of(c->session, expr)))
        merge->type = error_type(c);
    merge->count++;
}

Type *coerce_many_complete(Checker *c, const CoerceMany *merge)
{
    return merge->count ? merge->type : type_primitive(c->session, "!");
}
