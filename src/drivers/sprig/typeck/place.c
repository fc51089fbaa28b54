/* Dereferencing and indexing, built in or through the traits. */
#include "typeck/trait_uses.h"

enum {
    MAX_DEREF_STEPS = 128
};

static bool derefs_natively(const Type *type)
{
    return is_pointer_like(type) || (type->kind == TY_ADT && is_lang(type->def, "owned_box"));
}

Type *autoderef(Checker *c, Type *type)
{
    type = shallow_resolve(type);
    if (derefs_natively(type))
        return type->kind == TY_POINTER ? NULL : resolve_with_obligations(c, type_arg(type, 0));
    if (type->kind < TY_ADT || !may_implement(c, lang_item(c->in, "deref"), type, NULL))
        return NULL;
    return resolve_with_obligations(c, project_lang(c, "deref", "Target", type, NULL));
}

Type *next_deref(Checker *c, Type *type, guint *steps)
{
    if (++*steps > MAX_DEREF_STEPS)
        abandon(c->in, "endless auto-deref");
    return autoderef(c, type);
}

void adjust_derefs(Checker *c, Node *expr, guint steps)
{
    for (Type *type = shallow_resolve(adjusted_type(c->session, expr)); steps; steps--) {
        bool is_native = derefs_natively(type);
        type = is_native ? type_arg(type, 0) : autoderef(c, type);
        if (!type)
            abandon(c->in, "Deref that turns out not to hold");
        adjust(c, expr, is_native ? ADJUST_DEREF : ADJUST_DEREF_CALL, type);
    }
}

void adjust_borrow(Checker *c, Node *expr, guint32 flags)
{
    adjust(c, expr, ADJUST_BORROW,
           type_around(c->session, TY_REF, flags, adjusted_type(c->session, expr)));
}

void use_trait_method(Checker *c, Node *node, const Type *predicate, const char *method)
{
    typed(c->session, node)->target = trait_item(c, predicate->def, method, NS_VALUE);
    find_typed(c->session, node)->args = predicate->args;
}

static void make_derefs_mutable(Checker *c, const Node *expr)
{
    Type *type = find_typed(c->session, expr)->type;
    EACH (Adjustment, adjustment, find_typed(c->session, expr)->adjustments) {
        if (adjustment->kind == ADJUST_DEREF_CALL &&
            may_implement(c, lang_item(c->in, "deref_mut"), type, NULL))
            adjustment->kind = ADJUST_DEREF_MUT_CALL;
        type = adjustment->type;
    }
}

static void make_call_mutable(Checker *c, Node *place)
{
    const char *name = place->kind == N_INDEX ? "index_mut" : "deref_mut";
    Type *predicate = type_new(c->session, TY_IMPLEMENTS, lang_item(c->in, name),
                               find_typed(c->session, place)->args);
    if (outcome_of(c->in, predicate) == FAILS)
        abandon(c->in, "mutable use of a place that is only shared");
    use_trait_method(c, place, predicate, name);
    EACH (Adjustment, adjustment,
          find_typed(c->session, without_parentheses(place->lhs))->adjustments)
        if (adjustment->kind == ADJUST_BORROW || adjustment->kind == ADJUST_UNSIZE)
            adjustment->type = type_around(c->session, TY_REF, F_MUTABLE,
                                           type_arg(shallow_resolve(adjustment->type), 0));
}

void use_mutably(Checker *c, Node *place)
{
    for (;; place = place->lhs) {
        place = without_parentheses(place);
        if (!find_typed(c->session, place) || !find_typed(c->session, place)->type)
            return;
        make_derefs_mutable(c, place);
        if (place->kind != N_FIELD_ACCESS && place->kind != N_INDEX && place->kind != N_DEREF)
            return;
        if (place->kind != N_FIELD_ACCESS && find_typed(c->session, place)->target)
            make_call_mutable(c, place);
        if (place->kind == N_DEREF &&
            shallow_resolve(adjusted_type(c->session, place->lhs))->kind == TY_POINTER)
            return;
    }
}

Type *check_dereference(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *type = structurally_resolve(c, check_expr(c, expr->lhs, ANY_TYPE));
    if (has_error(c, type))
        return error_type(c);
    if (derefs_natively(type))
        return type_arg(type, 0);
    Type *target = autoderef(c, type);
    if (!target)
        return report(c, expr->span, "type that can't be dereferenced");
    adjust_borrow(c, expr->lhs, 0);
    use_trait_method(c, expr, trait_predicate(c->in, lang_item(c->in, "deref"), type, NULL),
                     "deref");
    return target;
}

static Type *index_by_trait(Checker *c, Node *expr, Type *self, Type *index)
{
    const Def *trait = lang_item(c->in, "index");
    use_trait_method(c, expr, trait_predicate(c->in, trait, self, index), "index");
    Cause *outer = blame_on(c, expr->rhs, NULL);
    Type *element = project(c, trait, "Output", self, index);
    c->in->origin.cause = outer;
    select_body_obligations(c);
    coerce(c, expr->rhs, index);
    select_body_obligations(c);
    return element;
}

/* NULL if the base can't be indexed after that many steps of auto-deref. */
static Type *index_at_step(Checker *c, Node *expr, Type *base, guint steps)
{
    Type *index = resolve_with_obligations(c, adjusted_type(c->session, expr->rhs));
    if ((base->kind == TY_ARRAY || base->kind == TY_SLICE) && is_integer(index) &&
        unify(c->in, index, type_primitive(c->session, "usize"))) {
        adjust_derefs(c, expr->lhs, steps);
        typed(c->session, expr)->args = type_pair(c->session, TY_TUPLE, base, index)->args;
        return type_arg(base, 0);
    }
    Snapshot before = snapshot(c->in);
    bool fits = may_implement(c, lang_item(c->in, "index"), base, next_var(c->in, TY_VAR));
    rollback_to(c->in, before);
    if (!fits)
        return NULL;
    adjust_derefs(c, expr->lhs, steps);
    adjust_borrow(c, expr->lhs, 0);
    return index_by_trait(c, expr, base, next_var(c->in, TY_VAR));
}

Type *check_indexing(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *base = check_expr(c, expr->lhs, ANY_TYPE), *index = check_expr(c, expr->rhs, ANY_TYPE);
    if (has_error(c, base) || has_error(c, index))
        return error_type(c);
    const Node *operand = without_parentheses(expr->rhs);
    bool is_negative = operand->kind == N_UNARY && operand->lhs->kind == N_LITERAL &&
                       same_text(operand->name.text, "-");
    if (is_negative && shallow_resolve(base)->kind != TY_ADT)
        abandon(c->in, "negative index");
    for (guint steps = 0; base; base = next_deref(c, base, &steps)) {
        Type *element = index_at_step(c, expr, structurally_resolve(c, base), steps);
        if (element)
            return element;
    }
    /* The brackets and what is between them. */
    Span brackets = {expr->lhs->span.hi, expr->span.hi, expr->span.mark};
    if (expr->span.mark || expr->rhs->span.lo != brackets.lo + 1 ||
        shallow_resolve(adjusted_type(c->session, expr->lhs))->kind == TY_ADT)
        abandon(c->in, "value that can't be indexed");
    return report(c, brackets, "value that can't be indexed");
}
