/* Finds the one type that several branches or elements are coerced to. */
#include "typeck/coerce.h"

CoerceMany coerce_many_new(Checker *c, Expected expected)
{
    if (!is_firm(expected))
        return (CoerceMany){.type = next_ty_var(c)};

    bool is_known = resolve_with_obligations(c, expected.type)->kind != TY_VAR;
    return (CoerceMany){.type = expected.type, .is_wanted = is_known};
}

static bool coerce_again(Checker *c, Node *branch, Type *type)
{
    VfList *adjustments = &typed_of(c, without_parentheses(branch))->adjustments;
    TypeKind kind = shallow_resolve(type_of(c, branch))->kind;

    /* What was done to a `!` or a reference can be done anew. */
    if (kind == TY_NEVER || kind == TY_REF)
        adjustments->len = 0;
    if (adjustments->len > 0)
        abandon(c->in, "branch that is coerced twice");
    return try_coerce(c, branch, type);
}

/* The other way round: the earlier branches are coerced to the type of this one. */
static bool coerce_earlier(Checker *c, CoerceMany *many, Node *expr)
{
    Type *type = shallow_resolve(type_of(c, expr));
    Type *earlier = shallow_resolve(many->type);

    /* Two different functions both become pointers. */
    if (is_function(type) && is_function(earlier) && type->kind != TY_FN_POINTER) {
        type = as_pointer(c, type->kind == TY_CLOSURE ? earlier : type);
        if (!try_coerce(c, expr, type))
            return false;
    }

    if (many->branches.len == 0)
        return false;
    EACH (Node, branch, many->branches)
        if (!coerce_again(c, branch, type))
            return false;

    many->type = type;
    return true;
}

/* Two such functions become pointers if they do, and sprig doesn't keep lifetimes. */
static bool may_differ_in_binders(Checker *c, Type *type)
{
    return type->kind == TY_FN_DEF && contains_kind(c->in, type, TY_FN_POINTER) &&
           contains_kind(c->in, type, TY_REF);
}

void coerce_branch(Checker *c, CoerceMany *many, Node *expr, Span blamed)
{
    if (many->count > 0 && may_differ_in_binders(c, shallow_resolve(type_of(c, expr))))
        abandon(c->in, "functions whose arguments may differ in their lifetimes");

    bool fits = try_coerce(c, expr, many->type);
    if (!fits && !many->is_wanted && many->count > 0)
        fits = coerce_earlier(c, many, expr);
    if (!fits)
        many->type = mismatch(c, blamed);

    push(c, &many->branches, expr);
    many->count++;
    if (has_error(c, type_of(c, expr)))
        many->type = error_type(c);
}

void coerce_forced_unit(Checker *c, CoerceMany *many, Span blamed)
{
    many->count++;
    if (unify(c->in, many->type, type_unit(c->session)))
        return;
    if (!has_error(c, many->type))
        many->type = report(c, blamed, "mismatched types");
}

Type *coerce_many_complete(Checker *c, const CoerceMany *many)
{
    if (many->count == 0)
        return never_type(c);
    return many->type;
}
