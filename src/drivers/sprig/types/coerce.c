/* Coercions, and the adjustments that record them. */
#include "types/checker.h"

void adjust(Checker *c, Node *expr, AdjustmentKind kind, Type *type)
{
    Adjustment *adjustment = VF_NEW(c->session->arena, Adjustment);
    *adjustment = (Adjustment){kind, type};
    vf_list_push(c->session->arena, &without_parentheses(expr)->typed->adjustments, adjustment);
}

static Type *type_of(Node *expr)
{
    return without_parentheses(expr)->typed->type;
}

Type *adjusted_type(Node *expr)
{
    const Typed *result = without_parentheses(expr)->typed;
    return result->adjustments.len
               ? ((Adjustment *)result->adjustments.at[result->adjustments.len - 1])->type
               : result->type;
}

Type *autoderef(Checker *c, Type *type)
{
    if (type->kind == TY_REF)
        return current(c, type_arg(type, 0));
    if (type->kind == TY_ADT && c->program->crate->has_unknown_impls)
        abandon(c->in, "type that may implement Deref");
    return NULL;
}

void adjust_derefs(Checker *c, Node *expr, guint steps)
{
    for (Type *type = known(type_of(expr)); steps; steps--) {
        type = type_arg(type, 0);
        adjust(c, expr, ADJUST_DEREF, type);
    }
}

static bool becomes_unsized(Checker *c, Type *from, Type *to)
{
    if (to->kind == TY_SLICE)
        return from->kind == TY_ARRAY && unify(c->in, type_arg(from, 0), type_arg(to, 0));
    if (to->kind != TY_DYN || (from->kind == TY_DYN && from->def == to->def))
        return false;
    if (from->kind == TY_VAR || from->kind == TY_STR || from->kind == TY_SLICE)
        abandon(c->in, "coercion of such a type to a dyn type");
    require(c->in, object_predicate(c->in, to, from));
    return true;
}

static bool unsize(Checker *c, Node *expr, Type *source, Type *target)
{
    Type *referent = current(c, type_arg(source, 0));
    if (!becomes_unsized(c, referent, type_arg(target, 0)))
        return false;
    if (source->kind == TY_REF || source->flags != target->flags) {
        adjust_derefs(c, expr, 1);
        adjust(c, expr, ADJUST_BORROW,
               type_around(c->session, target->kind, target->flags, referent));
    }
    adjust(c, expr, ADJUST_UNSIZE, target);
    return true;
}

static bool reborrow(Checker *c, Node *expr, Type *source, Type *target)
{
    guint steps = 1;
    for (Type *referent = type_arg(source, 0); !unify(c->in, referent, type_arg(target, 0));
         steps++)
        if (target->kind == TY_POINTER || !(referent = autoderef(c, referent)))
            return false;
    if (steps == 1 && !source->flags && target->kind == TY_REF)
        return true;
    adjust_derefs(c, expr, steps);
    adjust(c, expr, ADJUST_BORROW, target);
    return true;
}

static bool coerce_pointer(Checker *c, Node *expr, Type *source, Type *target)
{
    if (target->flags & ~source->flags || (source->kind == TY_POINTER && target->kind == TY_REF))
        return false;
    if (unsize(c, expr, source, target))
        return true;
    if (source->kind == TY_REF)
        return reborrow(c, expr, source, target);
    if (!unify(c->in, type_arg(source, 0), type_arg(target, 0)))
        return false;
    if (source->flags != target->flags)
        adjust(c, expr, ADJUST_MUT_TO_CONST, target);
    return true;
}

static bool coerce_function(Checker *c, Node *expr, Type *source, Type *target)
{
    Type *pointer = source->kind == TY_FN_DEF ? signature_of(c, source->def, source->args) : source;
    Type as_wanted = *pointer;
    as_wanted.flags |= target->flags;
    if (!unify(c->in, &as_wanted, target))
        return false;
    if (source != pointer)
        adjust(c, expr, ADJUST_REIFY, target);
    else if (pointer->flags != target->flags)
        adjust(c, expr, ADJUST_UNSAFE_FN, target);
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
    Type *source = current(c, type_of(expr));
    target = current(c, target);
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
    if (target->kind == TY_FN_POINTER &&
        (source->kind == TY_FN_DEF || source->kind == TY_FN_POINTER))
        return coerce_function(c, expr, source, target);
    return unify(c->in, source, target);
}

Type *mismatch(Checker *c, Span span, Type *found)
{
    const Type *target = is_pointer_like(known(found)) ? type_arg(known(found), 0) : NULL;
    if (target && target->kind == TY_ADT && target->args.len)
        abandon(c->in, "coercion that may unsize a struct");
    return report(c, span, "mismatched types");
}

Type *coerce(Checker *c, Node *expr, Type *target)
{
    if (!try_coerce(c, expr, target))
        mismatch(c, expr->span, type_of(expr));
    return has_error(c, type_of(expr)) ? error_type(c) : target;
}

Type *check_coerced(Checker *c, Node *expr, Type *target)
{
    check_expr(c, expr, (Expected){target});
    return coerce(c, expr, target);
}

Type *check_exactly(Checker *c, Node *expr, Type *target)
{
    Type *type = current(c, check_expr(c, expr, (Expected){target}));
    if (type->kind == TY_NEVER)
        coerce_never(c, expr, known(target));
    else if (!unify(c->in, type, target))
        mismatch(c, expr->span, type);
    return type->kind == TY_NEVER ? target : type;
}

Merge merge_new(Checker *c, Expected expected)
{
    if (!expected.type || expected.hint)
        return (Merge){fresh(c->in, TY_VAR)};
    return (Merge){expected.type, .is_wanted = current(c, expected.type)->kind != TY_VAR};
}

/* The other way round: the earlier branches are coerced to the type of this one. */
static bool coerce_earlier(Checker *c, Merge *merge, Type *type)
{
    if (known(type)->kind == TY_FN_DEF && known(merge->type)->kind == TY_FN_DEF)
        abandon(c->in, "branches that are different functions");
    if (!is_pointer_like(known(type)) && known(type)->kind != TY_FN_POINTER)
        return false;
    EACH (Node, branch, merge->branches) {
        if (without_parentheses(branch)->typed->adjustments.len)
            abandon(c->in, "branch that is coerced twice");
        if (!try_coerce(c, branch, type))
            return false;
    }
    if (merge->branches.len)
        merge->type = type;
    return merge->branches.len;
}

void merge_branch(Checker *c, Merge *merge, Node *expr, Span blamed)
{
    if (!try_coerce(c, expr, merge->type) &&
        (merge->is_wanted || !merge->count || !coerce_earlier(c, merge, type_of(expr))))
        merge->type = mismatch(c, blamed, type_of(expr));
    vf_list_push(c->session->arena, &merge->branches, expr);
    if (has_error(c, type_of(expr)))
        merge->type = error_type(c);
    merge->count++;
}

Type *merged(Checker *c, const Merge *merge)
{
    return merge->count ? merge->type : type_primitive(c->session, "!");
}
