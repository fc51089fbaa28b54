/* Dereferencing and indexing, built in or through the traits. */
#include "typeck/common.h"

enum {
    MAX_DEREF_STEPS = 128
};

static bool derefs_natively(const Type *type)
{
    return is_pointer_like(type) || is_box_type(type);
}

/* The orphan rule keeps a program from implementing Deref for a built-in type. */
static bool may_have_deref_impl(const Type *type)
{
    switch (type->kind) {
    case TY_ADT:
    case TY_DYN:
    case TY_OPAQUE:
    case TY_PARAM:
    case TY_PROJECTION:
        return true;
    default:
        return false;
    }
}

Type *autoderef(Checker *c, Type *type)
{
    type = shallow_resolve(type);
    if (type->kind == TY_POINTER)
        return NULL;
    if (derefs_natively(type))
        return resolve_with_obligations(c, type_arg(type, 0));

    if (!may_have_deref_impl(type) || !may_implement(c, lang_item(c->in, "deref"), type, NULL))
        return NULL;
    return resolve_with_obligations(c, project_lang(c, "deref", "Target", type, NULL));
}

Type *next_deref(Checker *c, Type *type, guint *steps)
{
    *steps += 1;
    if (*steps > MAX_DEREF_STEPS)
        abandon(c->in, "endless auto-deref");
    return autoderef(c, type);
}

void adjust_derefs(Checker *c, Node *expr, guint steps)
{
    Type *type = shallow_resolve(adjusted_type(c->session, expr));
    for (guint i = 0; i < steps; i++) {
        if (derefs_natively(type)) {
            type = type_arg(type, 0);
            adjust(c, expr, ADJUST_DEREF, type);
            continue;
        }

        type = autoderef(c, type);
        if (!type)
            abandon(c->in, "Deref that turns out not to hold");
        adjust(c, expr, ADJUST_DEREF_CALL, type);
    }
}

void adjust_borrow(Checker *c, Node *expr, guint32 flags)
{
    adjust(c, expr, ADJUST_BORROW, reference_to(c, flags, adjusted_type(c->session, expr)));
}

void use_trait_method(Checker *c, Node *node, const Type *predicate, const char *method)
{
    const Def *target = trait_item(c, predicate->def, method, NS_VALUE);
    Typed *result = typed(c->session, node);
    result->target = target;
    result->args = predicate->args;
}

static void make_derefs_mutable(Checker *c, const Typed *place)
{
    Type *type = place->type;
    EACH (Adjustment, adjustment, place->adjustments) {
        bool is_call = adjustment->kind == ADJUST_DEREF_CALL;
        if (is_call && may_implement(c, lang_item(c->in, "deref_mut"), type, NULL))
            adjustment->kind = ADJUST_DEREF_MUT_CALL;
        type = adjustment->type;
    }
}

/* For an `a[i]` or a `*a` that is a call. */
static void make_call_mutable(Checker *c, Node *place)
{
    const char *name = place->kind == N_INDEX ? "index_mut" : "deref_mut";
    VfList args = typed_of(c, place)->args;
    Type *predicate = type_new(c->session, TY_IMPLEMENTS, lang_item(c->in, name), args);

    /* The place stays shared, which is for the borrow checker to report. */
    if (outcome_of(c->in, predicate) == FAILS)
        return;

    use_trait_method(c, place, predicate, name);

    const Typed *base = typed_of(c, without_parentheses(place->operand));
    EACH (Adjustment, adjustment, base->adjustments) {
        if (adjustment->kind != ADJUST_BORROW && adjustment->kind != ADJUST_UNSIZE)
            continue;

        Type *referent = type_arg(shallow_resolve(adjustment->type), 0);
        adjustment->type = reference_to(c, F_MUTABLE, referent);
    }
}

/* Whether a mutable use of the place is one of its operand too. */
static bool is_part_of_operand(const Checker *c, Node *place)
{
    if (place->kind == N_DEREF)
        return shallow_resolve(adjusted_type(c->session, place->operand))->kind != TY_POINTER;
    return place->kind == N_FIELD_ACCESS || place->kind == N_INDEX;
}

void use_mutably(Checker *c, Node *place)
{
    for (;;) {
        place = without_parentheses(place);
        const Typed *result = find_typed(c->session, place);
        if (!result || !result->type)
            return;

        make_derefs_mutable(c, result);
        if ((place->kind == N_INDEX || place->kind == N_DEREF) && result->target)
            make_call_mutable(c, place);

        if (!is_part_of_operand(c, place))
            return;
        place = place->operand;
    }
}

Type *check_dereference(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *type = structurally_resolve_at(c, check_expr(c, expr->operand, ANY_TYPE), expr);
    if (has_error(c, type))
        return error_type(c);
    if (derefs_natively(type))
        return type_arg(type, 0);

    Type *target = autoderef(c, type);
    if (!target)
        return report(c, expr->span, "type that can't be dereferenced");

    adjust_borrow(c, expr->operand, 0);
    Type *predicate = trait_predicate(c->in, lang_item(c->in, "deref"), type, NULL);
    use_trait_method(c, expr, predicate, "deref");
    return target;
}

/* This and the next return NULL if the base can't be indexed so. */
static Type *index_natively(Checker *c, Node *expr, Type *base, guint steps)
{
    Type *index = resolve_with_obligations(c, adjusted_type(c->session, expr->rhs));
    if (base->kind != TY_ARRAY && base->kind != TY_SLICE)
        return NULL;
    if (!is_integer(index) || !unify(c->in, index, usize_type(c)))
        return NULL;

    adjust_derefs(c, expr->lhs, steps);
    typed(c->session, expr)->args = type_pair(c->session, TY_TUPLE, base, index)->args;
    return type_arg(base, 0);
}

static Type *index_by_trait(Checker *c, Node *expr, Type *base, guint steps)
{
    const Def *trait = lang_item(c->in, "index");
    Snapshot before = snapshot(c->in);
    bool fits = may_implement(c, trait, base, next_ty_var(c));
    rollback_to(c->in, before);
    if (!fits)
        return NULL;

    adjust_derefs(c, expr->lhs, steps);
    adjust_borrow(c, expr->lhs, 0);
    Type *index = next_ty_var(c);
    use_trait_method(c, expr, trait_predicate(c->in, trait, base, index), "index");

    Cause *outer = blame_on(c, expr->rhs, NULL);
    Type *element = project(c, trait, "Output", base, index);
    restore_blame(c, outer);

    select_body_obligations(c);
    coerce(c, expr->rhs, index);
    select_body_obligations(c);
    return element;
}

/* rustc blames the brackets and what is between them. */
static Type *report_not_indexable(Checker *c, Node *expr)
{
    Span brackets = {.lo = expr->lhs->span.hi, .hi = expr->span.hi, .mark = expr->span.mark};
    bool is_span_sure = !expr->span.mark && expr->rhs->span.lo == brackets.lo + 1;
    bool is_adt = shallow_resolve(adjusted_type(c->session, expr->lhs))->kind == TY_ADT;
    if (!is_span_sure || is_adt)
        abandon(c->in, "value that can't be indexed");
    return report(c, brackets, "value that can't be indexed");
}

Type *check_indexing(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *base = check_expr(c, expr->lhs, ANY_TYPE);
    Type *index = check_expr(c, expr->rhs, ANY_TYPE);
    if (has_error(c, base) || has_error(c, index))
        return error_type(c);

    const Node *written = without_parentheses(expr->rhs);
    bool is_negative = is_negation_expr(written) && written->operand->kind == N_LITERAL;
    if (is_negative && shallow_resolve(base)->kind != TY_ADT)
        abandon(c->in, "negative index");

    for (guint steps = 0; base; base = next_deref(c, base, &steps)) {
        base = structurally_resolve(c, base);
        if (base->kind == TY_ERROR)
            return base;

        Type *element = index_natively(c, expr, base, steps);
        if (!element)
            element = index_by_trait(c, expr, base, steps);
        if (element)
            return element;
    }
    return report_not_indexable(c, expr);
}
